"use strict";
// The lab's menu, and its list of runs.

const THESIS = Object.fromEntries(["alphabeta", "killer"].map((name) => [name, { 2: 20, 3: 20, 4: 20, 5: 20 }]));
const NUMBERS = ["sample", "random_plies", "max_plies", "seed"];
const LIST_EVERY_MS = 2000;
const runAddress = (folder) => `${HOME}runs/${encodeURIComponent(folder)}/`;

class LabMenu {
  constructor() {
    const { rows, depths, choices, languages, names, extending } = SETUP;
    this.fields = byId("menu").elements;
    const quotas = extending?.quotas ?? THESIS;
    const box = (name, label, depth) => el("input", {
      type: "number", inputmode: "numeric", max: 100000, "data-row": name, "data-depth": depth, "aria-label": `${label}, depth ${depth}`,
      value: quotas[name]?.[depth] ?? "", min: extending?.quotas[name]?.[depth] ?? 0,
    });
    byId("quotas").append(
      el("thead", {}, el("tr", {}, el("th", {}, "Games at depth"), depths.map((depth) => el("th", { scope: "col" }, String(depth))))),
      el("tbody", {}, rows.map(([name, label]) =>
        el("tr", {}, el("th", { scope: "row" }, label), depths.map((depth) => el("td", {}, box(name, label, depth)))))),
    );
    const option = (value, text = value) => el("option", { value }, text);
    byId("options").append(...Object.entries(choices).map(([key, values]) =>
      el("label", {}, key, el("select", { "data-option": key }, option("", "As the algorithm has it"), values.map((value) => option(value))))));
    this.fields.language.append(...languages.map((code) => option(code, capitalised(new Intl.DisplayNames(code, { type: "language" }).of(code)))));
    let number = 1;
    while (names.includes(`experiment-${number}`)) number++;
    this.fields.name.value = `experiment-${number}`;
    if (extending) this.freeze(extending);
    byId("menu").addEventListener("input", () => this.estimate());
    byId("menu").addEventListener("submit", (event) => {
      event.preventDefault();
      this.start().catch(complain);
    });
    this.estimate();
  }

  /** An extension keeps all but the quotas, the sample and the language. */
  freeze(menu) {
    for (const name of ["name", "language", ...NUMBERS]) {
      Object.assign(this.fields[name], { value: menu[name], disabled: !["sample", "language"].includes(name) });
    }
    this.fields.sample.min = menu.sample;
    for (const select of document.querySelectorAll("[data-option]")) {
      Object.assign(select, { value: menu.options[select.dataset.option] ?? "", disabled: true });
    }
  }

  get menu() {
    const [quotas, options] = [{}, {}];
    for (const { value, dataset } of document.querySelectorAll("[data-row]")) {
      if (Number(value)) (quotas[dataset.row] ??= {})[dataset.depth] = Number(value);
    }
    for (const { value, dataset } of document.querySelectorAll("[data-option]")) if (value) options[dataset.option] = value;
    const numbers = Object.fromEntries(NUMBERS.map((name) => [name, Number(this.fields[name].value)]));
    return { name: this.fields.name.value.trim(), language: this.fields.language.value, quotas, options, ...numbers };
  }

  async estimate() {
    this.asking?.abort();
    const { signal } = (this.asking = new AbortController());
    const found = await call("estimate", this.menu, signal).catch((error) => ({ error: error.message }));
    if (signal.aborted) return;
    const { entrants, games, positions, time, notes, yaml, error } = found;
    const sizes = `${entrants} entrants, ${countText(games)} games and ${countText(positions)} test positions`;
    const sentences = error ? [error] : [`${sizes}: roughly ${time}${SETUP.extending ? " for the whole" : ""}`, ...notes];
    byId("estimate").textContent = sentences.map((text) => `${capitalised(text)}.`).join(" ");
    byId("estimate").classList.toggle("error", Boolean(error));
    byId("yaml").textContent = yaml ?? "";
    byId("start").disabled = Boolean(error);
  }

  async start() {
    const route = SETUP.extending ? `${runAddress(SETUP.extending.name)}api/extend` : "start";
    location.assign(runAddress((await call(route, this.menu)).folder));
  }
}

function runItem(run) {
  const [word, tone] = runStatus(run);
  const { folder, created, games, searches, report, lab } = run;
  const done = games.planned ? `${countText(games.done)} of ${countText(games.planned)} games` : `${countText(searches.done)} searches`;
  const date = created && new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return el("li", {},
    el("a", { href: runAddress(folder), class: "name" }, folder),
    el("span", { class: "pill", "data-tone": tone }, word),
    el("span", { class: "soft" }, created ? `${date} · ${done}` : ""),
    el("span", { class: "links" }, reportLinks(report, runAddress(folder)),
      lab.own && !lab.busy ? el("a", { href: `${HOME}lab?${new URLSearchParams({ extend: folder })}` }, "Extend") : null));
}

async function listRuns() {
  for (let reached = true; ; await sleep(LIST_EVERY_MS)) {
    try {
      const { runs, older } = await call("runs");
      const rest = older ? `And ${countText(older)} older ones.` : runs.length ? "" : "None yet.";
      refill(byId("runs"), [...runs.map(runItem), rest ? el("li", { class: "soft" }, rest) : null]);
      if (!reached) complain(null);
      reached = true;
    } catch (error) {
      reached = false;
      complain(error);
    }
  }
}

new LabMenu();
listRuns();
