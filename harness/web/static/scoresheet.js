"use strict";
// A game of the play page, as scoresheet.py describes it. Nothing here changes a sheet: each step gives a new one.

const byColor = (make) => Object.fromEntries(COLORS.map((color) => [color, make(color)]));
const humansOf = (seats) => COLORS.filter((color) => seats[color].human);
/** A name, and a limit if there is one. */
const introduce = ({ human, label, limit }) => (human ? ["Human"] : [label, limit]);
const samePlayer = (one, other) => String(introduce(one)) === String(introduce(other));

function blankSheet({ fen, check }, control, seats) {
  return { started: localTime(), fen, check, control, plies: [], seats, used: byColor(() => 0) };
}

function localTime() {
  return new Date(Date.now() - 60000 * new Date().getTimezoneOffset()).toISOString().slice(0, 19);
}

/** The first `length` plies, as the server judges and searches them. */
function lineOf({ fen, plies, flag }, length) {
  return { fen, moves: plies.slice(0, length).map((ply) => ply.move), flagged: Boolean(flag) && length === plies.length };
}

/** Who sat there when the ply with this index was made. */
function seatsAt({ plies }, index) {
  return plies.findLast((ply, at) => at <= index && ply.seats)?.seats;
}

/** The game up to `length` plies, to go on from there. */
function cutSheet(sheet, length, used) {
  const started = sheet.plies.length ? sheet.started : localTime();
  return { ...sheet, started, plies: sheet.plies.slice(0, length), flag: undefined, ending: undefined, used };
}

function withPly(sheet, ply) {
  const { plies, seats } = sheet;
  const before = seatsAt(sheet, plies.length);
  const same = before && COLORS.every((color) => samePlayer(before[color], seats[color]));
  return { ...sheet, plies: [...plies, same ? ply : { ...ply, seats }] };
}
