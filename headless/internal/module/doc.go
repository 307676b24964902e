// Package module supplies the site's files that are built: the page's wgslbench.wasm, the Worker's engine.wasm,
// the wasm_exec.js of the toolchain that built them, and editor.js. With the build tag embedwasm they are part
// of the binary. Without it each is built from embedded sources when it is first needed.
package module

// Names lists the files.
var Names = []string{"wgslbench.wasm", "engine.wasm", "wasm_exec.js", editorName}

const editorName = "editor.js"
