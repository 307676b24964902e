// What the site's scripts share with Go.

/** From the toolchain's wasm_exec.js. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** The engine's memory, whose size it reports. */
declare var wasmMemory: WebAssembly.ExportValue;
