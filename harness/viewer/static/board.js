"use strict";
// The board of all three pages. It draws frames (game.js); input.js lets a person move on it.

class Board {
  constructor() {
    this.element = el("div", { class: "board", role: "img" });
    this.squares = new Map();
    for (let rank = 8; rank >= 1; rank--) {
      [...FILES].forEach((file, index) => {
        const shade = (index + rank) % 2 ? "square dark" : "square";
        this.squares.set(file + rank, el("div", { class: shade, "data-square": file + rank }, el("span")));
      });
    }
    this.frame = null;
    this.orient("white");
  }

  /** Put `color` at the bottom. */
  orient(color) {
    this.bottom = color;
    this.order = [...this.squares.keys()];
    if (color === "black") this.order.reverse();
    this.order.forEach((name, at) => {
      const square = this.squares.get(name);
      setData(square, "rank", at % 8 === 0 && name[1]);
      setData(square, "file", at >= 56 && name[0]);
      this.element.append(square);
    });
  }

  show(frame, slide = false) {
    this.frame = frame;
    const king = frame.turn === "white" ? "K" : "k";
    for (const [name, square] of this.squares) {
      setData(square.firstChild, "piece", frame.pieces[name]);
      square.classList.toggle("last", name === frame.from || name === frame.to);
      square.classList.toggle("check", Boolean(frame.check) && frame.pieces[name] === king);
    }
    const color = COLOR_NAMES[frame.turn].toLowerCase();
    this.element.setAttribute("aria-label", tr("Chess board, {color} to move", { color }));
    if (slide && frame.from && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.slide(frame);
  }

  slide(frame) {
    const [from, to] = [this.squares.get(frame.from), this.squares.get(frame.to)];
    const translate = [`${from.offsetLeft - to.offsetLeft}px ${from.offsetTop - to.offsetTop}px`, "0 0"];
    to.firstChild.animate({ translate, zIndex: [2, 2] }, { duration: 140, easing: "ease-out" });
  }

  /** Give exactly these squares the class. */
  mark(className, names) {
    for (const [name, square] of this.squares) square.classList.toggle(className, names.includes(name));
  }

  squareAt(x, y) {
    const box = this.element.getBoundingClientRect();
    const [column, row] = [(x - box.left) / box.width, (y - box.top) / box.height].map((part) => Math.floor(8 * part));
    return Math.min(column, row) >= 0 && Math.max(column, row) < 8 ? this.order[8 * row + column] : null;
  }
}

function setData(element, key, value) {
  if (!value) delete element.dataset[key];
  else if (element.dataset[key] !== value) element.dataset[key] = value;
}
