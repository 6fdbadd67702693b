"use strict";
// The explorer: one search or two, and the steps through them. It draws all that it shows from its address.

class Explorer {
  constructor() {
    const fields = byId("ask").elements;
    const address = new Address([...fields].map(({ name }) => name).filter(Boolean));
    Object.assign(this, { fields, address, views: [], panel: new NodePanel() });
    byId("ask").addEventListener("input", ({ target }) => {
      // The moves belong to the position that they came with, and the earlier searches to both.
      if (target === fields.fen) fields.moves.value = "";
      if (target === fields.fen || target === fields.moves) fields.earlier.value = "";
      this.drawForm();
    });
    byId("ask").addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.isEdited()) address.push(this.typed());
      else address.flush();
      this.load(true);
    });
    addEventListener("popstate", () => this.load());
    const steps = { first: () => -Infinity, back: (at) => at - 1, forward: (at) => at + 1, last: () => Infinity };
    for (const [id, next] of Object.entries(steps)) byId(id).addEventListener("click", () => this.step(next(this.place.at[this.place.side])));
    byId("step").addEventListener("input", () => this.step(byId("step").value - 1));
    byId("differ").addEventListener("click", () => this.go({ ...this.place, side: 1, mode: "difference" }));
    byId("save").addEventListener("click", () => this.save());
    const names = new Intl.DisplayNames("en", { type: "language" });
    for (const option of byId("language").options) Object.assign(option, { value: option.value, text: names.of(option.value.replace("_", "-")) });
    document.addEventListener("keydown", (event) => {
      const id = { ",": "back", ".": "forward", Home: "first", End: "last" }[event.key];
      if (!id || !this.views.length || !isFreeKey(event)) return;
      event.preventDefault();
      byId(id).click();
    });
    this.load();
  }

  typed() {
    return Object.fromEntries(new FormData(byId("ask")));
  }

  isEdited() {
    return Object.entries(this.typed()).some(([key, value]) => value !== this.question?.[key]);
  }

  async load(scroll = false) {
    this.loading?.abort();
    const { signal } = (this.loading = new AbortController());
    const { question: asked, place } = this.address.read();
    this.fill(asked, this.menu ?? []);
    this.show(null);
    complain(null);
    byId("waiting").hidden = false;
    try {
      const { question, menu, faults } = await call("question", asked, signal);
      Object.assign(byId("faults"), { hidden: !faults.length, textContent: `Not in the menu: ${faults.join("; ")}` });
      this.address.replace(question, place);
      this.fill(question, menu, this.isEdited() ? this.typed() : question);
      this.show(await call("trace", question, signal));
      this.go(place);
      if (scroll && byId("node").getBoundingClientRect().top > innerHeight / 2) byId("summary").scrollIntoView();
    } catch (error) {
      if (signal.aborted) return;
      this.show(null);
      complain(error);
    }
  }

  /** `values` are for the form, where a person has already begun the next question. */
  fill(question, menu, values = question) {
    Object.assign(this, { question, menu });
    for (const key of ["base", "base2"]) {
      const names = new Set([...(key === "base" ? [] : [""]), ...menu, values[key]]);
      this.fields[key].replaceChildren(...[...names].map((name) => el("option", { value: name }, name || "Nothing")));
    }
    for (const [key, value] of Object.entries(values)) this.fields[key].value = value;
    this.drawForm();
  }

  drawForm() {
    const { own, own2, base2 } = this.fields;
    own.parentNode.hidden = !base2.value && !own.value && document.activeElement !== own;
    own2.parentNode.hidden = !base2.value;
    byId("edited").hidden = !this.isEdited();
  }

  show(answer) {
    this.panel.clear();
    this.views = (answer?.trees ?? []).map((about, side) => new TreeView(new Tree(about), (at) => {
      this.go({ at: this.place.at.with(side, at), side, mode: "" });
    }));
    byId("trees").replaceChildren(...this.views.map((view) => view.element));
    for (const id of ["summary", "trees", "node"]) byId(id).hidden = !answer;
    byId("waiting").hidden = true;
    if (!answer) return;
    const { settings, earlier, difference, plugins } = answer;
    Object.assign(this, { difference, shown: { question: this.question, plugins } });
    byId("differ").hidden = this.views.length < 2;
    byId("settings").replaceChildren(
      this.views.length < 2 ? "In force: " : "In force for both: ", el("b", {}, settings || "nothing"), ". An option that is not listed has its default.",
      earlier ? ` The game's ${earlier > 1 ? `${earlier} earlier searches were` : "earlier search was"} made again first.` : "",
    );
  }

  /** Every change of place comes through here. A place that the trees do not have becomes the nearest that they do. */
  go({ at, side, mode }) {
    const { views, difference } = this;
    if (mode !== "step" && !(mode === "difference" && views.length > 1)) mode = "";
    if (mode === "difference" && difference !== null) at = [difference, difference];
    at = at.map((own, tree) => Math.min(own, (views[tree]?.tree.length ?? 0) - 1));
    side = Math.min(side, views.length - 1);
    this.place = { at, side, mode };
    this.address.replace(this.question, this.place);
    const { tree } = views[side];
    Object.assign(byId("step"), { max: tree.length, value: at[side] + 1 });
    byId("first").disabled = byId("back").disabled = at[side] === ROOT;
    byId("last").disabled = byId("forward").disabled = at[side] === tree.length - 1;
    Object.assign(byId("difference"), { hidden: mode !== "difference", textContent: mode === "difference" ? this.differenceText() : "" });
    views.forEach((view, own) => {
      view.element.classList.toggle("active", own === side && views.length > 1);
      view.point(at[own], mode === "step" || (mode === "difference" && difference !== null), own === side || Boolean(mode));
    });
    this.panel.show(tree, at[side], { ...this.shown, side });
  }

  /** Both searches go to the same step, so that it shows how far each had come. */
  step(wanted) {
    const { side } = this.place;
    const at = clamp(wanted, ROOT, this.views[side].tree.length - 1);
    this.go({ at: [at, at], side, mode: "step" });
  }

  differenceText() {
    const at = this.difference;
    if (at === null) return "The two searches enter the same nodes in the same order.";
    const [first, second] = this.views.map(({ tree }) => {
      if (at >= tree.length) return "has finished";
      const why = TAGS[tree.source[at]] ? ` (${TAGS[tree.source[at]]})` : "";
      return `enters ${tree.line(at).map((step) => tree.san[step]).join(" ")}${why}`;
    });
    return `They agree for ${countText(at)} node${at === 1 ? "" : "s"}. Then the first search ${first}, while the second ${second}.`;
  }

  async save() {
    const format = byId("format").value;
    byId("save").disabled = true;
    try {
      const { file } = await call("figure", { ...this.shown, format, language: byId("language").value }, this.loading.signal);
      el("a", { href: `data:application/octet-stream;base64,${file}`, download: `tree.${format}` }).click();
      complain(null);
    } catch (error) {
      complain(error);
    }
    byId("save").disabled = false;
  }
}

new Explorer();
