"use strict";
// The match screen: one finished game, with what each side spent on it.

const PLY_MS = 450;
const ICONS = {
  first: "M2 2h2v12H2zM14 2v12L5 8z",
  back: "M11 1.6 12.4 3l-5 5 5 5-1.4 1.4L4.6 8z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  forward: "M5 1.6 3.6 3l5 5-5 5L5 14.4 11.4 8z",
  last: "M12 2h2v12h-2zM2 2v12l9-6z",
  flip: "M4.5 1 8 6H5.5v8h-2V6H1zM11.5 15 8 10h2.5V2h2v8H15z",
};

class MatchScreen {
  /** `onTouched` hears when a person takes over, `onShown` of each position, and `onPlayed` when playing reaches the end. */
  constructor(element, { onTouched = () => {}, onShown = () => {}, onPlayed = () => {} } = {}) {
    Object.assign(this, { element, onTouched, onShown, onPlayed, game: null, cursor: 0, timer: null });
    const seek = (cursor) => this.seek(cursor);
    this.stage = new Stage(el("div"));
    this.moves = new MoveList(el("div"), seek);
    this.outcome = el("div", { class: "outcome" });
    this.sides = el("table", { class: "sides" });
    this.charts = [
      new PlyChart({
        title: tr("Score by ply"),
        key: "score",
        axis: scoreAxis,
        describe: (ply) =>
          ply.score === null ? tr("no score") : tr("{score}, from White's side", { score: scoreText(ply.score) }),
        seek,
      }),
      new PlyChart({
        title: tr("Nodes by ply"),
        key: "nodes",
        axis: logAxis,
        describe: (ply) => {
          const time = timeText(ply.ns);
          return ply.nodes === null ? time : tr("{nodes} nodes in {time}", { nodes: countText(ply.nodes), time });
        },
        seek,
      }),
    ];
    const button = (icon, title, click) =>
      el("button", { type: "button", title, "aria-label": title, click },
        svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: ICONS[icon] })));
    this.playButton = button("play", tr("Play"), () => (this.timer ? this.seek(this.cursor) : this.play()));
    const controls = el("div", { class: "controls" },
      button("first", tr("First position"), () => seek(0)),
      button("back", tr("Previous move"), () => seek(this.cursor - 1)),
      this.playButton,
      button("forward", tr("Next move"), () => seek(this.cursor + 1)),
      button("last", tr("Last position"), () => seek(Infinity)),
      button("flip", tr("Flip board"), () => this.stage.flip()));
    const sheet = el("div", { class: "card sheet" }, this.outcome, this.sides, this.moves.element, controls);
    const charts = el("div", { class: "charts" }, this.charts.map((chart) => chart.element));
    element.classList.add("match-frame");
    element.append(el("div", { class: "match" }, this.stage.element, sheet, charts));
    document.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** `limits` maps an entrant to its limit, in words. */
  load(record, limits) {
    this.pause();
    this.game = new Game(record.fen, record.check, record.plies);
    this.startClocks = record.clocks ?? {};
    this.endsOnFlag = ["time_forfeit", "time_without_material"].includes(record.termination);
    for (const color of COLORS) this.stage.bars[color].introduce(record[color], limits.get(record[color]));
    const about = [tr("Game {id}", record), tr("{n} plies", { n: record.plies.length }), record.opening, record.detail];
    const sides = COLORS.map((color) => `${COLOR_NAMES[color]}: ${[record[color], limits.get(record[color])].filter(Boolean).join(" · ")}`);
    this.outcome.replaceChildren(
      el("b", {}, endingText(record)),
      ...sides.map((text) => el("p", {}, text)),
      el("p", { class: "soft" }, about.filter(Boolean).join(" · ")),
    );
    this.moves.fill(this.game);
    for (const chart of this.charts) chart.draw(this.game);
    this.show(0);
  }

  seek(cursor) {
    this.pause();
    this.onTouched();
    this.show(cursor);
  }

  play() {
    if (this.cursor === this.game.plies.length) this.show(0);
    this.setTimer(setInterval(() => {
      if (this.cursor < this.game.plies.length) return this.show(this.cursor + 1);
      this.pause();
      this.onPlayed();
    }, PLY_MS));
  }

  pause() {
    this.setTimer(null);
  }

  setTimer(timer) {
    clearInterval(this.timer);
    this.timer = timer;
    const title = timer ? tr("Pause") : tr("Play");
    filled(this.playButton, { title, "aria-label": title }, []);
    this.playButton.querySelector("path").setAttribute("d", ICONS[timer ? "pause" : "play"]);
  }

  show(wanted) {
    const cursor = clamp(wanted, 0, this.game.plies.length);
    this.stage.show(this.game.frames[cursor], cursor === this.cursor + 1);
    this.cursor = cursor;
    this.showClocks();
    this.showSides();
    this.moves.point(cursor);
    for (const chart of this.charts) chart.point(cursor);
    this.onShown();
  }

  /** As they stood once the move at the cursor was made. Only a side that played under a clock has one. */
  showClocks() {
    const { plies, frames } = this.game;
    for (const color of COLORS) {
      const face = this.stage.bars[color].clock;
      const left = plies.slice(0, this.cursor).findLast((ply) => ply.color === color)?.clock ?? this.startClocks[color];
      const [toMove, over] = [frames[this.cursor].turn === color, this.cursor === plies.length];
      const fallen = toMove && over && this.endsOnFlag;
      face.hidden = left === undefined && !fallen;
      face.textContent = face.hidden ? "" : clockText(fallen ? 0 : left, 3);
      face.classList.toggle("running", toMove && !over);
      face.classList.toggle("low", fallen);
    }
  }

  /** Figures up to the cursor. Before the first move there are none, so the whole game's stand in. */
  showSides() {
    const plies = this.game.plies.slice(0, this.cursor || Infinity);
    const known = (color, key) => plies.filter((ply) => ply.color === color && ply[key] !== null).map((ply) => ply[key]);
    const total = (values) => (values.length ? values.reduce((sum, value) => sum + value) : NaN);
    const mean = (values) => total(values) / values.length;
    const rows = [
      [tr("Mean depth"), "depth", (values) => (values.length ? THREE_DIGITS.format(mean(values)) : UNKNOWN)],
      [tr("Mean nodes"), "nodes", (values) => countText(mean(values))],
      [tr("Total nodes"), "nodes", (values) => countText(total(values))],
      [tr("Mean time"), "ns", (values) => timeText(mean(values))],
      [tr("Total time"), "ns", (values) => timeText(total(values))],
    ];
    const side = (color) => el("th", { scope: "col" }, el("span", { class: `disc ${color}` }), COLOR_NAMES[color]);
    const span = plies.length < this.game.plies.length ? tr("Up to ply {n}", { n: this.cursor }) : tr("Whole game");
    this.sides.replaceChildren(
      el("thead", {}, el("tr", {}, el("th", {}, span), COLORS.map(side))),
      el("tbody", {}, rows.map(([label, key, text]) =>
        el("tr", {}, el("th", { scope: "row" }, label), COLORS.map((color) => el("td", {}, text(known(color, key))))))),
    );
  }

  /** The arrows work while the board is in view. Home and End scroll a page, so they need the focus here. */
  onKey(event) {
    const box = this.element.getBoundingClientRect();
    if (!this.game || !isFreeKey(event) || box.bottom <= 0 || box.top >= innerHeight) return;
    const targets = { ArrowLeft: this.cursor - 1, ArrowRight: this.cursor + 1 };
    if (event.composedPath().includes(this.element)) Object.assign(targets, { Home: 0, End: Infinity });
    if (event.key in targets) {
      event.preventDefault();
      this.seek(targets[event.key]);
    }
  }
}
