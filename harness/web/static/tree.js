"use strict";
// A traced search: columns in the order of search, where index -1 is the root. A subtree is a run of `size` indices.

const ROOT = -1;
const MAX_STATIC = 29000;
const MATE = 30000;

class Tree {
  constructor({ columns, ...about }) {
    Object.assign(this, { about }, columns);
    this.length = this.ply.length;
    this.best = new Set(about.best);
    this.parent = new Int32Array(this.length);
    const path = [ROOT];
    this.ply.forEach((ply, at) => {
      this.parent[at] = path[ply - 1];
      path[ply] = at;
    });
  }

  line(at) {
    const line = [];
    for (let step = at; step !== ROOT; step = this.parent[step]) line.unshift(step);
    return line;
  }

  /** The tree keeps negamax's values. People see them from the root's side, where MAX takes the greatest. */
  static sign(ply) {
    return ply % 2 ? -1 : 1;
  }

  static number(score) {
    const size = Math.abs(score);
    const text = size > MATE ? "∞" : size > MAX_STATIC ? `M${Math.ceil((MATE - size) / 2)}` : String(size);
    return (score < 0 ? "−" : "") + text;
  }

  static window(ply, alpha, beta) {
    return `[${(ply % 2 ? [-beta, -alpha] : [alpha, beta]).map(Tree.number).join(", ")}]`;
  }

  value(at) {
    const [score, sign] = [this.score[at], Tree.sign(this.ply[at])];
    if (score === null) return "?";
    const exact = ["leaf", "checkmate", "stalemate", "draw"].includes(this.outcome[at]);
    const side = exact ? 0 : sign * ((score >= this.beta[at]) - (score <= this.alpha[at]));
    return ["≤ ", "", "≥ "][side + 1] + Tree.number(sign * score);
  }

  /** Whether it was the last move of a node that was cut off. */
  cutsOff(at) {
    const parent = this.parent[at];
    return parent !== ROOT && this.outcome[parent] === "cutoff" && at + this.size[at] === parent + this.size[parent];
  }
}
