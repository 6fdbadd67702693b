"use strict";
// The play page. It keeps the game; the server judges each position and does the searching.

const PACE_MS = { withHuman: 200, alone: 500 };
const NO_TIME_USED = { white: 0, black: 0 };
const SAVED = "plyground-game";

class PlayPage {
  constructor() {
    this.stage = new Stage(byId("stage"));
    this.input = new BoardInput(this.stage.board, (move, dragged) => this.play(move, null, !dragged));
    this.moves = new MoveList(byId("moves"), (cursor) => this.seek(cursor));
    this.clocks = new Clocks(this.stage, () => this.flag());
    this.cost = new CostPanel(() => !this.setup.humans.length && this.setPaused(true));
    this.setup = new SetupForm(byId("setup"), {
      onPlayers: () => this.changePlayers(),
      onNewGame: (fen, control) => this.newGame(fen, control),
    });
    this.task = new AbortController();
    const actions = {
      undo: () => this.step(-1),
      redo: () => this.step(1),
      flip: () => this.stage.flip(),
      pause: () => this.setPaused(!this.paused),
      pgn: () => this.download().catch(complain),
      quit: () => this.quit().catch(complain),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    document.addEventListener("keydown", (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (direction && isFreeKey(event) && byId("stage")) this.step(direction);
    });
    addEventListener("pagehide", () => this.save());
    if (!this.restore()) this.newGame(undefined, "-");
  }

  async newGame(start, control) {
    try {
      const { fen, check } = await call("position", { fen: start });
      this.setup.refuseFen(null);
      this.open({ fen, check, control, history: [], cursor: 0, flagged: false, paused: false, used: NO_TIME_USED });
      byId("stage").scrollIntoView({ block: "nearest" });
    } catch (error) {
      this.setup.refuseFen(error);
    }
  }

  /** Each of `history` has the `move`, its `ply` for `Game`, and the time `used` after it. */
  open({ fen, check, control, history, cursor, flagged, paused, used }) {
    Object.assign(this, { control, history, cursor, flagged, paused });
    this.game = new Game(fen, check, history.map((entry) => entry.ply));
    this.moves.fill(this.game);
    this.clocks.set(control, used);
    this.faceHuman();
    this.update();
  }

  /** A reload keeps the game. */
  save() {
    if (!this.game) return;
    const { control, history, cursor, flagged, paused, game, clocks, setup } = this;
    const start = { fen: game.fen, check: game.frames[0].check };
    const state = { ...start, control, history, cursor, flagged, paused, used: clocks.used, players: setup.players };
    sessionStorage.setItem(SAVED, JSON.stringify(state));
  }

  restore() {
    try {
      const state = JSON.parse(sessionStorage.getItem(SAVED));
      this.setup.players = state.players;
      this.setup.fields.control.value = state.control;
      this.open(state);
      return true;
    } catch {
      return false; // Nothing was saved, or the browser keeps no storage.
    }
  }

  line(length = this.cursor) {
    const moves = this.history.slice(0, length).map((entry) => entry.move);
    return { fen: this.game.fen, moves, flagged: this.flagged && length === this.history.length };
  }

  isHuman(cursor) {
    return this.setup.humans.includes(this.game.frames[cursor].turn);
  }

  /** Draw the position at the cursor and carry on from it. Whatever was under way is cancelled. */
  update(slide = false) {
    this.task.abort();
    this.task = new AbortController();
    this.clocks.run(null);
    complain(null);
    for (const color of COLORS) this.stage.bars[color].introduce(...this.setup.introduce(color));
    this.stage.show(this.game.frames[this.cursor], slide);
    this.input.allow([]);
    this.moves.point(this.cursor);
    byId("undo").disabled = this.cursor === 0;
    byId("redo").disabled = this.cursor === this.history.length;
    this.proceed(this.task.signal).catch((error) => {
      if (error.name === "AbortError") return;
      this.paused = true;
      this.clocks.run(null);
      this.say("Paused", "Continue");
      complain(error);
    });
  }

  async proceed(signal) {
    const { legal, ending } = await call("position", this.line(), signal);
    const { turn, check } = this.game.frames[this.cursor];
    const side = capitalised(turn);
    this.legal = legal;
    this.showCost(!ending);
    byId("status").classList.toggle("over", Boolean(ending));
    if (ending) return this.say(endingText(ending));
    if (this.isHuman(this.cursor)) {
      // Setting up the game, or looking back through it, costs no time.
      if (this.cursor > 0 && this.cursor === this.history.length) this.clocks.run(turn);
      this.input.allow(Object.keys(legal));
      return this.say(`${side} to move${check ? ": check" : ""}`);
    }
    if (this.paused) return this.say(`Paused: ${side} to move`, "Continue");
    const alone = !this.setup.humans.length;
    const think = () => this.say(`${side} is thinking…`, alone ? "Pause" : "Cancel");
    think();
    await engineReady(signal, (text) => this.say(text, "Cancel"), this.setup.players[turn].algorithm);
    await sleep(alone ? PACE_MS.alone : PACE_MS.withHuman);
    signal.throwIfAborted();
    think();
    this.clocks.run(turn);
    const { algorithm, depth } = this.setup.players[turn];
    const found = await call("search", { ...this.line(), algorithm, depth }, signal);
    this.play(found.move, found, true);
  }

  say(status, action = "") {
    byId("status").textContent = status;
    byId("pause").textContent = action;
    byId("pause").hidden = !action;
  }

  /** The latest computer move stays on show while a person replies to it and the computer thinks again. */
  showCost(searchable) {
    const at = [this.cursor - 1, this.cursor - 2].find((index) => Number.isFinite(this.game.plies[index]?.nodes));
    if (at === undefined) this.cost.show(this.line(), null, searchable);
    else this.cost.show(this.line(at), this.game.plies[at], true);
  }

  play(move, found, slide) {
    if (this.clocks.tick()) return;
    const ply = [...this.legal[move], ...(found ? [found.depth, found.score, found.nodes, found.time_ns] : [])];
    const used = this.clocks.press(this.game.frames[this.cursor].turn);
    this.forgetRedo();
    this.history.push({ move, ply, used });
    this.game.push(ply);
    Object.assign(this, { cursor: this.history.length, flagged: false, paused: false });
    this.moves.fill(this.game);
    this.update(slide);
  }

  forgetRedo() {
    this.history.length = this.cursor;
    this.game.truncate(this.cursor);
  }

  flag() {
    this.forgetRedo();
    this.moves.fill(this.game);
    this.flagged = true;
    this.update();
  }

  /** Undo or redo. Against the computer that is two plies, so that it is the person's move again. */
  step(direction) {
    const inGame = (cursor) => cursor >= 0 && cursor <= this.history.length;
    const next = this.cursor + direction;
    if (!inGame(next)) return;
    const skip = this.setup.humans.length === 1 && !this.isHuman(next) && inGame(next + direction);
    this.seek(skip ? next + direction : next);
  }

  seek(cursor) {
    if (cursor === this.cursor) return;
    // The last position keeps its running time, so that undo and then redo gives none back.
    if (this.cursor === this.history.length) this.left = { entry: this.history.at(-1), used: { ...this.clocks.used } };
    const entry = this.history[cursor - 1];
    const back = cursor === this.history.length && this.left?.entry === entry;
    this.clocks.set(this.control, back ? this.left.used : (entry?.used ?? NO_TIME_USED));
    this.cursor = cursor;
    this.paused = cursor < this.history.length || !this.setup.humans.length;
    this.update();
  }

  setPaused(paused) {
    this.paused = paused;
    this.update();
  }

  /** Two computers wait for Continue, since that is often just a step on the way to changing sides. */
  changePlayers() {
    const humans = this.setup.humans.length;
    if (humans !== this.humans) this.paused = humans === 0 || this.cursor < this.history.length;
    this.faceHuman();
    this.update();
  }

  faceHuman() {
    const { humans } = this.setup;
    this.humans = humans.length;
    if (humans.length === 1) this.stage.orient(humans[0]);
  }

  async download() {
    const [white, black] = COLORS.map((color) => this.setup.introduce(color).join(", "));
    const comments = this.game.plies.slice(0, this.cursor).map(pgnComment);
    const { pgn } = await call("pgn", { ...this.line(), white, black, comments, time_control: this.control });
    const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
    el("a", { href, download: "plyground.pgn" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  async quit() {
    if (this.history.length && !confirm("Quit plyground? The game is lost unless you have downloaded its PGN.")) return;
    this.task.abort();
    this.cost.running?.abort();
    this.clocks.run(null);
    await call("quit", {});
    for (const id of ["pgn", "quit"]) byId(id).hidden = true;
    document.querySelector("main").replaceWith(el("p", { class: "empty" }, "plyground has quit. You can close this tab."));
  }
}

/** As in a run's games.pgn, where the score is the mover's: "+0.35/4 12345 nodes 0.412 ms". */
function pgnComment({ color, score, depth, nodes, ns }) {
  if (nodes === null) return "";
  const cost = `${nodes} nodes ${(ns / 1e6).toFixed(3)} ms`;
  if (score === null) return cost;
  const text = scoreText(score);
  const behind = score !== 0 && text.startsWith("+") !== (color === "white");
  return `${behind ? "-" : "+"}${text.replace(/^[+−]/, "")}/${depth} ${cost}`;
}

new PlayPage();
