"use strict";
// A game's positions, rebuilt from the squares that each move changed (records.py). No chess rules live here.

const COLORS = ["white", "black"];
const COLOR_NAMES = { white: tr("White"), black: tr("Black") };
const FILES = "abcdefgh";
const PIECE_NAMES = { p: tr("pawn"), n: tr("knight"), b: tr("bishop"), r: tr("rook"), q: tr("queen"), k: tr("king") };
const PIECE_VALUES = { p: 1, n: 3, b: 3, r: 5, q: 9, k: 0 };
const ENDINGS = {
  checkmate: tr("checkmate"),
  stalemate: tr("stalemate"),
  insufficient_material: tr("insufficient material"),
  threefold_repetition: tr("threefold repetition"),
  fifty_moves: tr("the fifty-move rule"),
  max_plies: tr("the move limit"),
  adjudicated_resign: tr("adjudication"),
  adjudicated_draw: tr("adjudication"),
  tablebase: tr("tablebase adjudication"),
  illegal_move: tr("forfeit (illegal move)"),
  timeout: tr("forfeit (no answer in time)"),
  crash: tr("forfeit (crash)"),
  exception: tr("forfeit (exception)"),
  time_forfeit: tr("time forfeit"),
  time: tr("time forfeit"),
  time_without_material: tr("time forfeit against insufficient material"),
  resignation: tr("resignation"),
  agreement: tr("agreement"),
  forfeit: tr("forfeit"),
};

const colorOf = (piece) => (piece < "a" ? "white" : "black");
const opponent = (color) => (color === "white" ? "black" : "white");
const pieceName = (piece) =>
  tr("{color} {piece}", { color: COLOR_NAMES[colorOf(piece)].toLowerCase(), piece: PIECE_NAMES[piece.toLowerCase()] });
const pointsText = (points) => (points === 0.5 ? "½" : String(points));

function endingText({ score, termination }) {
  const verdict = score === 0.5 ? tr("Draw") : score ? tr("White wins") : tr("Black wins");
  const how = termination.startsWith("unknown") ? verdict : tr("{verdict} by {ending}", { verdict, ending: ENDINGS[termination] ?? termination });
  return `${pointsText(score)}–${pointsText(1 - score)} · ${how}`;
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
