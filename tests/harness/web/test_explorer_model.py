"""Seeded random use of the explorer, reloads and Back included, against a model of what it must show."""

import functools
import itertools
import random
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlencode, urlsplit

import chess
import pytest

import harness
from harness.traces.settings import EXAMPLE_FEN
from harness.web.server import serving
from tests.harness.web.apps import app_on
from tests.harness.web.pages import PHONE, expect, fits_a_phone, shown_board

BASES = {"Alpha-beta": {}, "Weighted killers": {"killer": "weighted"}, "Minimax": {"algorithm": "minimax"}}
CHOICES = {
    "fen": [chess.STARTING_FEN, EXAMPLE_FEN],
    "base": list(BASES),
    "base2": ["", *BASES, *BASES],
    "words": ["depth=1", "depth=2", "nodes=300", "depth=2 killer=recent", "depth=2 nodes=30"],
    "own2": ["", "depth=1", "nodes=40", "quiescence=on"],
}
FROM_PLAY = {"fen": chess.STARTING_FEN, "moves": "e2e4 e7e5", "base": "Alpha-beta", "words": "depth=2"}


@functools.cache
def traced(fen, moves, *options):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_uci(move)
    return board, harness.trace(board, **dict(options))


@dataclass
class Entry:
    """One in the browser's history. `nodes` count from 1, and the root is 0."""

    form: dict
    nodes: list = field(default_factory=lambda: [0, 0])
    side: int = 0

    def options(self):
        def read(key):
            return dict(word.split("=") for word in self.form[key].split())

        shared, own = read("words"), read("own2")
        second = {key: shared[key] for key in shared.keys() - {"depth", "nodes"}}
        second = (second if own.keys() & {"depth", "nodes"} else shared) | own
        sides = [(self.form["base"], shared), (self.form["base2"], second)]
        return [{"algorithm": "alphabeta"} | BASES[base] | words for base, words in sides if base]

    def trees(self):
        """None at all, if a search is refused."""
        if any(own["algorithm"] == "minimax" and "killer" in own for own in self.options()):
            return []
        return [traced(self.form["fen"], self.form["moves"], *sorted(own.items())) for own in self.options()]


class User:
    """It does each thing both to the page and to the model."""

    def __init__(self, page, rng):
        self.page, self.rng, self.at = page, rng, 0
        self.history = [Entry({"base2": "", "own2": ""} | FROM_PLAY)]

    @property
    def entry(self):
        return self.history[self.at]

    def edit(self):
        form = dict(self.entry.form)
        for key in sorted(self.rng.sample(list(CHOICES), 2)):
            if key == "own2" and not form["base2"]:
                continue
            form[key] = self.rng.choice(CHOICES[key])
            (self.page.select_option if "base" in key else self.page.fill)(f"[name={key}]", form[key])
            form["moves"] *= key != "fen"
        return form

    def search(self):
        form = self.edit()
        self.page.click("#go")
        if form != self.entry.form:
            form["own2"] *= bool(form["base2"])
            self.at += 1
            self.history[self.at :] = [Entry(form)]

    def reload(self):
        self.edit()
        self.page.reload()

    def travel(self):
        if ways := [way for way in (-1, 1) if 0 <= self.at + way < len(self.history)]:
            self.edit()
            self.at += (way := self.rng.choice(ways))
            (self.page.go_back if way < 0 else self.page.go_forward)()

    def step(self):
        if sizes := [len(rows) for _, rows in self.entry.trees()]:
            now, last = self.entry.nodes[self.entry.side], sizes[self.entry.side]
            moves = {"first": 0, "back": max(now - 1, 0), "forward": min(now + 1, last), "last": last}
            button = self.rng.choice([key for key, node in moves.items() if node != now])
            self.page.click(f"#{button}")
            self.entry.nodes[: len(sizes)] = [min(moves[button], size) for size in sizes]

    def choose(self):
        if trees := self.entry.trees():
            side = self.entry.side = self.rng.randrange(len(trees))
            rows = self.page.locator(".tree").nth(side).get_by_role("treeitem")
            at = self.rng.choice(rows.evaluate_all("all => all.map(row => row.dataset.at)"))
            self.page.locator(".tree").nth(side).locator(f"[data-at='{at}'] b").dispatch_event("click")
            self.entry.nodes[side] = int(at) + 1

    def differ(self):
        if len(trees := [rows for _, rows in self.entry.trees()]) == 2:
            self.page.click("#differ")
            steps = itertools.zip_longest(*(zip(rows["ply"], rows["move"], strict=True) for rows in trees))
            node = next((node for node, (a, b) in enumerate(steps, 1) if a != b), None)
            expect(self.page.locator("#difference")).to_contain_text(f"for {node - 1:,} node" if node else "same")
            self.entry.side = 1
            if node:
                self.entry.nodes = [min(node, len(rows)) for rows in trees]

    def check(self):
        page, entry, trees = self.page, self.entry, self.entry.trees()
        wanted = entry.form | {"node": entry.nodes[0], "node2": entry.nodes[1], "side": 2 * entry.side}
        wanted = {key: [str(value)] for key, value in wanted.items() if value}
        page.wait_for_url(lambda url: parse_qs(re.sub("&mode=.*", "", urlsplit(url).query)) == wanted)
        if not trees:
            expect(page.locator("#notice")).to_contain_text("killer means nothing for minimax")
            expect(page.locator("#notice")).to_be_in_viewport()
        else:
            self.check_trees(trees)
        assert page.locator(".tree").count() == len(trees) and page.is_visible("#notice") != bool(trees)
        assert page.evaluate("Object.fromEntries(new FormData(ask))").items() >= entry.form.items()

    def check_trees(self, trees):
        page, entry = self.page, self.entry
        counts = [re.compile(f"^{len(rows):,} nodes") for _, rows in trees]
        expect(page.locator(".tree header p")).to_have_text(counts)
        (board, rows), node, line = trees[entry.side], entry.nodes[entry.side], []
        while node:
            line.insert(0, rows["san"][node - 1])
            node = rows["parent_id"][node - 1]
        heading = f"Node {entry.nodes[entry.side]:,}: {' '.join(line)}" if line else "The root"
        expect(page.locator("#facts h2:visible")).to_have_text(heading)
        board = board.copy()
        for san in line:
            board.push_san(san)
        assert shown_board(page) == board.board_fen() and not page.is_visible("#edited")
        for tree, options, node in zip(page.locator(".tree").all(), entry.options(), entry.nodes, strict=False):
            words = [page.inner_text("#settings b"), *tree.locator(".settings b").all_inner_texts()]
            shown = dict(word.split("=") for word in " ".join(words).split() if not word.endswith("=off"))
            assert shown == options | {"evaluation": "standard"} | ({"deepening": "on"} if "nodes" in options else {})
            expect(tree.locator("[aria-selected=true]")).to_have_attribute("data-at", str(node - 1))


@pytest.mark.parametrize(("seed", "on_phone"), [(3, False), (2, True)])
def test_the_page_always_shows_what_the_model_does(page, errors, seed, on_phone):
    harness.trace(chess.Board(), depth=1)  # It compiles here, where no wait can time out.
    user = User(page, random.Random(seed))
    actions = [user.search, user.search, user.reload, user.travel, user.step, user.choose, user.differ] * 3
    user.rng.shuffle(actions)
    if on_phone:
        page.set_viewport_size(PHONE)
    with serving(app_on(f"explorer?{urlencode(FROM_PLAY)}"), 0, False) as url:
        page.goto(url)
        for action in actions:
            user.check()
            assert not on_phone or fits_a_phone(page)
            action()
        user.check()
        page.close()
    errors[:] = [error for error in errors if "status of 400" not in error]
