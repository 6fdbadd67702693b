"use strict";
// The play page's line to its server.

const SETUP = JSON.parse(document.querySelector("[data-setup]").dataset.setup);
const ALGORITHMS = new Map(SETUP.algorithms.map((algorithm) => [algorithm.name, algorithm]));
const byId = (id) => document.getElementById(id);

/** Aborting `signal` hangs up, which also ends the server's search. */
async function call(route, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(`/api/${route}`, { ...post, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The program behind this page has ended. Start it again with: plyground play");
  });
  const answer = await reply.json();
  signal?.throwIfAborted();
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

const readyAlgorithms = new Set();

/** Wait for the compiler, so that no clock is charged for it. */
async function engineReady(signal, onWait, algorithm = "alphabeta") {
  while (!readyAlgorithms.has(algorithm)) {
    if ((await call(`ready?algorithm=${algorithm}`, null, signal)).ready) readyAlgorithms.add(algorithm);
    else onWait("Preparing the engine: about 20 s the first time…");
  }
}

/** Show an error, or with none, clear the last. A cancelled request is no error. */
function complain(error) {
  if (error?.name === "AbortError") return;
  byId("notice").textContent = error?.message ?? "";
  byId("notice").hidden = !error;
}

/** For an algorithm that is `byNodes`, a depth stands for a power of ten of nodes. */
function levelText(depth, byNodes) {
  return byNodes ? countText(10 ** depth) : String(depth);
}

/** Fill a select with the depths from 1 to `most`, keeping as near to `depth` as it can. */
function offerDepths(select, most, depth, byNodes = false) {
  if (select.options[select.length - 1]?.text !== levelText(most, byNodes)) {
    const option = (_, at) => el("option", { value: at + 1 }, levelText(at + 1, byNodes));
    select.replaceChildren(...Array.from({ length: most }, option));
  }
  select.value = Math.min(depth, most);
}
