// Passes requests from the wgslbench command to the engine, and its answers back.
/* exported beginCall, pollCall */
const worker = new Worker("worker.js");
const crashed = new Promise((resolve) => {
  worker.onerror = (event) => resolve(JSON.stringify({ error: `the engine crashed: ${event.message}`, lost: true }));
});
const nextMessage = () => Promise.race([crashed, new Promise((resolve) => (worker.onmessage = (event) => resolve(event.data)))]);
const ready = nextMessage();

/** @param {string} request */
async function callEngine(request) {
  await ready;
  worker.postMessage(request);
  return nextMessage();
}

// A WebDriver client begins a call, and then polls until the answer is not null.
/** @type {Promise<string>} */
let pending;
/** @param {string} request */
function beginCall(request) {
  pending = callEngine(request);
}
function pollCall() {
  return Promise.race([pending, new Promise((resolve) => setTimeout(resolve, 1000, null))]);
}

// With a token, the page fetches its requests itself.
const token = location.hash.slice(1);
if (token) {
  /** @type {(path: string, body?: string) => Promise<Response>} */
  const post = (path, body) => fetch(`engine/${path}`, { method: "POST", headers: { "X-Token": token }, body });
  const held = post("alive").then((response) => response.text()); // ends only when this page or the command does
  const relay = async () => {
    for (let answer = ""; ; ) {
      const response = await post("exchange", answer);
      if (!response.ok) return;
      answer = response.status === 204 ? "" : await callEngine(await response.text());
    }
  };
  Promise.allSettled([held, relay()]);
}
