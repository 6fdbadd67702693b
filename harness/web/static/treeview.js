"use strict";
// A tree as a list that opens and closes. Only the rows in view are in the page, so its size costs nothing.

const ROW_PX = matchMedia("(pointer: coarse)").matches ? 32 : 24;
const TAGS = {
  table: "table move", killer: "killer", countermove: "countermove", capture: "capture", losing_capture: "losing capture",
  null_move: "null move", cutoff: "cut-off", table_hit: "table hit", checkmate: "mate", stalemate: "stalemate", draw: "draw",
  stand_pat: "stands pat", reverse_futility: "reverse futility", null_cutoff: "null cut-off", stopped: "stopped",
};

class TreeView {
  /** `choose` hears of the node that a person chooses, and answers with `point`. */
  constructor(tree, choose) {
    Object.assign(this, { tree, choose, chosen: null, stepping: false, open: new Uint8Array(tree.length) });
    this.rows = el("div", { class: "rows" });
    this.list = el("div", {
      class: "list", role: "tree", tabindex: 0, "aria-label": tree.about.name,
      scroll: () => this.draw(), keydown: (event) => this.onKey(event), click: (event) => this.onClick(event),
    }, this.rows);
    const { name, settings, depth, nodes, cutoffs, killer_tries: tries, killer_cutoffs: won, move, score } = tree.about;
    const counts = [`${countText(nodes)} nodes`, `${countText(cutoffs)} cut-offs`];
    if (tries) counts.push(`${countText(won)} by killers`);
    if (tree.length < nodes) counts.push(`${countText(tree.length)} nodes recorded`);
    counts.push(`plays ${move}${score === null ? "" : ` (${Tree.number(score)})`} at depth ${depth}`);
    const button = (text, click) => el("button", { type: "button", click }, text);
    const tools = el("div", { class: "tools" },
      button("Best line", () => this.choose(tree.about.best.at(-1) ?? ROOT)),
      button("Open all", () => this.openAll(1)),
      button("Close all", () => this.openAll(0)));
    const header = el("header", {}, el("h2", {}, name),
      settings ? el("div", { class: "settings" }, "Only here: ", el("b", {}, settings)) : null,
      el("p", { class: "soft" }, counts.join(" · ")), tools);
    this.element = el("section", { class: "card tree" }, header, this.list);
    this.relist();
    new ResizeObserver(() => this.draw()).observe(this.list);
  }

  relist() {
    const { size, length } = this.tree;
    this.shown = [ROOT];
    for (let at = 0; at < length; at += this.open[at] ? 1 : size[at]) this.shown.push(at);
    this.rows.style.height = `${this.shown.length * ROW_PX}px`;
  }

  openAll(open) {
    this.open.fill(open);
    this.relist();
    this.choose(open ? this.chosen : (this.tree.line(this.chosen)[0] ?? ROOT));
  }

  toggle(at) {
    this.open[at] ^= 1;
    this.relist();
    this.choose(at);
  }

  /** Open the way to a node. While `stepping`, the nodes that come after it are dimmed. */
  point(at, stepping, scroll) {
    const moved = at !== this.chosen;
    const closed = this.tree.line(at).slice(0, -1).filter((step) => !this.open[step]);
    for (const step of closed) this.open[step] = 1;
    if (closed.length) this.relist();
    Object.assign(this, { chosen: at, stepping });
    const top = this.shown.indexOf(at) * ROW_PX;
    const margin = Math.min(2 * ROW_PX, this.list.clientHeight / 3);
    if (scroll || moved) this.list.scrollTop = clamp(this.list.scrollTop, top + ROW_PX + margin - this.list.clientHeight, top - margin);
    this.draw();
  }

  draw() {
    const first = Math.max(Math.floor(this.list.scrollTop / ROW_PX) - 8, 0);
    const count = Math.ceil(this.list.clientHeight / ROW_PX) + 16;
    this.rows.replaceChildren(...this.shown.slice(first, first + count).map((at, offset) => {
      const row = this.row(at);
      Object.assign(row.style, { top: `${(first + offset) * ROW_PX}px`, height: `${ROW_PX}px` });
      return row;
    }));
  }

  row(at) {
    const { tree } = this;
    const ply = at === ROOT ? 0 : tree.ply[at];
    const row = el("div", { role: "treeitem", "data-at": at, "aria-level": ply + 1, "aria-selected": at === this.chosen });
    row.style.paddingLeft = `${4 + 14 * ply}px`;
    const level = el("span", { class: ply % 2 ? "level min" : "level max", title: ply % 2 ? "MIN" : "MAX" });
    if (at === ROOT) return filled(row, {}, [el("span", { class: "twist" }), level, el("b", {}, "Root")]);
    const [branches, later] = [tree.size[at] > 1, this.stepping && at > this.chosen];
    if (branches) row.setAttribute("aria-expanded", Boolean(this.open[at]));
    row.classList.toggle("best", tree.best.has(at));
    row.classList.toggle("later", later);
    const tag = (key, text = TAGS[key]) => (text ? el("span", { class: `tag ${key}` }, text) : null);
    const { rootPasses } = tree.about;
    const pass = ply === 1 && rootPasses.length > 1 ? `pass ${tree.parent_pass[at]}, depth ${rootPasses[tree.parent_pass[at] - 1]}` : "";
    return filled(row, {}, [
      el("span", { class: "twist" }, branches ? (this.open[at] ? "▾" : "▸") : ""),
      level,
      el("b", {}, tree.san[at]),
      el("span", { class: "value" }, tree.value(at)),
      branches ? el("span", { class: "soft" }, Tree.window(ply, tree.alpha[at], tree.beta[at])) : null,
      tree.source[at] === "killer" && tree.cutsOff(at) ? tag("killer", "killer ★") : tag(tree.source[at]),
      tag(tree.outcome[at]),
      tag("pass", pass || (ply > 1 && tree.parent_pass[at] > 1 ? "searched again" : "")),
      branches ? el("span", { class: "size soft", title: "Nodes below it" }, countText(tree.size[at] - 1)) : null,
    ]);
  }

  onClick({ target }) {
    const row = target.closest("[data-at]");
    if (!row) return;
    const at = Number(row.dataset.at);
    if (row.hasAttribute("aria-expanded") && (target.matches(".twist") || at === this.chosen)) this.toggle(at);
    else this.choose(at);
  }

  onKey(event) {
    const { chosen: at, tree } = this;
    const near = (step) => this.choose(this.shown[clamp(this.shown.indexOf(at) + step, 0, this.shown.length - 1)]);
    const branches = at !== ROOT && tree.size[at] > 1;
    const actions = {
      ArrowUp: () => near(-1),
      ArrowDown: () => near(1),
      ArrowRight: () => (branches && !this.open[at] ? this.toggle(at) : (branches || at === ROOT) && near(1)),
      ArrowLeft: () => (branches && this.open[at] ? this.toggle(at) : at !== ROOT && this.choose(tree.parent[at])),
    };
    if (event.key in actions && isFreeKey(event)) {
      event.preventDefault();
      actions[event.key]();
    }
  }
}
