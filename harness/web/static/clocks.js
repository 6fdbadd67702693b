"use strict";
// Two chess clocks. They count down under a time control, and otherwise up.

const LOW_MS = 10000;

class Clocks {
  constructor(stage, onFlag) {
    this.onFlag = onFlag;
    this.faces = { white: stage.bars.white.clock, black: stage.bars.black.clock };
    this.running = null;
    setInterval(() => this.tick(), 100);
  }

  /** `control` is PGN's: "180+2", or "-" for none. `used` is each side's milliseconds, less its increments.
      The running clock adds to that very object. */
  set(control, used) {
    [this.base, this.increment] = control === "-" ? [0, 0] : control.split("+").map((seconds) => 1000 * seconds);
    this.used = used;
    this.draw();
  }

  /** Run this side's clock; with null, neither. */
  run(color) {
    const now = performance.now();
    if (this.running) this.used[this.running] += now - this.since;
    [this.running, this.since] = [color, now];
    if (this.used) this.draw();
  }

  /** End this side's move. Returns the readings after it. */
  press(color) {
    this.run(null);
    return { ...this.used, [color]: Math.round(this.used[color]) - this.increment };
  }

  /** Returns whether a flag has just fallen. */
  tick() {
    this.run(this.running);
    if (!this.base || !this.running || this.used[this.running] < this.base) return false;
    this.run(null);
    this.onFlag();
    return true;
  }

  draw() {
    for (const [color, face] of Object.entries(this.faces)) {
      const ms = this.base ? Math.max(this.base - this.used[color], 0) : this.used[color];
      const low = this.base > 0 && ms < LOW_MS;
      face.textContent = clockText(this.base && !low ? 1000 * Math.ceil(ms / 1000) : ms, low ? 1 : 0);
      face.classList.toggle("running", color === this.running);
      face.classList.toggle("low", low);
    }
  }
}
