"use strict";
// Axes, and the charts by ply that follow the cursor.

/** Whole powers of ten around the values. `place` is 0 at the bottom of the axis and 1 at its top. */
function logAxis(values) {
  const power = (value) => Math.log10(Math.max(value, 1));
  const powers = values.length ? values.map(power) : [0];
  const low = Math.floor(Math.min(...powers));
  const high = Math.max(Math.ceil(Math.max(...powers)), low + 1);
  const ticks = [];
  for (let at = low; at <= high; at += Math.ceil((high - low) / 6)) ticks.push([10 ** at, COMPACT.format(10 ** at)]);
  return { ticks, place: (value) => (power(value) - low) / (high - low) };
}

/** Even about zero. Mates, and leads too large to matter, sit on the edge. */
function scoreAxis(scores) {
  const largest = Math.max(0, ...scores.filter(Number.isFinite).map(Math.abs));
  const edge = [100, 200, 400, 600, 1000].find((size) => size >= largest) ?? 2000;
  const number = (score) => (typeof score === "string" ? (score[0] === "+" ? edge : -edge) : score);
  const label = (score) => `${score > 0 ? "+" : score < 0 ? "−" : ""}${THREE_DIGITS.format(Math.abs(score) / 100)}`;
  return {
    ticks: [-1, -0.5, 0, 0.5, 1].map((part) => [part * edge, label(part * edge)]),
    place: (score) => (clamp(number(score), -edge, edge) / edge + 1) / 2,
  };
}

/** Start `canvas` afresh with a grid. Returns the maps from data to pixels, or null while it is not on show. */
function drawAxes(canvas, axis, [first, last], xTicks) {
  const { width, height } = canvas.getBoundingClientRect();
  if (!width) return null;
  const labels = axis.ticks.map(([, label]) => svg("text", { "text-anchor": "end" }, label));
  canvas.replaceChildren(...labels); // To measure them: 100,000 is "100K" in one language, and "100 rb" in another.
  const widest = Math.max(28, ...labels.map((label) => label.getComputedTextLength()));
  const [left, right, top, bottom] = [Math.ceil(widest) + 6, width - 14, 8, height - 20];
  const x = (value) => left + ((value - first) / (last - first)) * (right - left);
  const y = (value) => bottom - axis.place(value) * (bottom - top);
  canvas.replaceChildren(
    ...axis.ticks.flatMap(([value], at) => [
      svg("line", { class: value ? "grid" : "zero", x1: left, x2: right, y1: y(value), y2: y(value) }),
      filled(labels[at], { x: left - 5, y: y(value) + 4 }, []),
    ]),
    ...xTicks.map((value) => svg("text", { x: x(value), y: height - 5, "text-anchor": "middle" }, String(value))),
  );
  return { x, y, top, bottom, valueAt: (pixel) => first + ((pixel - left) / (right - left)) * (last - first) };
}

/** Path data. The first point comes twice, so that a line of one point shows as a dot. */
const linePath = (points) => (points.length ? `M${[points[0], ...points].join("L")}` : "");

class PlyChart {
  /** `key` names the field of a ply to plot, and `describe` words a ply's value. */
  constructor({ title, key, axis, describe, seek }) {
    Object.assign(this, { key, axis, describe, game: null, cursor: 0 });
    const click = ({ clientX }) =>
      this.scale && seek(Math.round(this.scale.valueAt(clientX - this.canvas.getBoundingClientRect().left)));
    // A finger may have come to scroll, so only its tap counts.
    const follow = (event) => event.buttons === 1 && event.pointerType !== "touch" && click(event);
    this.canvas = svg("svg", { class: "plot", role: "img", "aria-label": title, click, pointerdown: follow, pointermove: follow });
    this.reading = el("p", { class: "reading soft clip" });
    const legend = el("span", { class: "key" }, COLORS.map((color) => el("span", { class: color }, COLOR_NAMES[color])));
    const header = el("header", {}, el("h2", {}, title), legend);
    this.element = el("section", { class: "card chart", "data-chart": key }, header, this.reading, this.canvas);
    new ResizeObserver(() => this.game && this.draw(this.game)).observe(this.canvas);
  }

  draw(game) {
    this.game = game;
    const length = Math.max(game.plies.length, 1);
    const step = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((size) => length / size <= 7) ?? 1000;
    const xTicks = Array.from({ length: Math.floor(length / step) + 1 }, (_, at) => at * step);
    const known = game.plies.map((ply, at) => [at + 1, ply[this.key], ply.color]).filter(([, value]) => value !== null);
    this.scale = drawAxes(this.canvas, this.axis(known.map(([, value]) => value)), [0, length], xTicks);
    if (!this.scale) return;
    const { x, y, top, bottom } = this.scale;
    for (const color of COLORS) {
      const points = known.filter((point) => point[2] === color).map(([at, value]) => [x(at), y(value)]);
      this.canvas.append(svg("path", { class: color, d: linePath(points) }));
    }
    this.line = svg("line", { class: "cursor", y1: top, y2: bottom });
    this.dot = svg("circle");
    this.canvas.append(this.line, this.dot);
    this.point(this.cursor);
  }

  point(cursor) {
    this.cursor = cursor;
    const ply = this.game.plies[cursor - 1];
    this.reading.textContent = ply ? `${ply.label}: ${this.describe(ply)}` : tr("Click the chart to go to a move");
    if (!this.scale) return;
    const [x, value] = [this.scale.x(cursor), ply?.[this.key] ?? null];
    filled(this.line, { x1: x, x2: x }, []);
    filled(this.dot, value === null ? { r: 0 } : { r: 3.5, cx: x, cy: this.scale.y(value), class: ply.color }, []);
  }
}
