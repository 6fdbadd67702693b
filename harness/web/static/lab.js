"use strict";
// The lab. The address holds the menu, and the server tells what that menu would do and what runs there are.

const THESIS = Object.fromEntries(["alphabeta", "killer"].map((name) => [name, { 2: 20, 3: 20, 4: 20, 5: 20 }]));
const NUMBERS = { sample: 200, random_plies: 8, max_plies: 300, seed: 1 };
const LIST_EVERY_MS = 2000;
const runAddress = (run) => `${HOME}runs/${encodeURIComponent(run)}/`;
const pluginOf = (row) => row.split("+").slice(1).join("+");
/** Other text goes to the server as it is, which says what is wrong with it. */
const numberOf = (text) => (/^\s*\d+\s*$/.test(text) ? Number(text) : text);

/** The form. The address names each field that differs from its default. */
class LabForm {
  constructor() {
    const { rows, depths, choices, languages, shipped, old } = SETUP;
    const option = (value, text = value) => el("option", { value }, text);
    const box = (row, label, depth) => el("input", {
      type: "text", inputmode: "numeric", name: `${row}.${depth}`, "data-row": row, "data-depth": depth, "aria-label": `${label}, depth ${depth}`,
    });
    byId("quotas").append(
      el("thead", {}, el("tr", {}, el("th", {}, "Games at depth"), depths.map((depth) => el("th", { scope: "col" }, String(depth))))),
      el("tbody", {}, rows.map(([row, label]) => el("tr", { "data-plugin": pluginOf(row) },
        el("th", { scope: "row" }, label), depths.map((depth) => el("td", {}, box(row, label, depth)))))),
    );
    byId("options").append(...Object.entries(choices).map(([name, values]) =>
      el("label", {}, name, el("select", { name }, option("", "As the algorithm has it"), values.map((value) => option(value))))));
    this.fields = Object.fromEntries([...byId("menu").querySelectorAll("[name]")].map((field) => [field.name, field]));
    this.boxes = [...document.querySelectorAll("[data-row]")];
    this.plugins = [...new Set(rows.map(([row]) => pluginOf(row)).filter(Boolean))];
    this.fields.plugin.append(...this.plugins.map((name) => option(name)));
    this.fields.shipped.append(el("optgroup", { label: "Shipped with plyground" }, Object.keys(shipped).map((name) => option(name))));
    this.fields.language.append(...languages.map((code) => option(code, capitalised(new Intl.DisplayNames(code, { type: "language" }).of(code)))));
    for (const name of old ? ["random_plies", "max_plies", "seed", ...Object.keys(choices)] : []) this.fields[name].disabled = true;
  }

  defaults(shipped) {
    const { old, names } = SETUP;
    let [name, number] = [shipped || "experiment-1", 1];
    while (names.includes(name)) name = `${shipped || "experiment"}-${++number}`;
    const quotas = this.boxes.map(({ name, dataset: { row, depth } }) => [name, (old?.quotas ?? THESIS)[row]?.[depth]]);
    return { name, language: "en", plugin: this.plugins[0], ...NUMBERS, ...old, ...old?.options, ...Object.fromEntries(quotas) };
  }

  /** Write a field into the address. */
  keep({ name, value }) {
    const query = new URLSearchParams(location.search);
    if (value === String(this.defaults(query.get("shipped"))[name] ?? "")) query.delete(name);
    else query.set(name, value);
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  }

  /** Fill the form from the address. */
  draw() {
    const query = new URLSearchParams(location.search);
    const defaults = this.defaults(query.get("shipped"));
    for (const [name, field] of Object.entries(this.fields)) {
      const usual = String(defaults[name] ?? "");
      const value = query.get(name) ?? usual;
      if (field.value !== value) field.value = value;
      if (field.selectedIndex === -1) field.value = usual;
    }
    const shipped = this.fields.shipped.value;
    for (const part of document.querySelectorAll("[data-table]")) part.hidden = Boolean(shipped);
    this.fields.plugin.parentNode.hidden ||= !this.plugins.length;
    for (const row of document.querySelectorAll("[data-plugin]")) {
      const isUsed = [...row.querySelectorAll("input")].some((box) => box.value || box === document.activeElement);
      row.hidden = !isUsed && !["", this.fields.plugin.value].includes(row.dataset.plugin);
    }
    byId("about").textContent = SETUP.shipped[shipped] ?? "";
  }

  get menu() {
    const value = (name) => this.fields[name].value.trim();
    const named = { name: value("name"), language: value("language") };
    if (value("shipped")) return { ...named, shipped: value("shipped") };
    const quotas = {};
    for (const { name, dataset: { row, depth } } of this.boxes) {
      if (numberOf(value(name))) (quotas[row] ??= {})[depth] = numberOf(value(name));
    }
    const options = Object.fromEntries(Object.keys(SETUP.choices).filter(value).map((name) => [name, value(name)]));
    return { ...named, quotas, options, ...Object.fromEntries(Object.keys(NUMBERS).map((name) => [name, numberOf(value(name))])) };
  }
}

class LabPage {
  constructor() {
    /** `lost` is why the server gives no answer. `refusal` is why Start was refused, for as long as that holds. */
    Object.assign(this, { list: null, plan: null, lost: "", refusal: "", starting: false });
    this.query = SETUP.extending ? `?${new URLSearchParams({ extend: SETUP.extending })}` : "";
    if (!byId("start")) return;
    this.form = new LabForm();
    byId("menu").addEventListener("input", ({ target }) => {
      this.form.keep(target);
      this.follow();
    });
    byId("menu").addEventListener("submit", (event) => {
      event.preventDefault();
      this.start();
    });
    addEventListener("pageshow", () => {
      this.starting = false;
      this.follow();
    });
  }

  /** Take up the menu that the address holds. */
  follow() {
    this.form.draw();
    Object.assign(this, { plan: null, refusal: "" });
    this.draw();
    this.askPlan();
  }

  async askPlan() {
    this.asking?.abort();
    const { signal } = (this.asking = new AbortController());
    const plan = await call(`plan${this.query}`, this.form.menu, signal).catch((error) => ({ refusal: error.message }));
    if (signal.aborted) return;
    if (this.refusal && this.plan?.refusal) this.refusal = plan.refusal;
    this.plan = plan;
    this.draw();
  }

  async start() {
    this.starting = true;
    this.draw();
    try {
      location.assign(runAddress((await call(`start${this.query}`, this.form.menu)).folder));
    } catch ({ message }) {
      await this.askPlan();
      Object.assign(this, { starting: false, refusal: message });
      this.draw();
    }
  }

  /** A plan is asked for again whenever the runs or the plug-ins change, and for as long as it is refused. */
  async listen() {
    for (let known; ; await sleep(LIST_EVERY_MS)) {
      await call("runs").then((list) => Object.assign(this, { list, lost: "" }), ({ message }) => (this.lost = message));
      const now = JSON.stringify([this.lost, this.list?.plugins, this.list?.runs.map(({ name, status }) => [name, status.word])]);
      this.draw();
      if (this.form && ((known && now !== known) || this.plan?.refusal)) await this.askPlan();
      known = now;
    }
  }

  draw() {
    notify(this.lost || (this.refusal && sentence(this.refusal)));
    if (this.list) {
      const { runs, older } = this.list;
      const rest = older ? `And ${countText(older)} older ones.` : runs.length ? "" : "None yet.";
      refill(byId("runs"), [...runs.map(runItem), rest ? el("li", { class: "soft" }, rest) : null]);
    }
    if (!this.form) return;
    byId("start").disabled = this.starting;
    byId("menu").ariaBusy = !this.plan;
    if (!this.plan) return;
    const { summary, remarks = [], config = "", quotas, refusal } = this.plan;
    refill(byId("plan"), [
      summary ? el("p", {}, summary) : null, ...remarkLines(remarks), refusal ? el("p", { class: "error" }, sentence(refusal)) : null,
    ]);
    if (byId("config").textContent !== config) byId("config").textContent = config;
    for (const box of this.form.boxes) box.placeholder = quotas?.[box.dataset.row]?.[box.dataset.depth] ?? ""; // A twin's games.
  }
}

function runItem({ name, created, games, searches, status, report, lab }) {
  const done = games.planned ? `${countText(games.done)} of ${countText(games.planned)} games` : `${countText(searches.done)} searches`;
  const date = created && new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return el("li", {},
    el("a", { href: runAddress(name), class: "name" }, name),
    el("span", { class: "pill", "data-tone": status.tone }, status.word),
    el("span", { class: "soft" }, created ? `${date} · ${done}` : ""),
    el("span", { class: "links" }, reportLinks(report, runAddress(name)),
      lab.actions.includes("extend") ? el("a", { href: extendAddress(name) }, "Extend") : null));
}

new LabPage().listen();
