"""The explorer in a browser, against `harness.trace`, and the ways to it."""

import contextlib
import itertools
from pathlib import Path
from urllib.parse import parse_qsl

import chess
import pytest

import harness
from engine import Options, Searcher
from engine.evaluations.spec import EVALUATION_KEYS
from engine.options import OPTIONS
from harness.cli import main
from harness.traces.settings import read_words
from harness.web.explorer_question import Question, opening
from harness.web.lab_runs import Lab
from harness.web.live_app import Broadcast, live_app
from harness.web.offer import Offer
from harness.web.server import serving
from tests.harness.traces.test_trace import MIDDLEGAME
from tests.harness.web.apps import NOWHERE, app_on
from tests.harness.web.pages import expect, fits_a_phone, move, shown_board
from tests.runs import ROOT

BOARD = chess.Board(MIDDLEGAME)


@pytest.fixture(scope="module", autouse=True)
def compiled():
    harness.trace(BOARD, depth=1)  # Here, where no wait can time out.


def app_of(board, *searches):
    return app_on(opening(board, [], [[f"{key}={value}" for key, value in own.items()] for own in searches], "")[0])


def test_two_searches_are_opened_stepped_through_and_compared(page):
    searches = [{"depth": 3, "killer": own} for own in ("off", "on")]
    plain, killers = (harness.trace(BOARD, **own) for own in searches)
    with serving(app_of(BOARD, *searches), 0, False) as url:
        page.goto(url)
        left, facts = page.locator(".tree").first, page.locator("#facts")
        expect(left).to_contain_text(f"{len(plain):,} nodes")
        left.locator("[data-at='0'] .twist").click()
        expect(left.locator("[data-at='1']")).to_contain_text(plain["san"][1])
        page.keyboard.press("ArrowLeft")
        expect(left.locator("[data-at='1']")).to_have_count(0)

        for key in ".,..":
            page.keyboard.press(key)
        expect(facts.locator("h2")).to_have_text(f"Node 3: {' '.join(plain['san'][:3])}")
        board = BOARD.copy()
        for uci in plain["move"][:3]:
            board.push_uci(uci)
        assert shown_board(page) == board.board_fen()
        expect(facts).to_contain_text(f"{-plain['score'][2]} for Black".replace("-", "−"))

        at = next(at for at, (a, b) in enumerate(zip(plain["move"], killers["move"], strict=False)) if a != b)
        page.click("#differ")
        expect(page.locator("#difference")).to_contain_text(f"They agree for {at:,} nodes")
        expect(facts).to_contain_text("It is a killer")
        page.locator(".tree").last.locator(f"[data-at='{killers['parent_id'][at] - 1}'] b").click()
        expect(facts).to_contain_text(f"Killer store{killers['san'][at]} (weight ")
        assert fits_a_phone(page)
        page.close()


def test_a_tree_of_200_000_nodes_keeps_only_the_rows_in_view(page):
    with serving(app_of(chess.Board(), {"algorithm": "minimax", "depth": 4}), 0, False) as url:
        page.goto(url)
        page.get_by_role("button", name="Open all").click()
        page.click("#last")
        expect(page.locator("#facts h2")).to_contain_text("Node 206,603: ")
        expect(page.locator("[data-at='206602']")).to_be_in_viewport()
        assert page.get_by_role("treeitem").count() < 60
        page.close()


def test_it_shows_the_very_search_of_a_move_in_play_and_in_a_run(page, tmp_path):
    def explored():
        with page.expect_popup() as opened:
            page.click("#explore")
        text = opened.value.locator(".tree header p").inner_text()
        opened.value.close()
        return text

    with serving(app_on("play", lab=Lab(tmp_path / "results", Offer(NOWHERE))), 0, False) as url:
        page.goto(url)
        move(page, "e2e4")
        expect(page.locator("#explore")).to_have_text("Explore this search")
        assert explored().startswith(f"{page.locator('#figures dd').first.inner_text()} nodes")
        page.goto("about:blank")
    entrants = [{"name": name, "preset": "modern", "time_ms": 2, "table_mb": 1} for name in "ab"]
    run = harness.run(
        {"entrants": entrants, "matches": {"games": 2, "max_plies": 8}},
        tmp_path / "run",
        workers=1,
        quiet=True,
        report=False,
    )
    with serving(live_app(Broadcast(tmp_path / "run")), 0, False) as url:
        page.goto(url)
        page.locator(".moves button").nth(6).click()
        recorded = run.moves.query("game_id == 2 and ply == 7").iloc[0]
        text = explored()
        assert (
            text.startswith(f"{recorded['nodes']:,} nodes · {recorded['cutoffs']:,} cut-offs")
            and f"plays {recorded['san']} " in text
        )
        page.close()


def test_the_saved_figure_is_the_commands(page, tmp_path):
    flags = ["--set", "depth=4", "--set", "killer=off,weighted", "--language", "id"]
    assert main(["tree", *flags, "--out", str(tmp_path / "command.svg")]) == 0
    with serving(app_on("explorer?words=depth=4&base2=Weighted killers"), 0, False) as url:
        page.goto(url)
        page.select_option("#language", label="Indonesian")
        with page.expect_download() as saved:
            page.click("#save")
        assert saved.value.suggested_filename == "tree.svg"
        assert saved.value.path().read_bytes() == (tmp_path / "command.svg").read_bytes()
        page.close()


def ask(client, **question):
    return client.post("/api/trace", json=question).json


def test_the_first_searchs_limit_is_written_out_and_holds_for_both():
    searches = [Options.parse({"depth": 2}), Options.parse({"nodes": 50, "killer": "on"})]
    client = app_on("explorer", offer=Offer(NOWHERE, searches=searches)).test_client()
    asked = {"base": "alphabeta-d2", "base2": "alphabeta+killer-n50"}
    question = client.post("/api/question", json=asked).json["question"]
    assert [question[key] for key in ("base", "base2", "words")] == ["alphabeta", "alphabeta+killer", "depth=2"]
    assert [own["name"] for own in ask(client, **question)["trees"]] == ["alphabeta-d2", "alphabeta+killer+id-d2"]


def test_the_folders_plug_ins_are_offered_and_an_edit_is_noticed(tmp_path):
    source = (ROOT / "configs" / "retreats.py").read_text()
    (tmp_path / "mine.py").write_text(source)
    (tmp_path / "broken.py").write_text("def order(node, move)\n")
    client = app_on("explorer", offer=Offer(tmp_path)).test_client()
    question = {
        "fen": MIDDLEGAME,
        "words": "depth: 4, captures = on",
        "base2": "Alpha-beta + mine.py",
        "own2": "params.after = 1",
    }
    offered, answer = client.post("/api/question", json=question).json, ask(client, **question)
    assert "Neural" in offered["menu"] and offered["faults"][0].startswith("broken.py, line 1")
    expected = Searcher(depth=4, captures="on", plugin=str(tmp_path / "mine.py"), params={"after": 1}).search(BOARD)
    assert answer["trees"][0]["nodes"] != answer["trees"][1]["nodes"] == expected.nodes
    assert answer["trees"][1]["settings"] == "plugin=mine.py params.after=1 params.plies=1"
    node = {"question": question, "plugins": answer["plugins"], "side": 1, "index": 0}
    assert client.post("/api/node", json=node).status_code == 200
    (tmp_path / "mine.py").write_text(source.replace('"plies": 1', '"plies": 2'))
    assert "has been edited" in client.post("/api/node", json=node).json["error"]


def test_the_command_names_the_files_and_the_page_gets_the_other_words():
    shared = [f"evaluation.network={ROOT / 'engine' / 'neural.npz'}", "preset=modern", "depth=2"]
    sides = [["plugin=off"], [f"plugin={ROOT / 'configs' / 'retreats.py'}"]]
    first, offered = opening(BOARD, shared, sides, "")
    bases = Offer(NOWHERE, searches=offered).traceable()
    question = Question(**dict(parse_qsl(first.partition("?")[2]))).completed(bases)
    assert question.words == "preset=modern depth=2"
    assert question.searches(bases) == [Options.parse(read_words([*shared, *own])) for own in sides]


@pytest.mark.parametrize("base", ["", "Alpha-beta", "Neural"])
def test_a_cleared_limit_is_the_one_that_the_page_opens_with(base):
    assert Question(base=base).completed(Offer(NOWHERE).traceable()).words == "depth=3"


def test_no_typed_word_opens_a_file(tmp_path, monkeypatch):
    files = [tmp_path / name for name in ("idea.py", "weights.yaml", "net.npz")]
    for file in files:
        file.touch()
    opened, real = [], Path.open
    monkeypatch.setattr(Path, "open", lambda path, *more, **rest: opened.append(path) or real(path, *more, **rest))
    inner = [*EVALUATION_KEYS, "File", "base.file", "base.network", "ending.file", "file.file"]
    keys = [*OPTIONS, "Plugin", "plugin.file", "params.file", "uci", *(f"evaluation.{key}" for key in inner)]
    bases = {"Alpha-beta": Options.parse({})}
    for key, file, field, sign in itertools.product(keys, files, ("words", "own", "own2"), ("=", " : ")):
        with pytest.raises(ValueError):
            Question(base2="Alpha-beta", **{field: f"{key}{sign}{file}"}).completed(bases).searches(bases)
    assert opened == []
    for words in ("plugin", "evaluation.file", "evaluation.network"):  # As a command's, they do.
        with contextlib.suppress(ValueError):
            Options.parse(read_words([f"{words}={files[0]}"]))
    assert opened == [files[0]] * 3


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"words": "evaluation.network=engine/neural.npz"}, "cannot name a file"),
        ({"words": "depth=9"}, "too many to trace"),
        ({"words": "nodes=100,000"}, "without commas"),
        ({"words": "killer=on", "base2": "Minimax"}, "the second search: killer means nothing for minimax"),
        ({"moves": "e4"}, "after the moves: the move e4 is not legal"),
        ({"earlier": "[1"}, "address is damaged"),
        ({"base": "configs/retreats.py"}, "no search named"),
    ],
)
def test_a_bad_question_is_explained(asked, message):
    assert message in ask(app_on("explorer").test_client(), fen=MIDDLEGAME, **asked)["error"]


def test_a_page_that_hangs_up_ends_a_plug_ins_endless_loop(tmp_path):
    (tmp_path / "stuck.py").write_text("def order(node, move):\n    while node.ply >= 0:\n        pass\n    return 0\n")
    client = app_on("explorer", offer=Offer(tmp_path)).test_client()
    gone = {"waitress.client_disconnected": lambda: True}
    reply = client.post("/api/trace", json={"base": "Alpha-beta + stuck.py"}, environ_base=gone)
    assert "does not seem to end" in reply.json["error"]
