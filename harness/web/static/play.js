"use strict";
// The play page. It keeps the game; the server judges each position and does the searching.

const PACE_MS = { withHuman: 200, alone: 500 };
const NO_TIME_USED = { white: 0, black: 0 };
const SAVED = "plyground-game";

class PlayPage {
  constructor() {
    this.stage = new Stage(byId("stage"));
    this.input = new BoardInput(this.stage.board, (move, dragged) => this.play(move, null, !dragged));
    this.moves = new MoveList(byId("moves"), (cursor) => this.seek(cursor, true));
    this.clocks = new Clocks(this.stage, () => this.flag());
    this.cost = new CostPanel(() => !this.setup.humans.length && this.setPaused(true));
    this.setup = new SetupForm(byId("setup"), {
      onPlayers: () => this.changePlayers(),
      onNewGame: (fen, control) => this.newGame(fen, control),
    });
    this.shelf = new Shelf((game) => this.replace(game));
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
      const fresh = { history: [], cursor: 0, flagged: false, paused: false, used: NO_TIME_USED };
      this.replace({ fen, check, control, ...fresh, players: this.setup.players });
      byId("stage").scrollIntoView({ block: "nearest" });
    } catch (error) {
      this.setup.refuseFen(error);
    }
  }

  /** The game on the board goes on the shelf. */
  replace(game) {
    if (this.game) this.shelf.put(this.snapshot());
    this.shelf.draw();
    this.cost.clear();
    this.open(game);
  }

  /** Each of `history` has the `move`, its `ply` for `Game`, the time `used` after it, and the `player` who made it. */
  open({ fen, check, control, history, cursor, flagged, paused, used, players, left = null, over = false }) {
    Object.assign(this, { control, history, cursor, flagged, paused, left, over });
    this.setup.players = players;
    this.setup.fields.control.value = control;
    this.game = new Game(fen, check, history.map((entry) => entry.ply));
    this.fillMoves();
    this.clocks.set(control, used);
    this.faceHuman();
    this.update();
  }

  /** With `whole`, as it stands after its last move. */
  snapshot(whole = true) {
    const { control, history, cursor, flagged, paused, left, over, game, clocks, setup } = this;
    const state = { control, history: [...history], cursor, flagged, paused, left, over, used: { ...clocks.used } };
    if (whole && cursor < history.length) Object.assign(state, { cursor: history.length, used: left ?? history.at(-1).used });
    return { fen: game.fen, check: game.frames[0].check, ...state, players: setup.players };
  }

  /** A reload keeps the game, and the shelf. */
  save() {
    if (this.game) sessionStorage.setItem(SAVED, JSON.stringify({ ...this.snapshot(false), shelf: this.shelf.games }));
  }

  restore() {
    try {
      const state = JSON.parse(sessionStorage.getItem(SAVED));
      this.shelf.games = state.shelf;
      this.shelf.draw();
      this.open(state);
      return true;
    } catch {
      this.shelf.games = [];
      return false; // Nothing was saved, or the browser keeps no storage.
    }
  }

  fillMoves() {
    this.moves.fill(this.game);
    this.history.forEach(({ capped }, at) => {
      if (capped) filled(this.moves.buttons[at], { title: "The search was stopped at its time limit" }, [" (stopped)"]);
    });
  }

  /** Those who made this side's moves, each as `SetupForm.introduce` has it. If it made none, who sat there. */
  playersOf(color) {
    const made = this.history.filter((_, at) => this.game.plies[at].color === color).map((entry) => entry.player);
    return made.length ? made : [this.history[0]?.rival ?? this.setup.introduce(color)];
  }

  /** While the game goes on, the bars name those who play on. Looking back, and after its end, those who played. */
  showPlayers() {
    for (const color of COLORS) {
      const past = this.over || this.cursor < this.history.length;
      const at = this.game.plies.slice(0, this.cursor).findLastIndex((ply) => ply.color === color);
      const player = (past && (this.history[at]?.player ?? this.playersOf(color)[0])) || this.setup.introduce(color);
      const ply = String(this.history[at]?.player) === String(player) ? this.game.plies[at] : null;
      this.stage.bars[color].introduce(...player);
      this.stage.bars[color].cost.textContent = Number.isFinite(ply?.nodes) ? `${countText(ply.nodes)} nodes, ${timeText(ply.ns)}` : "";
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
    this.showPlayers();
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
    if (this.cursor === this.history.length) this.over = Boolean(ending);
    this.showPlayers();
    this.showCost(!ending);
    byId("status").classList.toggle("over", Boolean(ending));
    if (ending) return this.say(endingText(ending));
    if (this.isHuman(this.cursor)) {
      // Setting up a game, or looking back through it, costs no time.
      if (this.cursor > 0 && !this.over && !(this.looking && this.cursor < this.history.length)) this.clocks.run(turn);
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
    else this.cost.show(this.line(at), { ...this.game.plies[at], ...this.history[at] }, true);
  }

  play(move, found, slide) {
    if (this.clocks.tick()) return;
    const ply = [...this.legal[move], ...(found ? [found.depth, found.score, found.nodes, found.time_ns] : [])];
    const { turn } = this.game.frames[this.cursor];
    const search = found && this.setup.players[turn];
    const [player, rival] = [turn, opponent(turn)].map((color) => this.setup.introduce(color));
    this.forgetRedo();
    this.history.push({ move, ply, used: this.clocks.press(turn), player, rival, search, capped: found?.capped });
    this.game.push(ply);
    Object.assign(this, { cursor: this.history.length, flagged: false, paused: false, over: false });
    this.fillMoves();
    this.update(slide);
  }

  /** The moves after the cursor go on the shelf. */
  forgetRedo() {
    if (this.cursor < this.history.length) this.shelf.put(this.snapshot());
    this.left = null;
    this.history.length = this.cursor;
    this.game.truncate(this.cursor);
  }

  flag() {
    this.forgetRedo();
    this.fillMoves();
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

  /** `looking` is for a click in the list of moves, which takes nothing back. */
  seek(cursor, looking = false) {
    if (cursor === this.cursor) return;
    this.looking = looking;
    // The last position keeps its running time, so that undo and then redo gives none back.
    if (this.cursor === this.history.length) this.left = { ...this.clocks.used };
    const back = cursor === this.history.length && this.left;
    this.clocks.set(this.control, back || (this.history[cursor - 1]?.used ?? NO_TIME_USED));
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
    if (humans !== this.humans.length) this.paused = humans === 0 || this.cursor < this.history.length;
    if (String(this.setup.humans) !== String(this.humans)) this.faceHuman();
    this.update();
  }

  faceHuman() {
    const { humans } = this.setup;
    this.humans = humans;
    if (humans.length === 1) this.stage.orient(humans[0]);
  }

  async download() {
    const [white, black] = COLORS.map((color) => {
      return [...new Set(this.playersOf(color).map((player) => player.join(", ")))].join(" / ").slice(0, 200);
    });
    const comments = this.game.plies.map((ply, at) => pgnComment(ply) + (this.history[at].capped ? " stopped at its time limit" : ""));
    const { pgn } = await call("pgn", { ...this.line(this.history.length), white, black, comments, time_control: this.control });
    const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
    el("a", { href, download: "plyground.pgn" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  async quit() {
    const moves = this.history.length || this.shelf.games.length;
    if (moves && !confirm("Quit plyground? A game is lost unless you have downloaded its PGN.")) return;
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
