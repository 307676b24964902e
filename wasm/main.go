//go:build js && wasm

// Command wasm is wgslbench.wasm, the WebAssembly module that runs in the page's window.
package main

import "example.com/wgslbench/wasm/internal/page"

func main() { page.Show() }
