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

let engineIsReady = false;

/** Wait for the compiler, so that no clock is charged for it. */
async function engineReady(signal, onWait) {
  while (!engineIsReady) {
    engineIsReady = (await call("ready", null, signal)).ready;
    if (!engineIsReady) onWait("Preparing the engine: about 20 s the first time…");
  }
}

/** Show an error, or with none, clear the last. A cancelled request is no error. */
function complain(error) {
  if (error?.name === "AbortError") return;
  byId("notice").textContent = error?.message ?? "";
  byId("notice").hidden = !error;
}

/** Fill a select with the depths from 1 to `most`, keeping as near to `depth` as it can. */
function offerDepths(select, most, depth) {
  if (select.length !== most) {
    select.replaceChildren(...Array.from({ length: most }, (_, at) => el("option", {}, String(at + 1))));
  }
  select.value = Math.min(depth, most);
}
