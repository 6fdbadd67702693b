"""Random actions on the play page, against a model of docs/reference/play.md."""

import copy
import random
import time

import chess
import chess.pgn
import pytest

from engine import Searcher
from harness.web.lab_runs import Lab
from harness.web.offer import Offer
from harness.web.server import serving
from tests.harness.web.apps import app_on
from tests.harness.web.pages import expect, new_game

FEN = "b3k3/8/8/8/8/8/8/B3K3 w - - 92 1"
"""Every game from here is drawn within eight plies."""
SIDES = ("white", "black")
ENGINES = {"Alpha-beta": {}, "Weighted killers": {"killer": "weighted"}, "Minimax": {"algorithm": "minimax"}}
OWN_TIME = """
    let now = 0;
    performance.now = () => now;
    window.pass = (ms) => (now += ms);
    Date.now = () => 1e12 + 1000 * (localStorage.seconds = Number(localStorage.seconds ?? 0) + 1);
    const later = setTimeout;
    window.setTimeout = (work, ms) => later(work, ms < 1000 ? 0 : ms);
"""
"""The clocks move only by `pass`, each game starts in a second of its own, and the computer answers at once."""
SHOWN = """() => {
    const all = (query, read = (own) => own.textContent) => [...document.querySelectorAll(query)].map(read);
    const sides = (query) => COLORS.map((side) => all(query(side)).join(", "));
    const menu = (name) => byId("setup").elements[name];
    const text = (entry, line) => entry.children[line].textContent;
    return {
        busy: all("[aria-busy=true]").length,
        pieces: Object.fromEntries(all(".square [data-piece]", (e) => [e.parentNode.dataset.square, e.dataset.piece])),
        movable: all(".movable").length > 0,
        moves: all(".moves button"),
        status: byId("status").textContent.split(" · ")[0],
        bars: sides((side) => `[data-color=${side}] .who .clip:not(:empty)`),
        menus: COLORS.map((side) => [menu(side).value, menu(`${side}-algorithm`).selectedOptions[0].text]),
        clocks: sides((side) => `[data-color=${side}] .clock`),
        running: all(".clock.running", (e) => e.parentNode.dataset.color),
        earlier: all("#shelved button", (e) => [text(e, 0).split(" after ")[1], text(e, 1), text(e, 2)]),
        complaints: all("#notice:not([hidden]), #unsaved:not([hidden])"),
    };
}"""


class Game:
    """`made` has each move, with both names and both clocks after it. Sides are 0 and 1, and times are seconds."""

    def __init__(self, number, seats):
        self.number, self.seats, self.made, self.flag, self.clocks = number, seats, [], None, [0, 0]

    def names(self):
        return ["Human" if kind == "human" else f"{engine}, depth 4" for kind, engine in self.seats]

    def board(self, length):
        board = chess.Board(FEN)
        for move, _, _ in self.made[:length]:
            board.push(move)
        return board

    def result(self):
        board = self.board(None)
        if self.flag:
            return "0–1" if board.turn else "1–0"
        return "½–½" if board.is_insufficient_material() or board.halfmove_clock >= 100 else None

    def story(self):
        return [self.number, *(own[:2] for own in self.made), *[self.flag] * bool(self.flag)]

    def credits(self):
        last = self.flag or (self.made[-1][1] if self.made else self.names())
        movers = [[names[side] for _, names, _ in self.made[side::2]] for side in (0, 1)]
        whole = [[*own, last[side]] if self.result() or not own else own for side, own in enumerate(movers)]
        return [" / ".join(dict.fromkeys(own)) for own in whole]

    def entry(self):
        count = len(self.made)
        last = f"{(count + 1) // 2}{'.' if count % 2 else '…'} {self.board(-1).san(self.made[-1][0])}"
        return [last, *map("{}: {}".format, ("White", "Black"), self.credits())]


class Model:
    def __init__(self):
        self.kept, self.games = [], 0
        self.new([["human", "Alpha-beta"], ["computer", "Weighted killers"]])

    def new(self, seats):
        self.games += 1
        self.open(Game(self.games, seats), held=False)

    def open(self, game, held):
        self.game, self.at, self.held = copy.deepcopy(game), len(game.made), held
        self.mode = "paused" if held else "playing"

    def is_human(self, at):
        return self.game.seats[at % 2][0] == "human"

    def at_end(self):
        return self.at == len(self.game.made)

    def result(self):
        return self.at_end() and self.game.result()

    def clocks(self):
        return self.game.clocks if self.at_end() else self.taken_back

    def bars(self):
        if self.result():
            return self.game.flag or self.game.made[-1][1]
        return self.game.made[max(self.at - 1, 0)][1] if self.mode == "looking" else self.game.names()

    def may_move(self):
        return not self.result() and self.is_human(self.at) and self.bars()[self.at % 2] == "Human"

    def is_ticking(self):
        return self.mode == "playing" and self.at > 0 and not self.result()

    def cut(self):
        self.game.clocks, self.game.flag = list(self.clocks()), None
        del self.game.made[self.at :]

    def play(self, move):
        self.cut()
        self.game.made.append((move, self.game.names(), list(self.game.clocks)))
        self.at, self.mode, self.held = self.at + 1, "playing", False

    def wait(self, seconds):
        if self.is_ticking():
            self.clocks()[self.at % 2] += seconds
            if self.clocks()[self.at % 2] >= 60:
                self.cut()
                self.game.flag = self.game.names()

    def go_on(self):
        needs_asking = not self.is_human(self.at) and not (self.at_end() and self.is_human(self.at + 1))
        self.mode = "paused" if self.held or needs_asking else "playing"

    def seek(self, at, looking):
        if at != self.at and 0 <= at <= len(self.game.made):
            self.at, self.taken_back = at, list(self.game.made[at - 1][2]) if at else [0, 0]
            self.go_on()
            self.mode = "looking" if looking and not self.at_end() else self.mode

    def step(self, by):
        twice = (
            self.is_human(self.at) and not self.is_human(self.at + by) and 0 <= self.at + 2 * by <= len(self.game.made)
        )
        self.seek(self.at + by * (1 + twice), self.mode == "looking" or self.held or self.result())

    def seat(self, seats):
        before, self.game.seats = self.game.seats, seats
        if [kind for kind, _ in before] != [kind for kind, _ in seats] and self.mode != "looking":
            self.go_on()

    def settle(self):
        """The computers move, and the game is kept, unless it is only a part of one that is kept already."""
        while self.mode == "playing" and not self.result() and not self.is_human(self.at):
            options = ENGINES[self.game.seats[self.at % 2][1]]
            self.play(Searcher(depth=4, **options).search(self.game.board(self.at)).move)
        story = self.game.story()
        self.kept = [own for own in self.kept if own.story() != story[: len(own.story())]]
        if self.game.made and not any(own.story()[: len(story)] == story for own in self.kept):
            self.kept.append(copy.deepcopy(self.game))

    def earlier(self):
        return [own for own in self.kept if own.story() != self.game.story()]

    def shown(self):
        board, side = self.game.board(self.at), SIDES[self.at % 2]
        status = {"looking": "Looking back", "paused": f"Paused: {side.title()} to move"}.get(self.mode)
        left = [max(60 - used, 0) for used in self.clocks()]
        return {
            "busy": 0,
            "pieces": {chess.square_name(at): piece.symbol() for at, piece in board.piece_map().items()},
            "movable": self.may_move(),
            "moves": [self.game.board(at).san(own[0]) for at, own in enumerate(self.game.made)],
            "status": self.result() or status or f"{side.title()} to move{': check' * board.is_check()}",
            "bars": self.bars(),
            "menus": self.game.seats,
            "clocks": [f"{own // 60}:{own % 60:02}" + ".0" * (own < 10) for own in left],
            "running": [side] * self.is_ticking(),
            "earlier": sorted(own.entry() for own in self.earlier()),
            "complaints": [],
        }


def shown(page):
    found = page.evaluate(SHOWN)
    return found | {"earlier": sorted(found["earlier"])}


def click(page, query, index=0):
    """Far quicker than a mouse, which the other tests use."""
    page.evaluate("([query, index]) => document.querySelectorAll(query)[index].click()", [query, index])


def act(page, model, draw):
    """Does one thing to both, and says what."""
    seats, made, side = copy.deepcopy(model.game.seats), model.game.made, draw.randrange(2)
    unique = [own for own in model.earlier() if [other.entry() for other in model.earlier()].count(own.entry()) == 1]
    weights = {"move": 6 * model.may_move(), "swap": 2, "kind": 1, "engine": seats[side][0] == "computer", "wait": 3}
    weights |= {"undo": 2, "redo": 1, "look": 2 * bool(made), "new": 1, "reopen": bool(unique), "pgn": 1}
    weights |= {"continue": 2 * (model.mode != "playing" and not model.result()), "reload": 1, "back": 0.7}
    match action := draw.choices(list(weights), list(weights.values()))[0]:
        case "move":
            model.play(move := draw.choice(list(model.game.board(model.at).legal_moves)))
            for name in (move.uci()[:2], move.uci()[2:]):
                page.locator(f"[data-square={name}]").dispatch_event("keydown", {"key": "Enter"})
        case "swap":
            model.seat(seats[::-1])
            click(page, "#swap")
        case "kind":
            seats[side][0] = "human" if seats[side][0] == "computer" else "computer"
            model.seat(seats)
            click(page, f"[name={SIDES[side]}][value={seats[side][0]}]")
        case "engine":
            seats[side][1] = draw.choice(list(ENGINES))
            model.seat(seats)
            page.select_option(f"[name={SIDES[side]}-algorithm]", label=seats[side][1])
        case "wait":
            model.wait(seconds := draw.choice([7, 7, 61]))
            page.evaluate(f"pass({1000 * seconds})")
        case "undo" | "redo":
            model.step(-1 if action == "undo" else 1)
            click(page, f"#{action}")
        case "look":
            model.seek((at := draw.randrange(len(made))) + 1, looking=True)
            click(page, ".moves button", at)
        case "continue":
            model.mode, model.held = "playing", False
            click(page, "#pause")
        case "new":
            model.new(seats)
            page.evaluate("fen => byId('setup').elements.fen.value = fen", FEN)
            with page.expect_response("**/api/shelf"):
                click(page, "#new")
        case "reopen":
            model.open(game := draw.choice(unique), held=True)
            click(page, "#shelved button", page.evaluate(SHOWN)["earlier"].index(game.entry()))
        case "pgn":
            with page.expect_download() as download:
                click(page, "#pgn")
            with download.value.path().open(encoding="utf-8") as file:
                game = chess.pgn.read_game(file)
            assert [game.headers["White"], game.headers["Black"]] == model.game.credits()
            assert list(game.mainline_moves()) == [own[0] for own in made]
        case "reload":
            page.reload()
        case "back":
            page.goto(page.url.replace("/play", "/lab"))
            page.go_back()
    model.settle()
    return action


@pytest.mark.parametrize("seed", [0, 36])  # Between them: reloads while looking back, and Undo and a flag after a swap.
def test_the_page_follows_the_model(page, tmp_path, seed):
    Searcher()
    model, draw, done = Model(), random.Random(seed), []
    page.add_init_script(OWN_TIME)
    with serving(app_on("play", lab=Lab(tmp_path, Offer(tmp_path))), 0, False) as url:
        page.goto(url)
        page.select_option("[name=control]", "60+0")
        new_game(page, FEN)
        expect(page.get_by_role("timer")).to_have_text(["1:00", "1:00"])
        for _ in range(40):
            wanted, deadline = model.shown(), time.monotonic() + 30
            while (found := shown(page)) != wanted and time.monotonic() < deadline:
                page.wait_for_timeout(10)
            assert found == wanted, done
            done.append(act(page, model, draw))
        page.close()
