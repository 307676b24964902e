//go:build js && wasm

// Command engine is engine.wasm, the WebAssembly module that runs in a Web Worker.
package main

import "example.com/wgslbench/wasm/internal/worker"

func main() { worker.Serve() }
