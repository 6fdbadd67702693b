"use strict";
// The play page's searches: which there are, at which levels, and whether they are compiled.

const ALGORITHMS = new Map(SETUP.algorithms.map((algorithm) => [algorithm.name, algorithm]));
const readyAlgorithms = new Set();

/** Wait for the compiler, so that no clock is charged for it. */
async function engineReady(signal, onWait, algorithm = "alphabeta") {
  while (!readyAlgorithms.has(algorithm)) {
    if ((await call(`ready?algorithm=${algorithm}`, null, signal)).ready) readyAlgorithms.add(algorithm);
    else onWait("Preparing the engine: about 20 s the first time…");
  }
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
