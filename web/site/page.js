// Starts the Go module as the page, and gives it what must name a file of the site.
/* exported newWorker, loadEditor */

function newWorker() {
  return new Worker("worker.js", { name: "page" });
}

function loadEditor() {
  return import(new URL("editor.js", document.baseURI).href);
}

(async () => {
  const response = await fetch("wgslbench.wasm");
  if (!response.ok) throw new Error(`its file has status ${response.status}; if the site was just updated, reload`);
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
