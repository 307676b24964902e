// Starts the page's Go module, and gives it what must name a file of the site.
/* exported newWorker, loadEngine, loadEditor */

/** @param {string} file */
async function compileModule(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`its file has status ${response.status}; if the site was just updated, reload`);
  // A plain file server may not know the module's media type, which compiling as it streams insists on.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let engineModule;

// Every Worker gets the same compiled module. After a failure, the next call fetches it again.
function loadEngine() {
  engineModule ??= compileModule("engine.wasm").catch((error) => {
    engineModule = undefined;
    throw error;
  });
  return engineModule;
}

function newWorker() {
  return new Worker("worker.js", { name: "page" });
}

function loadEditor() {
  return import(new URL("editor.js", document.baseURI).href);
}

(async () => {
  const compiled = await compileModule("wgslbench.wasm");
  const go = new Go();
  await go.run(await WebAssembly.instantiate(compiled, go.importObject));
  throw new Error("it has exited; reload to get the saved runs back");
})().catch((error) => {
  const advice = location.protocol === "file:" ? " It must come from a web server, such as wgslbench serve." : "";
  const message = Object.assign(document.createElement("p"), { className: "banner bad", role: "alert" });
  message.textContent = `The page's module failed: ${error.message}.${advice}`;
  document.getElementById("app")?.replaceChildren(message);
});
