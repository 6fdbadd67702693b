"use strict";
// The form that says who plays each side, and how the next game starts.

const FIRST_PLAYERS = {
  white: { kind: "human", algorithm: "alphabeta", depth: 4 },
  black: { kind: "computer", algorithm: "killer", depth: 4 },
};

class SetupForm {
  constructor(form, { onPlayers, onNewGame }) {
    this.fields = form.elements;
    for (const color of COLORS) {
      const options = SETUP.algorithms.map(({ name, label }) => el("option", { value: name }, label));
      this.fields[`${color}-algorithm`].append(...options);
      byId(`${color}-player`).addEventListener("change", () => {
        this.players = this.players; // Fits the depths on offer to the algorithm.
        onPlayers();
      });
    }
    byId("swap").addEventListener("click", () => {
      const { white, black } = this.players;
      this.players = { white: black, black: white };
      onPlayers();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      onNewGame(this.fields.fen.value.trim() || undefined, this.fields.control.value);
    });
    this.players = FIRST_PLAYERS;
  }

  get players() {
    const player = (color) => ({
      kind: this.fields[color].value,
      algorithm: this.fields[`${color}-algorithm`].value,
      depth: Number(this.fields[`${color}-depth`].value),
    });
    return { white: player("white"), black: player("black") };
  }

  set players(players) {
    for (const [color, { kind, algorithm, depth }] of Object.entries(players)) {
      this.fields[color].value = kind;
      this.fields[`${color}-algorithm`].value = algorithm;
      const { maxDepth, byNodes } = ALGORITHMS.get(algorithm);
      offerDepths(this.fields[`${color}-depth`], maxDepth, depth, byNodes);
      byId(`${color}-limit`).textContent = byNodes ? "Nodes" : "Depth";
      byId(`${color}-player`).querySelector(".engine").hidden = kind === "human";
    }
  }

  /** The colours that people play. */
  get humans() {
    return COLORS.filter((color) => this.fields[color].value === "human");
  }

  /** A side's name, and its limit if it has one. */
  introduce(color) {
    const { kind, algorithm, depth } = this.players[color];
    const { label, byNodes } = ALGORITHMS.get(algorithm);
    return kind === "human" ? ["Human"] : [label, byNodes ? `${levelText(depth, true)} nodes` : `depth ${depth}`];
  }

  refuseFen(error) {
    byId("fen-error").textContent = error ? capitalised(error.message) : "";
    byId("fen-error").hidden = !error;
  }
}
