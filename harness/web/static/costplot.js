"use strict";
// Mean nodes by depth, a line for each family of entrants.

// Okabe and Ito's colours. Dashes and marks differ too, so that no line depends on its colour alone.
const LINE_COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1c2430"];
const LINE_DASHES = ["none", "6 4", "1 4"];
const LINE_MARKS = ["m-3-3h6v6h-6z", "m0-4 4 7h-8z", "m0-4 4 4-4 4-4-4z", "m0 4 4-7h-8z"];

class CostPlot {
  constructor(element) {
    this.element = element;
    this.canvas = svg("svg", { role: "img", "aria-label": "Mean nodes per move, by depth" });
    this.legend = el("div", { class: "families" });
    const header = el("header", {}, el("h2", {}, "Mean nodes per move, by depth"), el("span", { class: "key" }, "log scale"));
    element.append(header, this.canvas, this.legend);
    this.entrants = [];
    new ResizeObserver(() => this.draw(this.entrants)).observe(this.canvas);
  }

  /** Each entrant has `name`, `family`, `depth`, and `nodes` (NaN so far as it has none). */
  draw(entrants) {
    this.entrants = entrants.filter((entrant) => entrant.depth).sort((a, b) => a.depth - b.depth);
    this.element.hidden = !this.entrants.length;
    if (this.element.hidden) return;
    const depths = [...new Set(this.entrants.map((entrant) => entrant.depth))];
    const measured = this.entrants.filter((entrant) => Number.isFinite(entrant.nodes));
    const axis = logAxis(measured.map((entrant) => entrant.nodes));
    const scale = drawAxes(this.canvas, axis, [depths[0] - 0.3, depths.at(-1) + 0.3], depths);
    if (!scale) return;
    this.legend.replaceChildren();
    [...new Set(this.entrants.map((entrant) => entrant.family))].forEach((family, at) => {
      const [stroke, dash, mark] = [LINE_COLORS, LINE_DASHES, LINE_MARKS].map((styles) => styles[at % styles.length]);
      const line = (points) => svg("path", { stroke, "stroke-dasharray": dash, d: linePath(points) });
      const dot = (point, title) => svg("path", { stroke, d: `M${point}${mark}` }, svg("title", {}, title));
      const members = measured.filter((entrant) => entrant.family === family);
      const points = members.map((entrant) => [scale.x(entrant.depth), scale.y(entrant.nodes)]);
      const dots = members.map((entrant, index) => dot(points[index], `${entrant.name}: ${countText(entrant.nodes)}`));
      this.canvas.append(svg("g", { "data-family": family }, line(points), dots));
      const sample = svg("svg", {}, line([[1, 6], [25, 6]]), dot([13, 6], family));
      this.legend.append(el("span", {}, sample, el("span", { class: "clip" }, family)));
    });
  }
}
