"use strict";
// The board between its two players, and the move list that goes beside it.

/** `1:05`, or with `digits` of a second `0:09.87`. It rounds down. */
function clockText(ms, digits) {
  const seconds = Math.floor(ms / 1000);
  const fraction = digits ? PAWNS.format(0)[1] + String(Math.floor(ms) % 1000).padStart(3, "0").slice(0, digits) : "";
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${fraction}`;
}

class PlayerBar {
  constructor(color) {
    this.color = color;
    this.name = el("b", { class: "clip" });
    this.limit = el("span", { class: "limit soft clip" });
    this.captured = el("span", { class: "captured", role: "img" });
    this.cost = el("span", { class: "spent soft" });
    const disc = el("span", { class: `disc ${color}`, title: COLOR_NAMES[color] });
    const who = el("div", { class: "who" }, disc, this.name, this.limit);
    this.element = el("div", { class: "player", "data-color": color }, el("div", {}, who, el("div", { class: "under" }, this.captured, this.cost)));
  }

  /** The clock's face, which is made when first asked for. */
  get clock() {
    const label = tr("{color}'s clock", { color: COLOR_NAMES[this.color] });
    this.face ??= el("span", { class: "clock", role: "timer", "aria-label": label });
    if (!this.face.parentNode) this.element.append(this.face);
    return this.face;
  }

  introduce(name, limit = "") {
    this.name.textContent = this.name.title = name;
    this.limit.textContent = this.limit.title = limit;
  }

  show(frame) {
    const worth = (piece) => PIECE_VALUES[piece.toLowerCase()];
    const taken = [...frame.captured].filter((piece) => colorOf(piece) !== this.color);
    taken.sort().sort((a, b) => worth(b) - worth(a));
    const signed = (piece) => (colorOf(piece) === this.color ? worth(piece) : -worth(piece));
    const lead = Object.values(frame.pieces).reduce((sum, piece) => sum + signed(piece), 0);
    this.captured.replaceChildren(
      ...taken.map((piece, at) => el("span", { "data-piece": piece, class: taken[at + 1] === piece ? "" : "end" })),
      lead > 0 ? el("i", { title: tr("Material lead, in pawns") }, `+${lead}`) : "",
    );
    const pieces = taken.map(pieceName).join(", ") || tr("nothing");
    this.captured.setAttribute("aria-label", tr("Captured: {pieces}", { pieces }));
  }
}

class Stage {
  constructor(element) {
    this.element = element;
    this.board = new Board();
    this.bars = { white: new PlayerBar("white"), black: new PlayerBar("black") };
    element.classList.add("stage");
    this.orient("white");
  }

  orient(color) {
    this.board.orient(color);
    this.element.replaceChildren(this.bars[opponent(color)].element, this.board.element, this.bars[color].element);
  }

  flip() {
    this.orient(opponent(this.board.bottom));
  }

  show(frame, slide) {
    this.board.show(frame, slide);
    for (const color of COLORS) this.bars[color].show(frame);
  }
}

class MoveList {
  constructor(element, seek) {
    this.element = element;
    this.seek = seek;
    this.buttons = [];
    element.classList.add("moves");
  }

  fill(game) {
    this.buttons = game.plies.map((ply, at) => {
      const click = () => this.seek(at + 1);
      return el("button", { type: "button", class: ply.color, "aria-label": ply.label, click }, ply.san);
    });
    this.element.replaceChildren(
      ...game.plies.flatMap((ply, at) => {
        const opensRow = ply.color === "white" || at === 0;
        return opensRow ? [el("span", {}, `${ply.number}.`), this.buttons[at]] : [this.buttons[at]];
      }),
    );
  }

  /** Mark the move that led to the position after `cursor` plies. It is the list's one tab stop. */
  point(cursor) {
    const current = this.buttons[Math.max(cursor - 1, 0)];
    const focused = this.element.contains(this.element.getRootNode().activeElement);
    this.buttons.forEach((button, at) => {
      button.setAttribute("aria-current", at + 1 === cursor);
      button.classList.toggle("undone", at >= cursor);
      button.tabIndex = button === current ? 0 : -1;
    });
    if (current) reveal(this.element, current);
    if (focused) current.focus({ preventScroll: true });
  }
}
