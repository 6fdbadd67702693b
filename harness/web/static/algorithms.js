"use strict";
// The play page's searches: which there are, at which levels, and whether they are ready.

const ALGORITHMS = new Map(SETUP.algorithms.map((algorithm) => [algorithm.name, algorithm]));

/** The name of a search with a plug-in is `BASE+PLUGIN`. It can be read even when the plug-in has gone. */
function partsOf(name) {
  const [base, ...plugin] = name.split("+");
  return { base: ALGORITHMS.get(base) ?? ALGORITHMS.get("alphabeta"), plugin: plugin.join("+") };
}

/** Wait for the compiler and a plug-in's trial, so that no clock is charged for them. This runs the plug-in's file. */
async function engineReady(algorithm, signal, onWait) {
  const { plugin } = partsOf(algorithm);
  for (;;) {
    const answer = await call(`ready?${new URLSearchParams({ algorithm })}`, null, signal);
    if (answer.ready) return answer;
    onWait(plugin ? `Compiling and trying ${plugin}…` : "Compiling the engine, which is needed only once…");
  }
}

/** For an algorithm that is `byNodes`, a depth stands for a power of ten of nodes. */
function levelText(depth, byNodes) {
  return byNodes ? countText(10 ** depth) : String(depth);
}

/** `choices` are pairs of a value and its text. */
function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text]) => el("option", { value }, text)));
  select.value = chosen;
}

/** Fill a select with the depths from 1 to `most`, keeping as near to `depth` as it can. */
function offerDepths(select, most, depth, byNodes = false) {
  offer(select, Array.from({ length: most }, (_, at) => [at + 1, levelText(at + 1, byNodes)]), Math.min(depth, most));
}
