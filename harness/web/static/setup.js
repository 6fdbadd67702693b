"use strict";
// The form that says who plays each side, and how the next game starts.

/** A player as scoresheet.py has it, with a level that the algorithm allows. */
function playerOf(human, algorithm, wanted) {
  const { base, plugin } = partsOf(algorithm);
  const depth = Math.min(wanted, base.maxDepth);
  const limit = base.byNodes ? `${levelText(depth, true)} nodes` : `depth ${depth}`;
  return { human, algorithm, depth, label: plugin ? `${base.label} + ${plugin}` : base.label, limit };
}

class SetupForm {
  constructor(form, { onSeats, onNewGame }) {
    this.fields = form.elements;
    for (const color of COLORS) {
      byId(`${color}-player`).addEventListener("change", () => onSeats({ ...this.drawn, [color]: this.read(color) }));
    }
    byId("swap").addEventListener("click", () => onSeats(byColor((color) => this.drawn[opponent(color)])));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      onNewGame(this.fields.fen.value.trim() || undefined, this.fields.control.value);
    });
  }

  read(color) {
    const [base, plugin, depth] = ["algorithm", "plugin", "depth"].map((menu) => this.fields[`${color}-${menu}`].value);
    const named = (own) => (plugin ? `${own}+${plugin}` : own);
    const algorithm = named(ALGORITHMS.has(named(base)) ? base : "alphabeta");
    return playerOf(this.fields[color].value === "human", algorithm, Number(depth));
  }

  draw(seats) {
    if (seats === this.drawn) return; // Filling a menu closes it.
    this.drawn = seats;
    for (const color of COLORS) {
      const { human, algorithm, depth } = seats[color];
      const { base, plugin } = partsOf(algorithm);
      const [bases, plugins] = [new Set(), new Set([""])];
      for (const own of [...ALGORITHMS.keys(), algorithm].map(partsOf)) {
        plugins.add(own.plugin);
        if (own.plugin === plugin) bases.add(own.base);
      }
      this.fields[color].value = human ? "human" : "computer";
      offer(this.fields[`${color}-algorithm`], [...bases].map(({ name, label }) => [name, label]), base.name);
      offer(this.fields[`${color}-plugin`], [...plugins].map((name) => [name, name || "None"]), plugin);
      offerDepths(this.fields[`${color}-depth`], base.maxDepth, depth, base.byNodes);
      byId(`${color}-limit`).textContent = base.byNodes ? "Nodes" : "Depth";
      this.fields[`${color}-plugin`].parentNode.hidden = plugins.size === 1;
      byId(`${color}-player`).querySelector(".engine").hidden = human;
    }
  }

  refuseFen(error) {
    byId("fen-error").textContent = error ? capitalised(error.message) : "";
    byId("fen-error").hidden = !error;
    if (error) byId("fen-error").scrollIntoView({ block: "nearest" });
  }
}
