// Package wgslbench carries the sources of the WebAssembly modules, so that a
// command made by a plain `go install` can build them on first use.
package wgslbench

import "embed"

// Sources is all that `go build ./wasm/...` reads.
//
//go:embed go.mod go.sum cases internal kernels wasm web
var Sources embed.FS
