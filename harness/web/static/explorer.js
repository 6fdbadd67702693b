"use strict";
// The explorer: one search or two, and the steps through them. Its address holds all that it shows.

class Explorer {
  constructor() {
    Object.assign(this, { views: [], active: null, fields: byId("ask").elements, panel: new NodePanel() });
    const query = new URLSearchParams(location.search);
    for (const name of ["base", "base2"]) this.fields[name].append(...SETUP.bases.map((base) => el("option", { value: base }, base)));
    const usual = { fen: SETUP.fen, base: SETUP.bases[Math.min(1, SETUP.bases.length - 1)], words: query.has("base") ? "" : SETUP.words };
    for (const name of ["fen", "under", "base", "words", "base2", "words2"]) this.fields[name].value = query.get(name) ?? usual[name] ?? "";
    // A move of a game comes with the game so far, which holds until the position is changed.
    const moves = (query.get("moves") ?? "").split(" ").filter(Boolean);
    this.game = { fen: this.fields.fen.value, moves, base: query.get("base"), earlier: query.get("earlier"), root: null };
    this.fields.base2.addEventListener("change", () => (this.fields.words2.value ||= this.fields.words.value));
    byId("ask").addEventListener("submit", (event) => {
      event.preventDefault();
      this.search();
    });
    const steps = { first: () => -Infinity, back: (at) => at - 1, forward: (at) => at + 1, last: () => Infinity };
    for (const [id, next] of Object.entries(steps)) byId(id).addEventListener("click", () => this.step(next(this.active.chosen)));
    byId("step").addEventListener("input", () => this.step(byId("step").value - 1));
    byId("differ").addEventListener("click", () => this.differ());
    document.addEventListener("keydown", (event) => {
      const id = { ",": "back", ".": "forward", Home: "first", End: "last" }[event.key];
      if (!id || !this.active || !isFreeKey(event)) return;
      event.preventDefault();
      byId(id).click();
    });
    this.search();
  }

  async search() {
    const asked = Object.fromEntries(new FormData(byId("ask")));
    const inGame = [this.game.fen, this.game.root].includes(asked.fen);
    const start = inGame ? { fen: this.game.fen, moves: this.game.moves } : { fen: asked.fen, moves: [] };
    const earlier = inGame && asked.base === this.game.base && this.game.earlier;
    history.replaceState(null, "", `?${new URLSearchParams({ ...asked, fen: start.fen, moves: start.moves.join(" "), ...(earlier && { earlier }) })}`);
    complain(null);
    this.wait(true);
    try {
      const trees = [];
      for (const end of asked.base2 ? ["", "2"] : [""]) {
        const past = earlier && asked[`base${end}`] === asked.base ? JSON.parse(earlier) : {};
        const request = { ...start, base: asked[`base${end}`], words: asked[`words${end}`], under: asked.under, earlier: past };
        trees.push(new Tree(request, await call("trace", request)));
      }
      if (inGame) this.fields.fen.value = this.game.root = trees[0].about.fen;
      this.show(trees);
    } catch (error) {
      this.show([]);
      complain(error);
    }
    this.wait(false);
    if (this.views.length && byId("node").getBoundingClientRect().top > innerHeight / 2) byId("trees").scrollIntoView();
  }

  wait(waiting) {
    byId("go").disabled = waiting;
    byId("waiting").hidden = !waiting;
    byId("trees").hidden = waiting;
    byId("node").hidden = waiting || !this.views.length;
  }

  show(trees) {
    this.views = trees.map((tree) => new TreeView(tree, (view) => this.activate(view)));
    byId("trees").replaceChildren(...this.views.map((view) => view.element));
    byId("differ").hidden = trees.length < 2;
    this.active = null;
    if (trees.length) this.activate(this.views[0]);
  }

  activate(view) {
    this.active = view;
    for (const other of this.views) other.element.classList.toggle("active", other === view && this.views.length > 1);
    Object.assign(byId("step"), { max: view.tree.length, value: view.chosen + 1 });
    byId("first").disabled = byId("back").disabled = view.chosen === ROOT;
    byId("last").disabled = byId("forward").disabled = view.chosen === view.tree.length - 1;
    byId("difference").hidden = true;
    this.panel.show(view.tree, view.chosen);
  }

  /** Both searches go to the same step, so that it shows how far each had come. */
  step(wanted) {
    const at = clamp(wanted, ROOT, this.active.tree.length - 1);
    for (const view of this.views) view.point(Math.min(at, view.tree.length - 1), true);
    this.activate(this.active);
  }

  differ() {
    const trees = this.views.map((view) => view.tree);
    const at = trees[0].firstDifference(trees[1]);
    let text = "The two searches enter the same nodes in the same order.";
    if (at !== null) {
      for (const view of this.views) view.point(Math.min(at, view.tree.length - 1), true);
      this.activate(this.views[1]);
      const did = (tree) => {
        if (at >= tree.length) return `${tree.about.name} has finished`;
        const why = TAGS[tree.source[at]] ? ` (${TAGS[tree.source[at]]})` : "";
        return `${tree.about.name} enters ${tree.line(at).map((step) => tree.san[step]).join(" ")}${why}`;
      };
      text = `They agree for ${countText(at)} nodes. Then ${trees.map(did).join(", while ")}.`;
    }
    Object.assign(byId("difference"), { textContent: text, hidden: false });
  }
}

new Explorer();
