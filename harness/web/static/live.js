"use strict";
// The live page: asks for the run's state again and again, and plays the newest game.

const QUIET_S = 20;
const RETRY_MS = 2000;
const BETWEEN_GAMES_MS = 1500;
const byId = (id) => document.getElementById(id);

class LivePage {
  constructor() {
    Object.assign(this, { state: null, newest: null, shown: null, resting: true });
    this.plot = new CostPlot(byId("plot"));
    this.screen = new MatchScreen(byId("match"), {
      onTouched: () => (byId("follow").checked = false),
      onPlayed: async () => {
        await sleep(BETWEEN_GAMES_MS);
        this.resting = !this.screen.timer;
        this.playNewest();
      },
    });
    byId("source").addEventListener("change", () => this.showResults());
    byId("follow").addEventListener("change", () => {
      this.resting = true;
      if (byId("follow").checked && this.shown && this.shown === this.newest) this.shown = null;
      this.playNewest();
    });
  }

  async listen() {
    const page = Math.random().toString(36).slice(2);
    while (!this.state?.ending) {
      const query = new URLSearchParams({ page, game: this.newest?.id ?? "" });
      if (this.state && !this.state.behind) query.set("wait", "1");
      const state = await fetch(`/api/state?${query}`).then((reply) => (reply.ok ? reply.json() : null), () => null);
      if (state) {
        this.show(state);
      } else {
        this.showStatus("Disconnected", "", "The program behind this page has ended. This is the last state it sent.");
        await sleep(RETRY_MS);
      }
    }
  }

  show(state) {
    this.state = state;
    this.newest = state.game ?? this.newest;
    const complete = state.ending === "finished" || (state.complete && !state.behind);
    this.showStatus(...this.status(complete));
    for (const id of ["games", "searches"]) {
      const { done, planned } = state[id];
      const sprt = id === "games" && state.sprt;
      const count = `${countText(done)} of ${sprt ? "at most " : ""}${countText(planned)}`;
      const test = sprt ? ` · SPRT ${sprt.decided ? "has decided, " : ""}${sprt.status}` : "";
      byId(id).hidden = !planned;
      byId(id).querySelector("span").textContent = count + test;
      byId(id).querySelector("progress").value = complete || sprt?.decided ? 1 : done / (planned || 1);
    }
    byId("newest").hidden = !state.games.planned;
    byId("source").hidden = !state.games.planned || !state.searches.done;
    if (!state.games.planned) byId("source").value = "positions";
    this.showResults();
    this.playNewest();
  }

  status(complete) {
    const { ending, foreign, behind, quiet_s: quiet, in_run: inRun } = this.state;
    if (ending === "stopped") return ["Stopped", "", "The run stopped early. The same command resumes it."];
    if (foreign) return ["Unreadable", "", "Another program has saved the CSV files. The report still reads them."];
    if (behind) return ["Catching up", "active"];
    if (complete) return ["Finished", "done"];
    if (inRun || quiet < QUIET_S) return ["Running", "active"];
    const [size, unit] = quiet < 120 ? [1, "s"] : quiet < 7200 ? [60, "min"] : [3600, "h"];
    return [`Nothing new for ${countText(quiet / size)} ${unit}`, ""];
  }

  showStatus(text, tone, notice = "") {
    // Writing the same text again would make a screen reader repeat it.
    if (byId("status").textContent !== text) byId("status").textContent = text;
    if (byId("notice").textContent !== notice) byId("notice").textContent = notice;
    byId("status").dataset.tone = tone;
    byId("notice").hidden = !notice;
  }

  showResults() {
    const source = byId("source").value;
    const entrants = this.state.entrants.map((entrant) => {
      const sums = { wins: 0, draws: 0, losses: 0, solved: 0, judged: 0, searches: 0, ...entrant[source] };
      const { wins, draws, losses, solved, judged } = sums;
      const share = source === "matches" ? (wins + draws / 2) / (wins + draws + losses) : solved / judged;
      return { ...entrant, sums, share, nodes: sums.nodes / sums.nodes_moves, ns: sums.time_ns / sums.time_ns_moves };
    });
    this.plot.draw(entrants);
    const percent = ({ share }) => (Number.isNaN(share) ? UNKNOWN : `${(100 * share).toFixed(1)}%`);
    const columns = source === "matches"
      ? [["Score", percent], ["W–D–L", ({ sums }) => [sums.wins, sums.draws, sums.losses].map(countText).join("–")]]
      : [["Solved", percent], ["Positions", ({ sums }) => countText(sums.searches)]];
    if (source === "positions" && !entrants.some(({ sums }) => sums.judged)) columns.shift();
    columns.unshift(["Entrant", ({ name }) => name]);
    columns.push(["Nodes/move", ({ nodes }) => countText(nodes)], ["Time/move", ({ ns }) => timeText(ns)]);
    const rank = ({ share }) => (Number.isNaN(share) ? -1 : share);
    byId("standings").replaceChildren(
      el("thead", {}, el("tr", {}, columns.map(([title]) => el("th", { scope: "col" }, title)))),
      el("tbody", {}, entrants.sort((a, b) => rank(b) - rank(a)).map((entrant) =>
        el("tr", {}, columns.map(([, text]) => el("td", {}, text(entrant)))))),
    );
  }

  /** Games end faster than anyone can watch them, so each plays to its end and those between are skipped. */
  playNewest() {
    if (!this.resting || this.newest === this.shown || (this.shown && !byId("follow").checked)) return;
    Object.assign(this, { shown: this.newest, resting: false });
    byId("no-game").hidden = true;
    byId("match").hidden = false;
    this.screen.load(this.shown, new Map(this.state.entrants.map(({ name, limit }) => [name, limit])));
    this.screen.play();
  }
}

new LivePage().listen();
