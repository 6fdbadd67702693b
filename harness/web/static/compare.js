"use strict";
// What the computer's move cost, and what each algorithm would have spent on the same position.

class CostPanel {
  /** `onStart` hears when a comparison begins. */
  constructor(onStart) {
    Object.assign(this, { onStart, running: null, depth: null });
    offerDepths(byId("compare-depth"), SETUP.comparisonDepth, 4);
    byId("compare").addEventListener("click", () => (this.running ? this.running.abort() : this.compare()));
  }

  /** `line` leads to the position, and `ply` is the computer's move from it, if it has made one. A comparison stays.
      Of the plug-ins, only those in `seats` are compared, since the others have not been chosen. */
  show(line, ply, searchable, seats) {
    Object.assign(this, { line, ply, seats });
    byId("compare").disabled = !searchable && !this.running;
    byId("searched").textContent = ply ? `Cost of ${ply.label}` : "Search cost";
    byId("searcher").textContent = ply ? introduce(ply.search).join(", ") : "";
    const algorithm = ply && partsOf(ply.search.algorithm).base;
    const figures = {
      Nodes: countText(ply?.nodes),
      Time: timeText(ply?.ns),
      Depth: ply?.capped && !algorithm.byNodes ? `${ply.depth} of ${ply.search.depth}` : countText(ply?.depth),
      "White's score": scoreText(ply?.score ?? null),
    };
    byId("figures").replaceChildren(
      ...Object.entries(figures).map(([name, text]) => el("div", {}, el("dt", {}, name), el("dd", {}, text))),
    );
    byId("capped").textContent = `The search was stopped at ${SETUP.moveSeconds} s, and played the best move found by then.`;
    byId("capped").hidden = !ply?.capped;
    const search = ply ? { base: ply.search.label, words: `depth=${ply.search.depth}` } : { base: "Alpha-beta", words: "depth=3" };
    Object.assign(byId("explore"), { href: explorerLink({ ...line, ...search }), hidden: !searchable || algorithm?.byNodes });
    byId("explore").textContent = ply ? "Explore this search" : "Explore a search here";
    // Only a change of level moves the menu, so a depth chosen there holds from move to move.
    const depth = ply && !algorithm.byNodes ? ply.search.depth : this.depth;
    if (depth !== this.depth) offerDepths(byId("compare-depth"), SETUP.comparisonDepth, depth);
    this.depth = depth;
  }

  clear() {
    this.running?.abort();
    this.setRunning(null);
    byId("comparison").replaceChildren();
  }

  setRunning(controller) {
    this.running = controller;
    byId("compare").textContent = controller ? "Cancel comparison" : "Compare algorithms";
    byId("compare").classList.toggle("primary", !controller);
  }

  async compare() {
    this.onStart();
    const controller = new AbortController();
    const depth = Number(byId("compare-depth").value);
    const { line, ply, seats } = this;
    const seated = (name) => Object.values(seats).some((player) => !player.human && player.algorithm === name);
    const rows = SETUP.algorithms.filter((own) => own.compared && (!own.plugin || seated(own.name))).map((own) => ({ ...own }));
    const where = ply ? `before ${ply.label}` : line.moves.length ? `after ply ${line.moves.length}` : "in the first position";
    this.setRunning(controller);
    try {
      // The cheapest first, so that there is something to read while minimax works.
      for (const row of [...rows].reverse()) {
        await engineReady(row.name, controller.signal, (text) => byId("comparison").replaceChildren(el("p", {}, text)));
        row.note = "searching…";
        this.draw(rows, depth, where);
        const request = { ...line, algorithm: row.name, depth, comparing: true };
        row.found = await call("search", request, controller.signal);
      }
    } catch (error) {
      complain(error);
    }
    if (this.running !== controller) return;
    for (const row of rows) row.note = "cancelled";
    this.draw(rows, depth, where);
    this.setRunning(null);
  }

  draw(rows, depth, where) {
    const finished = rows.map((row) => row.found).filter((found) => found && !found.capped);
    const most = Math.max(...rows.map((row) => row.found?.nodes ?? 1));
    const minimax = rows[0].found;
    const cells = ({ found, note }) => {
      if (!found) return [el("td", { colspan: 3, class: "soft" }, note ?? "waiting")];
      const more = found.capped ? "> " : "";
      const known = minimax && !found.capped;
      const share = known ? `${minimax.capped ? "< " : ""}${percentText(found.nodes / minimax.nodes)}` : UNKNOWN;
      return [more + countText(found.nodes), share, more + timeText(found.time_ns)].map((text) => el("td", {}, text));
    };
    const body = rows.flatMap((row) => {
      const bar = el("div", { class: row.found ? "" : "unknown" });
      bar.style.width = `${(100 * (row.found?.nodes ?? 0)) / most}%`;
      return [
        el("tr", { "data-algorithm": row.name }, el("th", { scope: "row" }, row.label), cells(row)),
        el("tr", { class: "gauge", "aria-hidden": true }, el("td", { colspan: 4 }, bar)),
      ];
    });
    const head = el("tr", {}, ["Algorithm", "Nodes", "Share", "Time"].map((title) => el("th", { scope: "col" }, title)));
    const distinct = (text) => [...new Set(finished.map(text))].join(" or ");
    const reading = [
      `Depth ${depth}, ${where}.`,
      finished.length > 1 &&
        `Each${finished.length < rows.length ? " finished" : ""} search scores ` +
        `${distinct((found) => scoreText(found.score))} and plays ${distinct((found) => found.san)}.`,
      rows.some((row) => row.found?.capped) && `“>” marks a search stopped at ${SETUP.comparisonSeconds} s.`,
    ];
    byId("comparison").replaceChildren(
      el("table", {}, el("thead", {}, head), el("tbody", {}, body)),
      el("p", {}, reading.filter(Boolean).join(" ")),
    );
  }
}

function percentText(share) {
  return `${(100 * share).toLocaleString("en-US", { maximumSignificantDigits: share < 0.1 ? 2 : 3 })}%`;
}
