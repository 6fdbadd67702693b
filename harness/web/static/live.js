"use strict";
// The live page: asks for the run's state again and again, and plays the newest game.

const RETRY_MS = 2000;
const BETWEEN_GAMES_MS = 1500;
const DISCONNECTED = { word: "Disconnected", tone: "", notice: "The program behind this page has ended. This is the last state it sent." };

class LivePage {
  constructor() {
    Object.assign(this, { state: null, newest: null, shown: null, resting: true });
    this.plot = new CostPlot(byId("plot"));
    this.screen = new MatchScreen(byId("match"), {
      onTouched: () => (byId("follow").checked = false),
      onShown: () => this.offerExplorer(),
      onPlayed: async () => {
        await sleep(BETWEEN_GAMES_MS);
        this.resting = !this.screen.timer;
        this.followRun();
      },
    });
    byId("source").addEventListener("change", () => this.showResults());
    byId("follow").addEventListener("change", () => byId("follow").checked && this.playNewest());
    byId("catch-up").addEventListener("click", () => this.playNewest());
    for (const action of ["stop", "resume"]) {
      // The run's state tells what came of it, and `listen` tells if the server has gone.
      byId(action)?.addEventListener("click", () => call(action, {}).catch(() => null));
    }
  }

  /** It never gives up, as a forwarded port may come back. */
  async listen() {
    const page = Math.random().toString(36).slice(2);
    for (let reached = false; ; ) {
      const query = new URLSearchParams({ page, game: this.newest?.id ?? "" });
      if (reached && !this.state.behind) query.set("wait", "1");
      const state = await fetch(`api/state?${query}`).then((reply) => (reply.ok ? reply.json() : null), () => null);
      reached = Boolean(state);
      if (state) this.show(state);
      else if (!this.state?.ending) this.showStatus(DISCONNECTED);
      if (!state || state.ending) {
        this.showReport(false);
        await sleep(RETRY_MS);
      }
    }
  }

  show(state) {
    if (state.epoch !== this.state?.epoch) this.forgetGames();
    this.state = state;
    this.newest = state.game ?? this.newest;
    const complete = state.ending === "finished" || (state.complete && !state.behind);
    this.showStatus(state.status, state.lab);
    document.querySelector("h1").textContent = state.name;
    this.showReport(true);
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
    if (state.created && byId("source").hidden) byId("source").value = state.games.planned ? "matches" : "positions";
    this.showResults();
    // Once no more will come, there is no reason to finish showing an older game.
    if (state.status.tone !== "active") this.resting = true;
    this.followRun();
  }

  forgetGames() {
    this.screen.pause();
    Object.assign(this, { newest: null, shown: null, resting: true });
    byId("no-game").hidden = false;
    byId("match").hidden = byId("explore").hidden = true;
  }

  /** Without a server there is nothing to link to, so the page says where the report is. */
  showReport(served) {
    const report = this.state?.report;
    refill(byId("report"), served || !report ? reportLinks(report) : [`The report is ${report.path}`]);
  }

  showStatus({ word, tone, notice }, lab) {
    // Writing the same text again would make a screen reader repeat it.
    if (byId("status").textContent !== word) byId("status").textContent = word;
    byId("status").dataset.tone = tone;
    notify(notice && capitalised(notice));
    if (!byId("actions")) return;
    for (const control of byId("actions").children) control.hidden = !lab?.actions.includes(control.id);
    if (lab) byId("extend").href = extendAddress(this.state.name);
    refill(byId("remarks"), remarkLines(lab?.remarks ?? []));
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
  followRun() {
    if (this.resting && this.newest !== this.shown && (!this.shown || byId("follow").checked)) this.playNewest();
    const behind = Boolean(this.shown) && this.shown.id !== this.newest.id;
    byId("shown").textContent = behind ? `Game ${this.shown.id}` : "Newest game";
    byId("catch-up").hidden = !behind;
  }

  playNewest() {
    if (!this.newest) return;
    Object.assign(this, { shown: this.newest, resting: false });
    byId("no-game").hidden = true;
    byId("match").hidden = false;
    this.screen.load(this.shown, new Map(this.state.entrants.map(({ name, limit }) => [name, limit])));
    this.screen.play();
    this.followRun();
  }

  /** For the move in view. A timed search is made again to the same number of nodes. */
  offerExplorer() {
    const { game: { fen, plies }, cursor } = this.screen;
    const [before, ply] = [plies.slice(0, cursor - 1), plies[cursor - 1]];
    const base = ply && this.shown[ply.color];
    const trace = this.state.entrants.find(({ name }) => name === base)?.trace;
    byId("explore").hidden = !trace || !ply.nodes || Boolean(this.state.ending);
    if (byId("explore").hidden) return;
    const own = before.flatMap(({ color, nodes }, at) => (color === ply.color ? [[at, nodes]] : []));
    const search = { base, words: trace.timed ? `nodes=${ply.nodes}` : "", earlier: trace.learns && Object.fromEntries(own) };
    byId("explore").href = explorerLink({ fen, moves: before.map(({ san }) => san), ...search });
    byId("explore").textContent = `Explore the search for ${ply.label}`;
  }
}

new LivePage().listen();
