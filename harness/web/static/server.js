"use strict";
// A served page's line to its server.

const byId = (id) => document.getElementById(id);
/** The first page's path. It holds the secret, so every link and request must begin with it. */
const HOME = new URL("..", document.currentScript.src).pathname;
const SETUP = JSON.parse(document.querySelector("[data-setup]")?.dataset.setup ?? "null");

/** The route is relative to the page. Aborting `signal` hangs up, which also ends a search of the play page. */
async function call(route, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(route.startsWith("/") ? route : `api/${route}`, { ...post, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The program behind this page has ended. Start it again.");
  });
  const answer = await reply.json().catch(() => {
    signal?.throwIfAborted();
    throw new Error("This page's address is out of date. Open the one that the command printed.");
  });
  signal?.throwIfAborted();
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

/** Show an error, or with none, clear the last. A cancelled request is no error. */
function complain(error) {
  if (error?.name === "AbortError") return;
  notify(error ? capitalised(error.message) : "");
}

/** The notice stays in view. Writing the same text again would make a screen reader repeat it. */
function notify(text) {
  if (byId("notice").textContent !== text) byId("notice").textContent = text;
  byId("notice").hidden = !text;
}

/** The address of the explorer on one search. `moves` lead from `fen` to its root. */
function explorerLink({ fen, moves, base, words, earlier }) {
  const query = { fen, moves: moves.join(" "), base, words, ...(earlier && { earlier: JSON.stringify(earlier) }) };
  return `explorer?${new URLSearchParams(query)}`;
}
