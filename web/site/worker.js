// Starts the engine's Go module.
importScripts("wasm_exec.js", "encode.js", "watcher.js", "peer.js");

// The page has compiled the module already, and sends it first.
/** @type {() => Promise<WebAssembly.Module>} */
const given = () => new Promise((resolve) => (onmessage = (event) => resolve(event.data)));
const fetched = async () => WebAssembly.compile(await (await fetch("engine.wasm")).arrayBuffer());

(async () => {
  const go = new Go();
  const instance = await WebAssembly.instantiate(await (self.name === "page" ? given() : fetched()), go.importObject);
  self.wasmMemory = instance.exports.mem;
  await go.run(instance);
  throw new Error("the engine has exited");
})().catch(reportError);
