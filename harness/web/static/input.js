"use strict";
// Moving on a board by drag, click, touch or keyboard. The server says which moves are legal.

const DRAG_PIXELS = 4;
const TAP_PIXELS = 10;
const CASTLING = { e1h1: "e1g1", e1a1: "e1c1", e8h8: "e8g8", e8a8: "e8c8" };
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class BoardInput {
  /** `onMove` gets a legal move in UCI notation, and whether the piece was dragged there. */
  constructor(board, onMove) {
    Object.assign(this, { board, onMove, legal: [], chosen: null, drag: null, dialog: null });
    for (const [name, square] of board.squares) filled(square, { role: "button", tabindex: name === "e2" ? 0 : -1 }, []);
    filled(board.element, {
      role: "group",
      pointerdown: (event) => this.press(event),
      pointermove: (event) => this.pull(event),
      pointerup: (event) => this.release(event),
      pointercancel: () => this.drop(),
      keydown: (event) => this.onKey(event),
      // A click leaves no square focused, so the arrow keys go on to undo and redo.
      mousedown: (event) => {
        event.preventDefault();
        if (!this.dialog) document.activeElement.blur();
      },
    }, []);
  }

  allow(legal) {
    this.legal = legal;
    this.drop();
    this.closeDialog();
    this.board.mark("movable", legal.map((move) => move.slice(0, 2)));
    this.choose(null);
  }

  choose(name) {
    const targets = this.legal.filter((move) => move.startsWith(name)).map((move) => move.slice(2, 4));
    this.chosen = targets.length ? name : null;
    this.board.mark("chosen", [this.chosen]);
    this.board.mark("target", targets);
    for (const [key, square] of this.board.squares) {
      const piece = this.board.frame.pieces[key];
      const words = [key, piece && pieceName(piece), key === this.chosen && "selected", targets.includes(key) && "legal move"];
      square.setAttribute("aria-label", words.filter(Boolean).join(", "));
    }
  }

  /** Move the chosen piece to `target`, if it may go there. */
  attempt(target, dragged = false) {
    const { pieces } = this.board.frame;
    const castling = ["KR", "kr"].includes(pieces[this.chosen] + pieces[target]) && CASTLING[this.chosen + target];
    const moves = this.legal.filter((move) => move === castling || move.startsWith(`${this.chosen}${target}`));
    if (moves.length > 1) this.askPromotion(moves);
    else if (moves.length) this.onMove(moves[0], dragged);
    return moves.length > 0;
  }

  press(event) {
    if (event.button !== 0 || !event.isPrimary || this.dialog) return;
    const name = this.board.squareAt(event.clientX, event.clientY);
    const again = name === this.chosen;
    // A finger may have come to scroll. So it acts only when it lifts where it fell, and drags only the chosen piece.
    if (event.pointerType === "touch" && !again) {
      this.tap = { name, x: event.clientX, y: event.clientY };
      return;
    }
    if (this.attempt(name)) return;
    this.choose(name);
    if (!this.chosen) return;
    const square = this.board.squares.get(name);
    this.drag = { square, again, x: event.clientX, y: event.clientY, moved: false };
    square.setPointerCapture(event.pointerId);
  }

  pull({ clientX: x, clientY: y, isPrimary }) {
    const drag = this.drag;
    if (!drag || !isPrimary || (!drag.moved && Math.hypot(x - drag.x, y - drag.y) < DRAG_PIXELS)) return;
    drag.moved = true;
    const box = drag.square.getBoundingClientRect();
    drag.square.firstChild.classList.add("dragged");
    drag.square.firstChild.style.translate = `${x - box.left - box.width / 2}px ${y - box.top - box.height / 2}px`;
    this.board.mark("over", [this.board.squareAt(x, y)]);
  }

  release(event) {
    const { tap } = this;
    if (tap && event.isPrimary) {
      this.tap = null;
      const still = Math.hypot(event.clientX - tap.x, event.clientY - tap.y) < TAP_PIXELS;
      if (still && !this.attempt(tap.name)) this.choose(tap.name);
    }
    if (!this.drag || !event.isPrimary) return;
    const { again } = this.drag;
    const name = this.board.squareAt(event.clientX, event.clientY);
    this.drop();
    if (name === this.chosen ? again : !this.attempt(name, true)) this.choose(null);
  }

  drop() {
    const piece = this.drag?.square.firstChild;
    piece?.classList.remove("dragged");
    piece?.style.removeProperty("translate");
    this.drag = this.tap = null;
    this.board.mark("over", []);
  }

  onKey(event) {
    const name = event.target.dataset.square;
    if (event.key === "Escape") {
      this.closeDialog();
      this.choose(null);
    } else if (name && event.key in STEPS) {
      const [at, [across, down]] = [this.board.order.indexOf(name), STEPS[event.key]];
      this.focus(this.board.order[8 * clamp((at >> 3) + down, 0, 7) + clamp((at % 8) + across, 0, 7)]);
    } else if (name && (event.key === "Enter" || event.key === " ")) {
      if (!this.dialog && !this.attempt(name)) this.choose(name === this.chosen ? null : name);
    } else if (!(this.dialog && event.key in STEPS)) {
      return;
    }
    event.preventDefault();
  }

  focus(name) {
    for (const [key, square] of this.board.squares) square.tabIndex = key === name ? 0 : -1;
    this.board.squares.get(name).focus();
  }

  askPromotion(moves) {
    this.opener = document.activeElement.dataset.square;
    // The tap that opened the dialog ends in a click on it, which must not choose a piece.
    let pressed = false;
    const click = (event) => {
      if (!pressed && event.detail) return;
      const { move } = event.target.dataset;
      this.closeDialog();
      if (move) this.onMove(move, false);
      else this.choose(null);
    };
    const buttons = [..."qrbn"].map((letter) => {
      const piece = this.board.frame.turn === "white" ? letter.toUpperCase() : letter;
      const title = capitalised(PIECE_NAMES[letter]);
      const move = moves.find((candidate) => candidate[4] === letter);
      return el("button", { type: "button", title, "aria-label": title, "data-move": move }, el("span", { "data-piece": piece }));
    });
    const pointerdown = () => (pressed = true);
    this.dialog = el("div", { class: "promotion", role: "dialog", "aria-label": "Promote to", pointerdown, click }, buttons);
    this.board.element.append(this.dialog);
    buttons[0].focus();
  }

  closeDialog() {
    if (this.dialog && this.opener) this.focus(this.opener);
    this.dialog?.remove();
    this.dialog = null;
  }
}
