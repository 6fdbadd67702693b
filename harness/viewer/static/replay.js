"use strict";
// The report's viewer: a filtered list of games beside the match screen.

class Replay {
  constructor(container) {
    const { games, limits } = JSON.parse(container.querySelector('[type="application/json"]').textContent);
    Object.assign(this, { games, limits: new Map(limits), listed: [], current: null });
    if (!games.length) return;
    const root = container.querySelector("[data-host]").attachShadow({ mode: "open" });
    root.append(container.querySelector("template").content.cloneNode(true));
    for (const id of ["entrant", "result", "count"]) this[id] = root.getElementById(id);
    this.list = root.getElementById("games");
    this.screen = new MatchScreen(root.getElementById("match"));

    const playing = new Set(games.flatMap((game) => [game.white, game.black]));
    const names = [...this.limits.keys()].filter((name) => playing.has(name));
    this.entrant.append(...names.map((name) => el("option", { value: name }, name)));
    this.entrant.addEventListener("change", () => this.offerResults());
    this.result.addEventListener("change", () => this.filter());
    // A menu would take these two keys for its own. Up and down still choose in it.
    for (const menu of [this.entrant, this.result]) {
      menu.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!step || event.altKey || event.metaKey) return;
        event.preventDefault();
        if (this.listed.length) this.screen.seek(this.screen.cursor + step);
      });
    }
    this.list.addEventListener("keydown", (event) => this.onKey(event));
    this.offerResults();
  }

  /** Wins and losses are a choice only once there is an entrant to have them. */
  offerResults() {
    const before = this.result.value;
    const choices = { any: tr("Any result"), white: tr("White wins"), black: tr("Black wins"), draw: tr("Draws") };
    if (this.entrant.value) Object.assign(choices, { won: tr("This entrant wins"), lost: tr("This entrant loses") });
    this.result.replaceChildren(...Object.entries(choices).map(([value, text]) => el("option", { value }, text)));
    this.result.value = before in choices ? before : "any";
    this.filter();
  }

  filter() {
    const name = this.entrant.value;
    this.listed = this.games.filter((game) => {
      if (name && game.white !== name && game.black !== name) return false;
      const own = game.white === name ? game.score : 1 - game.score;
      const results = { white: game.score === 1, black: game.score === 0, draw: own === 0.5, won: own === 1, lost: own === 0 };
      return results[this.result.value] ?? true;
    });
    const [n, total] = [this.listed, this.games].map((games) => countText(games.length));
    this.count.textContent = tr("{n} of {total} games", { n, total });
    this.list.replaceChildren(...this.listed.map((game) => this.row(game)));
    this.screen.element.hidden = !this.listed.length;
    if (!this.listed.length) this.screen.pause();
    if (this.listed.length) this.open(this.listed.includes(this.current) ? this.current : this.listed[0]);
    else this.list.append(el("p", { class: "soft filters" }, tr("No game matches these filters.")));
  }

  row(game) {
    const side = (color, points) => [
      el("span", { class: "name" }, el("span", { class: `disc ${color}` }), game[color]),
      el("b", {}, pointsText(points)),
    ];
    return el("div", { id: `game-${game.id}`, role: "option", click: () => this.open(game) },
      el("span", { class: "number" }, String(game.id)), side("white", game.score), side("black", 1 - game.score));
  }

  open(game) {
    const row = this.list.children[this.listed.indexOf(game)];
    this.list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    row.setAttribute("aria-selected", true);
    this.list.setAttribute("aria-activedescendant", row.id);
    reveal(this.list, row);
    if (game !== this.current) this.screen.load(game, this.limits);
    this.current = game;
  }

  onKey(event) {
    const at = this.listed.indexOf(this.current);
    const targets = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: Infinity };
    if (event.key in targets && this.listed.length) {
      event.preventDefault();
      this.open(this.listed[clamp(targets[event.key], 0, this.listed.length - 1)]);
    }
  }
}

new Replay(document.currentScript.parentElement);
