"use strict";
// One node: its board, and what the search knew and did there.

const WHY_NOW = {
  table: "The transposition table remembered it as the best move here.",
  killer: "It is a killer: it cut off in another position, so it was tried early.",
  countermove: "It refuted the opponent's last move elsewhere.",
  capture: "Captures come first, the most valuable victim before the rest.",
  losing_capture: "This capture loses material, so it was put off to the end.",
  history: "The history table sorted it: moves that have cut off most come first, and the rest keep the base order.",
  quiets: "By the history of quiet moves.",
  plugin: "By the plug-in's order.",
  root_sort: "The root's moves are sorted by how good they look at once.",
  quiescence: "Past the horizon, quiescence tries captures, the most valuable victim first.",
  null_move: "The side to move passes, to see if the position holds even so.",
  base: "No heuristic moved it: this is its place in the base order.",
};
const HOW_IT_ENDED = {
  leaf: "A leaf: its value is the static evaluation.",
  exact: "Its value lies inside the window, and is exact.",
  cutoff: "A cut-off: one move was so good that the opponent will never allow this position.",
  fail_low: "No move was better than what this side already has elsewhere.",
  table_hit: "The table had its value.",
  checkmate: "Checkmate.",
  stalemate: "Stalemate.",
  draw: "A draw by repetition, fifty moves or too little material.",
  stand_pat: "Its static value was good enough, so no capture was tried.",
  reverse_futility: "Its static value was so good that no move was tried.",
  null_cutoff: "It held even after a pass, so no move was tried.",
  stopped: "The search reached its limit here.",
};
const WHY_SKIPPED = {
  cutoff: "after the cut-off", futility: "by futility", late_move_pruning: "by late-move pruning", see_pruning: "as they lose material",
  singular: "to try the others without it", probcut: "as ProbCut tries only good captures",
  plugin: "by the plug-in", table_hit: "as the table had the value", stopped: "at the search's limit",
};

class NodePanel {
  constructor() {
    this.board = new Board();
    byId("board").append(this.board.element);
  }

  /** While one answer is awaited, only the latest wish is kept. So holding a key down never builds a queue. */
  async show(tree, at, request) {
    this.wanted = { tree, at, request };
    if (this.busy) return;
    this.busy = true;
    while (this.wanted) {
      const asked = this.wanted;
      const answer = await call("node", { ...asked.request, index: asked.at }).catch((error) => error);
      if (this.wanted?.tree !== asked.tree) continue;
      if (this.wanted === asked) this.wanted = null;
      const failed = answer instanceof Error;
      byId("about").hidden = failed;
      complain(failed ? answer : null);
      if (!failed) this.draw(asked.tree, asked.at, answer);
    }
    this.busy = false;
  }

  clear() {
    this.wanted = null;
    byId("about").hidden = true;
  }

  draw(tree, at, { fen, check, from, to, passes }) {
    const [frame] = new Game(fen, check, []).frames;
    this.board.orient(tree.about.turn);
    this.board.show({ ...frame, from, to });
    const [ply, last, root] = [at === ROOT ? 0 : tree.ply[at], passes.at(-1), at === ROOT];
    const span = ({ alpha, beta }) => Tree.window(ply, alpha, beta);
    const killer = ({ move, legal, weight }) =>
      `${move}${weight === undefined ? "" : ` (weight ${weight})`}${legal ? "" : ", not legal here"}`;
    const skipped = Map.groupBy(last?.skipped ?? [], ([, reason]) => reason);
    const facts = {
      Level: `${ply % 2 ? "MIN" : "MAX"}: ${COLOR_NAMES[frame.turn]} to move, at ply ${ply}`,
      "Depth left": last && (last.quiescent ? "None: quiescence" : String(Math.max(last.depth, 0))),
      Window: last && span(last),
      Value: `${root ? (tree.about.score === null ? "?" : Tree.number(tree.about.score)) : tree.value(at)} for ${COLOR_NAMES[tree.about.turn]}`,
      "Why now": !root && WHY_NOW[tree.source[at]],
      "How it ended": !root && HOW_IT_ENDED[tree.outcome[at]],
      "Killer store": last?.killers.map(killer).join("; ") || (tree.about.killer_tries && last?.searched && !last.quiescent && !root && "Empty"),
      Searched: last?.searched && `${last.searched} move${last.searched > 1 ? "s" : ""}`,
      Skipped: [...skipped].map(([reason, own]) =>
        `${own.length} ${WHY_SKIPPED[reason] ?? "as no move was tried"}: ${own.map(([san]) => san).join(" ")}`).join("; "),
      "Earlier passes": passes.slice(0, -1).map((own) => `depth ${own.depth} ${span(own)}`).join("; "),
    };
    byId("facts").replaceChildren(
      el("h2", {}, root ? "The root" : `Node ${countText(tree.id[at])}: ${tree.line(at).map((step) => tree.san[step]).join(" ")}`),
      el("dl", {}, Object.entries(facts).filter(([, text]) => text).flatMap(([name, text]) => [el("dt", {}, name), el("dd", {}, text)])),
    );
  }
}
