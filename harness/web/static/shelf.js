"use strict";
// The games that the server keeps (shelf.py): saving the one on the board, and listing the others.

class Shelf {
  /** `onTake` gets the name of the game that a person wants back. */
  constructor(onTake) {
    Object.assign(this, { onTake, box: byId("shelf"), list: byId("shelved"), warning: byId("unsaved") });
  }

  /** Gives the reason if the game could not be saved. */
  async keep(sheet) {
    const asked = (this.asked = call("shelf", sheet).catch((error) => ({ fault: error.message })));
    this.box.ariaBusy = true;
    const { games, fault } = await asked;
    const reason = fault && (sheet.plies.length || sheet.flag) ? `This game is not saved. ${capitalised(fault)}` : "";
    if (asked === this.asked) this.draw(games, reason);
    return reason;
  }

  /** For a tab that is closing, which would cut an ordinary request short. */
  keepLast(sheet) {
    navigator.sendBeacon("api/shelf", new Blob([JSON.stringify(sheet)], { type: "application/json" }));
  }

  draw(games, reason) {
    Object.assign(this.warning, { textContent: reason, hidden: !reason });
    this.box.ariaBusy = false;
    if (!games || JSON.stringify(games) === this.drawn) return;
    this.drawn = JSON.stringify(games);
    const entry = ({ name, players, last, ending }) => {
      const state = [ending ? endingText(ending) : "Unfinished", last && `after ${last}`].filter(Boolean).join(" ");
      const sides = players?.map((player, at) => el("span", {}, `${COLOR_NAMES[COLORS[at]]}: ${player}`));
      const lines = sides ? [el("b", {}, state), ...sides] : el("b", {}, "A damaged file");
      return el("button", { type: "button", click: () => this.onTake(name) }, lines, el("span", { class: "soft" }, name));
    };
    this.list.replaceChildren(...games.map(entry));
    this.box.firstElementChild.textContent = `Earlier games (${games.length})`;
    this.box.hidden = !games.length;
  }
}
