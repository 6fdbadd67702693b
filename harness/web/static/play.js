"use strict";
// The play page. It holds the game; the server judges each position, does the searching, and keeps a copy.
//
// The page is drawn from `state`, which is also all that a reload or Back needs:
//   sheet     the game (scoresheet.js), with those who play on
//   cursor    how many of its plies are on the board
//   mode      "playing"; "paused", when no clock runs and no computer moves; or "looking" back at the game as it was played
//   held      the game is an earlier one, and nobody has asked to play on yet
//   used      the clocks, while the cursor is before the last move
//   bottom    the colour at the bottom of the board
//   versions  of each plug-in, the text that this game first met
//   remark    on a plug-in

const PACE_MS = { withHuman: 200, alone: 500 };
const SAVED = "plyground-play";

function firstState() {
  const seats = { white: playerOf(true, "alphabeta", 4), black: playerOf(false, "killer", 4) };
  return stateOf(blankSheet({ fen: SETUP.fen, check: false }, "-", seats), false, "white");
}

function stateOf(sheet, held, bottom) {
  const [cursor, mode] = [sheet.plies.length, held ? "paused" : "playing"];
  return { sheet, cursor, mode, held, used: null, bottom: facing(sheet.seats, bottom), versions: {}, remark: "" };
}

/** A lone person sits at the bottom. */
function facing(seats, bottom) {
  return humansOf(seats).length === 1 ? humansOf(seats)[0] : bottom;
}

class PlayPage {
  constructor() {
    this.stage = new Stage(byId("stage"));
    this.input = new BoardInput(this.stage.board, (move, dragged) => this.play(move, null, !dragged));
    this.moves = new MoveList(byId("moves"), (cursor) => this.seek(cursor, true));
    this.clocks = new Clocks(this.stage, () => this.flag());
    this.cost = new CostPanel(() => this.state.mode === "playing" && !this.humans.length && this.change({ mode: "paused" }));
    this.setup = new SetupForm(byId("setup"), {
      onSeats: (seats) => this.seat(seats),
      onNewGame: (fen, control) => this.newGame(fen, control),
    });
    this.shelf = new Shelf((name) => this.reopen(name).catch(complain));
    this.task = new AbortController();
    this.listen();
    this.resume();
  }

  listen() {
    const actions = {
      undo: () => this.step(-1),
      redo: () => this.step(1),
      flip: () => this.show({ bottom: opponent(this.state.bottom) }),
      pause: () => this.change({ mode: this.state.mode === "playing" ? "paused" : "playing", held: false }),
      pgn: () => this.download().catch(complain),
      quit: () => this.quit().catch(complain),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    this.open = new AbortController();
    const on = (type, listener) => addEventListener(type, listener, { signal: this.open.signal });
    on("keydown", (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (direction && isFreeKey(event)) this.step(direction);
    });
    on("focus", () => this.shelf.keep(this.state.sheet)); // Another tab may have added games.
    on("pageshow", (event) => event.persisted && this.resume());
    on("pagehide", () => {
      this.halt();
      this.remember();
      this.shelf.keepLast(this.state.sheet);
    });
  }

  get humans() {
    return humansOf(this.state.sheet.seats);
  }

  get atEnd() {
    return this.state.cursor === this.state.sheet.plies.length;
  }

  get ending() {
    return this.atEnd && this.state.sheet.ending;
  }

  /** The last position keeps its own clocks, so that Undo and then Redo gives no time back. */
  get used() {
    return this.atEnd ? this.state.sheet.used : this.state.used;
  }

  /** The sheet's positions. */
  get game() {
    const { fen, check, plies } = this.state.sheet;
    if (this.built?.plies !== plies) this.built = { plies, game: new Game(fen, check, plies.map((ply) => ply.shown)) };
    return this.built.game;
  }

  get turn() {
    return this.game.frames[this.state.cursor].turn;
  }

  /** Whom the bars name: those who play on. Looking back, and at the end of a game, those who sat there then. */
  get named() {
    const { sheet, cursor, mode } = this.state;
    if (mode !== "looking" && !this.ending) return sheet.seats;
    return (this.atEnd && sheet.flag) || (seatsAt(sheet, Math.max(cursor - 1, 0)) ?? sheet.seats);
  }

  // The state and its changes

  resume() {
    let state;
    try {
      state = JSON.parse(sessionStorage.getItem(SAVED));
    } catch {
      // The browser keeps no storage. The game is still under Earlier games.
    }
    this.begin(state ?? firstState());
  }

  remember() {
    try {
      sessionStorage.setItem(SAVED, JSON.stringify(this.state));
    } catch {
      // As in `resume`.
    }
  }

  begin(state) {
    this.cost.clear();
    this.setup.fields.control.value = state.sheet.control;
    this.change(state);
  }

  /** Whatever was under way is cancelled, and the game carries on from the new state. */
  change(changes, slide = false) {
    this.halt();
    Object.assign(this, { task: new AbortController(), legal: null, waiting: "", failed: false });
    complain(null);
    this.show(changes, slide);
    this.shelf.keep(this.state.sheet);
    this.proceed(this.task.signal).catch((error) => {
      if (error.name === "AbortError") return;
      this.halt();
      this.failed = true;
      this.show(this.state.mode === "playing" ? { mode: "paused" } : {});
      complain(error);
    });
  }

  /** For a change that interrupts nothing. */
  show(changes, slide = false) {
    this.state = { ...this.state, ...changes };
    this.remember();
    this.draw(slide);
  }

  halt() {
    this.task.abort();
    this.clocks.run(null);
  }

  async proceed(signal) {
    const { sheet, cursor, mode } = this.state;
    const { legal, ending } = await call("position", lineOf(sheet, cursor), signal);
    this.legal = legal;
    this.show(ending ? { sheet: { ...sheet, ending } } : {});
    if (ending || mode !== "playing") return;
    const [player, rival] = [this.turn, opponent(this.turn)].map((color) => sheet.seats[color]);
    if (player.human) {
      if (cursor > 0) this.clocks.run(this.turn); // Setting up a game costs no time.
      if (!rival.human) this.prepare(rival, signal, () => {}).catch(complain);
      return;
    }
    const wait = (text) => {
      this.waiting = text;
      this.draw();
    };
    await this.prepare(player, signal, wait);
    wait("");
    await sleep(rival.human ? PACE_MS.withHuman : PACE_MS.alone);
    signal.throwIfAborted();
    this.clocks.run(this.turn);
    const found = await call("search", { ...lineOf(sheet, cursor), algorithm: player.algorithm, depth: player.depth }, signal);
    this.play(found.move, found, true);
  }

  async prepare({ algorithm }, signal, onWait) {
    const { advice, version } = await engineReady(algorithm, signal, onWait);
    if (!version) return;
    const { plugin } = partsOf(algorithm);
    const versions = { [plugin]: version, ...this.state.versions };
    const edited = versions[plugin] !== version && `${plugin} was edited during this game. The computer uses the file as it is now.`;
    this.show({ versions, remark: edited || advice || this.state.remark });
  }

  // Drawing

  draw(slide = false) {
    const { sheet, cursor, bottom, remark } = this.state;
    const { game, stage, turn } = this;
    if (stage.board.bottom !== bottom) stage.orient(bottom);
    stage.show(game.frames[cursor], slide);
    this.clocks.set(sheet.control, this.used);
    this.setup.draw(sheet.seats);
    this.drawBars();
    this.drawMoves();
    this.drawStatus();
    Object.assign(byId("remark"), { textContent: remark, hidden: !remark });
    const allowed = sheet.seats[turn].human && this.named[turn].human && this.legal;
    if (!allowed || allowed !== this.allowed) this.input.allow(Object.keys(allowed || {})); // It drops a lifted piece.
    this.allowed = allowed;

    // The latest computer move stays on show while a person replies to it and the computer thinks again.
    const at = [cursor - 1, cursor - 2].find((index) => Number.isFinite(game.plies[index]?.nodes));
    const searched = at !== undefined && { ...game.plies[at], capped: sheet.plies[at].capped, search: this.moverOf(at) };
    this.cost.show(lineOf(sheet, at ?? cursor), searched || null, Boolean(searched) || !this.ending, sheet.seats);
  }

  moverOf(at) {
    return seatsAt(this.state.sheet, at)[this.game.plies[at].color];
  }

  drawBars() {
    for (const color of COLORS) {
      const [bar, player] = [this.stage.bars[color], this.named[color]];
      const at = this.game.plies.slice(0, this.state.cursor).findLastIndex((ply) => ply.color === color);
      const own = at >= 0 && !player.human && samePlayer(this.moverOf(at), player) && this.game.plies[at];
      bar.introduce(...introduce(player));
      bar.cost.textContent = own ? `${countText(own.nodes)} nodes, ${timeText(own.ns)}` : "";
    }
  }

  drawMoves() {
    const { sheet, cursor } = this.state;
    if (this.listed !== this.game) {
      this.moves.fill((this.listed = this.game));
      sheet.plies.forEach(({ capped }, at) => {
        if (capped) filled(this.moves.buttons[at], { title: "The search was stopped at its time limit" }, [" (stopped)"]);
      });
    }
    this.moves.point(cursor);
    byId("undo").disabled = cursor === 0;
    byId("redo").disabled = this.atEnd;
  }

  drawStatus() {
    const judging = !this.legal && !this.failed;
    byId("status").ariaBusy = judging;
    if (judging) return; // Only the server knows whether the game has ended.
    const [status, action = ""] = this.status();
    if (byId("status").textContent !== status) byId("status").textContent = status;
    byId("status").classList.toggle("over", Boolean(this.ending));
    Object.assign(byId("pause"), { textContent: action, hidden: !action });
  }

  /** The words, and those of the button beside them. */
  status() {
    const { sheet, cursor, mode } = this.state;
    const side = capitalised(this.turn);
    if (this.ending) return [endingText(this.ending)];
    if (mode === "looking") return ["Looking back", "Play from here"];
    if (mode === "paused") return [`Paused: ${side} to move`, "Continue"];
    if (sheet.seats[this.turn].human) return [`${side} to move${this.game.frames[cursor].check ? ": check" : ""}`];
    return [this.waiting || `${side} is thinking…`, this.humans.length ? "Cancel" : "Pause"];
  }

  // What a person or the computer does

  play(move, found, slide) {
    if (this.clocks.tick()) return;
    const { sheet, cursor } = this.state;
    const used = this.clocks.press(this.turn);
    const shown = [...this.legal[move], ...(found ? [found.depth, found.score, found.nodes, found.time_ns] : [])];
    const ply = { move, shown, used: used[this.turn], capped: found?.capped || undefined };
    this.change({ sheet: withPly(cutSheet(sheet, cursor, used), ply), cursor: cursor + 1, mode: "playing", held: false }, slide);
  }

  flag() {
    const { sheet, cursor } = this.state;
    this.change({ sheet: { ...cutSheet(sheet, cursor, this.used), flag: sheet.seats } });
  }

  /** Undo or redo. Against the computer that is two plies, so that it is the person's move again. */
  step(direction) {
    const { cursor, mode, held } = this.state;
    const [next, after] = [1, 2].map((plies) => this.game.frames[cursor + plies * direction]);
    if (!next) return;
    const skip = this.humans.length === 1 && !this.humans.includes(next.turn) && after;
    this.seek(cursor + direction * (skip ? 2 : 1), mode === "looking" || held || this.ending);
  }

  seek(cursor, looking) {
    if (cursor === this.state.cursor) return;
    const { sheet } = this.state;
    const made = sheet.plies.slice(0, cursor);
    const used = byColor((color) => made.findLast((_, at) => this.game.plies[at].color === color)?.used ?? 0);
    this.change({ cursor, used, mode: looking && cursor < sheet.plies.length ? "looking" : this.modeFor(sheet.seats, cursor) });
  }

  /** A computer waits for Continue before it departs from the moves played. So do two computers, since they are often
      just a step on the way to changing sides. */
  modeFor(seats, cursor) {
    const departs = !seats[this.game.frames[cursor].turn].human && cursor < this.state.sheet.plies.length;
    return departs || this.state.held || !humansOf(seats).length ? "paused" : "playing";
  }

  seat(seats) {
    const { sheet, cursor, mode, bottom } = this.state;
    const changes = { sheet: { ...sheet, seats }, remark: "" };
    if (String(humansOf(seats)) === String(this.humans)) return this.change(changes);
    this.change({ ...changes, bottom: facing(seats, bottom), mode: mode === "looking" ? mode : this.modeFor(seats, cursor) });
  }

  async newGame(fen, control) {
    try {
      const start = await call("position", { fen });
      this.setup.refuseFen(null);
      await this.leaveFor(blankSheet(start, control, this.state.sheet.seats), false);
    } catch (error) {
      this.setup.refuseFen(error);
    }
  }

  /** It waits for Continue, so that opening it starts no clock and runs no plug-in. */
  async reopen(name) {
    await this.leaveFor(await call(`shelf?${new URLSearchParams({ name })}`), true);
  }

  async leaveFor(sheet, held) {
    const unsaved = await this.shelf.keep(this.state.sheet);
    if (unsaved && !confirm(`${unsaved}\n\nLeave it all the same? To keep it, press Cancel and download its PGN.`)) return;
    this.begin(stateOf(sheet, held, this.state.bottom));
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  async download() {
    const { sheet } = this.state;
    const { pgn } = await call("pgn", sheet);
    const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
    el("a", { href, download: `plyground-${sheet.started.replace(/\D/g, "-")}.pgn` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  async quit() {
    const games = (await this.shelf.keep(this.state.sheet)) || "Your games are saved.";
    if (!confirm(`Quit plyground? If the lab has a run going, this stops it too, and you can resume it later.\n\n${games}`)) return;
    this.change({ mode: "paused" });
    this.halt();
    this.cost.clear();
    await this.shelf.keep(this.state.sheet);
    await call("quit", {});
    this.open.abort();
    for (const control of document.querySelectorAll(".masthead :is(button, nav)")) control.hidden = true;
    document.querySelector("main").replaceWith(el("p", { class: "empty" }, "plyground has quit. You can close this tab."));
  }
}

new PlayPage();
