"use strict";
// Games that were left for another, so that no move is ever lost.

class Shelf {
  /** `onTake` gets the game that a person wants back. */
  constructor(onTake) {
    this.games = [];
    byId("restore").addEventListener("click", () => onTake(...this.games.splice(byId("shelved").value, 1)));
  }

  /** `game` is a snapshot of the page's. */
  put(game) {
    if (game.history.length) this.games.unshift(game);
    this.draw();
  }

  draw() {
    const title = ({ fen, history }) => {
      const { plies } = new Game(fen, false, history.map((entry) => entry.ply));
      return plies.length > 1 ? `${plies[0].label} to ${plies.at(-1).label}` : plies[0].label;
    };
    byId("shelved").replaceChildren(...this.games.map((game, at) => el("option", { value: at }, title(game))));
    byId("shelf").hidden = !this.games.length;
  }
}
