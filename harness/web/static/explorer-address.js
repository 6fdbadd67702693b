"use strict";
// The explorer's state, as its address holds it: a question for the server, and a place in the answer.

class Address {
  /** Safari refuses more than three changes of the address in a second, and a held key makes thirty. */
  static PAUSE_MS = 350;

  /** `keys` are those of the question. */
  constructor(keys) {
    this.keys = keys;
  }

  /** `at` has the chosen node of each tree, `side` is the tree in the panel, and `mode` is "step", "difference" or "". */
  read() {
    this.forget();
    const query = new URLSearchParams(location.search);
    const whole = (key) => Math.max(parseInt(query.get(key), 10) || 0, 0);
    return {
      question: Object.fromEntries(this.keys.map((key) => [key, query.get(key) ?? ""])),
      place: { at: [whole("node") - 1, whole("node2") - 1], side: whole("side") === 2 ? 1 : 0, mode: query.get("mode") ?? "" },
    };
  }

  static of(question, { at, side, mode } = { at: [ROOT, ROOT] }) {
    const all = { ...question, node: at[0] + 1, node2: at[1] + 1, side: side && 2, mode };
    return `?${new URLSearchParams(Object.entries(all).filter(([, value]) => value))}`;
  }

  /** A new entry in the browser's history. */
  push(question) {
    this.flush();
    history.pushState(null, "", Address.of(question));
  }

  /** At once, unless the last change was a moment ago. */
  replace(question, place) {
    this.due = Address.of(question, place);
    if (!this.pause) this.flush();
  }

  flush() {
    const { due } = this;
    this.forget();
    if (!due || due === location.search) return;
    history.replaceState(null, "", due);
    this.pause = setTimeout(() => this.flush(), Address.PAUSE_MS);
  }

  forget() {
    clearTimeout(this.pause);
    this.due = this.pause = null;
  }
}
