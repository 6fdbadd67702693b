"use strict";
// A game's positions, rebuilt from the squares that each move changed (records.py). No chess rules live here.

const COLORS = ["white", "black"];
const FILES = "abcdefgh";
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const PIECE_VALUES = { p: 1, n: 3, b: 3, r: 5, q: 9, k: 0 };
const ENDINGS = {
  checkmate: "checkmate",
  stalemate: "stalemate",
  insufficient_material: "insufficient material",
  threefold_repetition: "threefold repetition",
  fifty_moves: "the fifty-move rule",
  max_plies: "the move limit",
  adjudicated_resign: "adjudication",
  adjudicated_draw: "adjudication",
  illegal_move: "forfeit (illegal move)",
  timeout: "forfeit (no answer in time)",
  crash: "forfeit (crash)",
  exception: "forfeit (exception)",
  time_forfeit: "time forfeit",
  time: "time forfeit",
  time_without_material: "time forfeit against insufficient material",
};

const colorOf = (piece) => (piece < "a" ? "white" : "black");
const opponent = (color) => (color === "white" ? "black" : "white");
const pieceName = (piece) => `${colorOf(piece)} ${PIECE_NAMES[piece.toLowerCase()]}`;
const pointsText = (points) => (points === 0.5 ? "½" : String(points));

function endingText({ score, termination }) {
  const verdict = score === 0.5 ? "Draw" : score ? "White wins" : "Black wins";
  return `${pointsText(score)}–${pointsText(1 - score)} · ${verdict} by ${ENDINGS[termination] ?? termination}`;
}

class Game {
  /** Each of `plies` is [san, edits, depth, score, nodes, time in ns, clock in ms]. `frames[n]` is the position after n plies. */
  constructor(fen, check, plies) {
    const [placement, turn, , , , number] = fen.split(" ");
    const pieces = {};
    placement.split("/").forEach((row, index) => {
      [...row.replace(/\d/g, (gap) => ".".repeat(gap))].forEach((piece, file) => {
        if (piece !== ".") pieces[FILES[file] + (8 - index)] = piece;
      });
    });
    this.fen = fen;
    this.plies = [];
    this.frames = [{ pieces, turn: turn === "w" ? "white" : "black", number: Number(number), captured: "", check }];
    for (const ply of plies) this.push(ply);
  }

  push([san, edits, depth = null, score = null, nodes = null, ns = null, clock = null]) {
    const { turn: color, number, ...before } = this.frames.at(-1);
    const pieces = { ...before.pieces };
    let captured = before.captured;
    for (const [, square, piece] of edits.matchAll(/(..)(.)/g)) {
      if (pieces[square] && colorOf(pieces[square]) !== color) captured += pieces[square];
      if (piece === ".") delete pieces[square];
      else pieces[square] = piece;
    }
    const label = `${number}${color === "white" ? "." : "…"} ${san}`;
    this.plies.push({ san, label, color, number, depth, score, nodes, ns, clock });
    this.frames.push({
      pieces,
      captured,
      turn: opponent(color),
      number: number + (color === "black"),
      from: edits.slice(0, 2),
      to: edits.slice(3, 5),
      check: /[+#]$/.test(san),
    });
  }

  truncate(length) {
    this.plies.length = length;
    this.frames.length = length + 1;
  }
}
