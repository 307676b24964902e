// Starts the Go module as the page.
(async () => {
  const response = await fetch("wgslbench.wasm");
  if (!response.ok) throw new Error(`wgslbench.wasm: status ${response.status}`);
  // A plain file server may not know the module's media type, which compiling as it streams insists on.
  self.wasmModule = await WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
  const go = new Go();
  await go.run(await WebAssembly.instantiate(self.wasmModule, go.importObject));
  throw new Error("it has exited; reload to get the saved runs back");
})().catch((error) => {
  const advice = location.protocol === "file:" ? " It must come from a web server, such as wgslbench serve." : "";
  const message = Object.assign(document.createElement("p"), { className: "banner bad", role: "alert" });
  message.textContent = `The page's module failed: ${error.message}.${advice}`;
  document.getElementById("app")?.replaceChildren(message);
});
