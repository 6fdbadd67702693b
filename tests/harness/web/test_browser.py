"""The three pages in headless Chromium. Any console error fails the test that caused it."""

import re
import shutil
import threading

import chess
import chess.pgn
import pytest

import harness
from engine import Searcher
from harness import web
from harness.report import write_report
from harness.web import searches
from harness.web.play_app import play_app
from harness.web.server import serving
from tests.harness.web.test_runs import CONFIG, FORMULA_NAME, ODD_NAME

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect
expect.set_options(timeout=30_000)

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
PHONE = {"width": 375, "height": 740}
PROMOTION = "1r5k/P7/8/8/8/8/6P1/K7 w - - 0 1"


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS, chromium_sandbox=False)


@pytest.fixture
def errors():
    found = []
    yield found
    assert found == []


@pytest.fixture
def page(browser, errors):
    context = browser.new_context(viewport={"width": 1366, "height": 768}, has_touch=True, reduced_motion="reduce")
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    own = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(own) or errors.append(request.url))
    yield page
    context.close()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return harness.run(CONFIG, tmp_path_factory.mktemp("browser") / "run", workers=1, quiet=True, report=False)


@pytest.fixture
def leaving():
    return threading.Event()


@pytest.fixture
def play(page, leaving):
    Searcher()  # Compiles here, where no wait can time out.
    with serving(play_app(leaving), 0, False) as url:
        page.goto(url)
        expect(page.locator("#status")).to_have_text("White to move")
        yield page
        page.close()


def square(page, name):
    return page.locator(f"[data-square={name}]")


def shown_board(page):
    board = chess.BaseBoard.empty()
    pieces = page.locator(".square > [data-piece]")
    for name, piece in pieces.evaluate_all("all => all.map(e => [e.parentNode.dataset.square, e.dataset.piece])"):
        board.set_piece_at(chess.parse_square(name), chess.Piece.from_symbol(piece))
    return board.board_fen()


def move(page, uci, how="click"):
    expect(square(page, uci[:2])).to_have_class(re.compile("movable"))
    if how == "drag":
        square(page, uci[:2]).drag_to(square(page, uci[2:]))
    else:
        for name in (uci[:2], uci[2:]):
            getattr(square(page, name), how)()


def new_game(page, fen):
    page.get_by_label("Start from a FEN").fill(fen)
    page.click("#new")


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_report_replays_a_game(page, run):
    write_report(run)
    page.goto((run.folder / "report" / "index.html").as_uri())
    viewer = page.locator("#replay-viewer")
    rows = viewer.locator("#games [role=option]")
    expect(rows).to_have_count(12)
    viewer.locator("#entrant").select_option(ODD_NAME)
    expect(rows).to_have_count(8)
    viewer.locator("#result").select_option("lost")
    games = run.games
    lost = games[
        games["white"].eq(ODD_NAME) & games["white_score"].eq(0)
        | games["black"].eq(ODD_NAME) & games["white_score"].eq(1)
    ]
    expect(rows.locator(".number")).to_have_text([str(game_id) for game_id in lost["game_id"]])

    rows.last.click()
    game = lost.iloc[-1]
    moves = run.moves[run.moves["game_id"] == game["game_id"]].reset_index()
    expect(viewer.locator(".player b")).to_have_text([game["black"], game["white"]])
    for fen in moves["fen"]:
        assert shown_board(page) == fen.split()[0]
        page.keyboard.press("ArrowRight")
    left = sum(letter.isalpha() for letter in shown_board(page))
    expect(viewer.locator(".captured [data-piece]")).to_have_count(
        len(chess.Board(game["opening_fen"]).piece_map()) - left
    )
    totals = viewer.locator("tr", has_text="Total nodes").locator("td")
    expect(totals).to_have_text([f"{game['white_nodes']:,}", f"{game['black_nodes']:,}"])

    viewer.locator(".moves button").nth(4).click()
    assert shown_board(page) == moves["fen"][5].split()[0]
    expect(viewer.locator("[data-chart=nodes]")).to_contain_text(f"{moves['san'][4]}: {moves['nodes'][4]:,} nodes")
    viewer.locator("[data-chart=score] svg").click(position={"x": 5, "y": 50})
    assert shown_board(page) == game["opening_fen"].split()[0]
    assert fits_a_phone(page)


def test_the_replay_shows_each_clock_as_it_stood_and_a_fallen_flag(page, tmp_path, inline, monkeypatch):
    monkeypatch.setattr("harness.players.builtin.BuiltinPlayer.spent_ns", 25_500 * 10**6)
    entrants = [{"name": "timed", "depth": 1, "tc": "60+0.25"}, {"name": "free", "depth": 1}]
    run = harness.run({"entrants": entrants, "matches": {"games": 2, "openings": "start"}}, tmp_path, quiet=True)
    page.goto((run.folder / "report" / "index.html").as_uri())
    viewer = page.locator("#replay-viewer")
    viewer.locator("#games [role=option]").nth(run.games["white"].tolist().index("timed")).click()
    for shown in ("1:00.000", "0:34.750", "0:34.750", "0:09.500", "0:00.000"):
        expect(viewer.get_by_role("timer")).to_have_text([shown])
        viewer.get_by_label("Next move").click()
    expect(viewer.locator(".outcome")).to_contain_text("Black wins by time forfeit")


def test_the_live_page_grows_with_the_run_and_outlasts_its_server(page, run, tmp_path, capsys):
    for name in ("manifest.json", "moves.csv"):
        shutil.copy(run.folder / name, tmp_path)
    lines = (run.folder / "games.csv").read_bytes().splitlines(keepends=True)
    with web.watching(tmp_path, 0, False):
        page.goto(re.search(r"http://\S+", capsys.readouterr().err)[0])
        expect(page.locator("h1")).to_have_text(CONFIG["name"])
        expect(page.locator("#status")).to_have_text("Running")
        expect(page.locator("#games")).to_contain_text("0 of 12")
        (tmp_path / "games.csv").write_bytes(b"".join(lines[:2]) + lines[2][:20])
        expect(page.locator("#games")).to_contain_text("1 of 12")
        expect(page.locator(".moves [aria-current=true]")).to_be_visible()
        (tmp_path / "games.csv").write_bytes(b"".join(lines))
        shutil.copy(run.folder / "positions.csv", tmp_path)
    expect(page.locator("#status")).to_have_text("Finished")
    expect(page.locator("#games")).to_contain_text("12 of 12")
    assert set(page.locator("#standings td:first-child").all_inner_texts()) == {ODD_NAME, FORMULA_NAME, "alphabeta-d3"}
    expect(page.locator("#plot g title")).to_have_count(3)
    page.select_option("#source", "positions")
    mean = run.positions.query("entrant == 'alphabeta-d3'")["nodes"].mean()
    expect(page.locator("#standings")).to_contain_text(f"{mean:,.0f}")
    assert fits_a_phone(page)


def test_mcts_plays_at_a_number_of_nodes(play):
    board = chess.Board()
    board.push_uci("e2e4")
    reply = Searcher(algorithm="mcts", exploration=0.15, nodes=1000).search(board)
    play.select_option("[name=black-algorithm]", label="MCTS")
    expect(play.locator("#black-limit")).to_have_text("Nodes")
    play.select_option("[name=black-depth]", label="1,000")
    square(play, "e2").click()
    square(play, "e4").click()
    expect(play.locator(".moves button")).to_have_text(["e4", board.san(reply.move)])
    expect(play.locator("#figures")).to_contain_text("1,000")
    play.select_option("[name=black-algorithm]", label="Minimax")
    expect(play.locator("[name=black-depth] option:checked")).to_have_text("3")


def test_a_person_plays_the_computer_compares_and_takes_back(play):
    board = chess.Board()
    square(play, "e2").click()
    assert play.locator(".target").evaluate_all("all => all.map(e => e.dataset.square)") == ["e4", "e3"]
    square(play, "e4").click()
    board.push_uci("e2e4")
    reply = Searcher(depth=4, killer="weighted").search(board)
    expect(play.locator(".moves button")).to_have_text(["e4", board.san(reply.move)])
    expect(play.locator("#figures")).to_contain_text(f"{reply.nodes:,}")
    play.click("#compare")
    for name, options in (("minimax", {"algorithm": "minimax"}), ("alphabeta", {}), ("killer", {"killer": "on"})):
        nodes = Searcher(depth=4, **options).search(board).nodes
        expect(play.locator(f"[data-algorithm={name}]")).to_contain_text(f"{nodes:,}")
    board.push(reply.move)

    play.click("#undo")
    assert shown_board(play) == chess.STARTING_BOARD_FEN
    play.keyboard.press("ArrowRight")
    assert shown_board(play) == board.board_fen()
    play.reload()
    assert shown_board(play) == board.board_fen()
    with play.expect_download() as download:
        play.click("#pgn")
    with download.value.path().open(encoding="utf-8") as file:
        game = chess.pgn.read_game(file)
    assert game.end().board() == board
    assert game.end().comments[0].startswith(f"{reply.score / 100:+.2f}/4 {reply.nodes} nodes")
    assert fits_a_phone(play)


def test_two_people_promote_by_drag_touch_and_keyboard(play):
    play.check("[name=black][value=human]")
    new_game(play, PROMOTION)
    move(play, "a7b8", "drag")
    play.get_by_role("button", name="Knight", exact=True).click()
    expect(play.locator(".moves button")).to_have_text(["axb8=N"])
    expect(play.locator("[data-color=white] .captured [data-piece=r]")).to_have_count(1)

    play.click("#undo")
    assert shown_board(play) == PROMOTION.split()[0]
    move(play, "a7a8", "tap")
    play.get_by_role("button", name="Rook", exact=True).tap()
    expect(play.locator(".moves button")).to_have_text(["a8=R"])
    expect(play.locator("#redo")).to_be_disabled()

    play.click("#undo")
    expect(square(play, "a7")).to_have_class(re.compile("movable"))
    square(play, "a7").focus()
    for key in ("Enter", "ArrowUp", "ArrowRight", "Enter", "Escape", "ArrowLeft", "ArrowDown"):
        play.keyboard.press(key)
    expect(play.get_by_role("dialog")).to_have_count(0)
    for key in ("Enter", "ArrowUp", "ArrowRight", "Enter", "Enter"):
        play.keyboard.press(key)
    expect(play.locator(".moves button")).to_have_text(["axb8=Q+"])
    expect(play.locator("#status")).to_have_text("Black to move: check")


def test_computers_play_to_the_end_and_a_bad_fen_is_explained(play, errors):
    play.click("#swap")
    expect(play.locator(".square").first).to_have_attribute("data-square", "h1")
    play.check("[name=black][value=computer]")
    new_game(play, "k7/8/2K5/8/8/8/8/7R w - - 0 1")
    expect(play.locator("#status")).to_have_text("1–0 · White wins by checkmate")
    new_game(play, "<b>8/8</b>")
    expect(play.locator("#fen-error")).to_contain_text("<b>8/8</b>")
    expect(play.locator(".moves button")).to_have_count(3)
    assert "400" in errors.pop()


def test_long_searches_are_cancelled_on_the_server_too(play, monkeypatch):
    started, ended, search = threading.Semaphore(0), threading.Semaphore(0), searches.search

    def endless(board, name, depth, comparing, cancelled):
        started.release()
        found = search(board, "minimax", 8, True, cancelled)
        ended.release()
        return found

    monkeypatch.setattr(searches, "COMPARISON_LIMIT_S", 600)
    monkeypatch.setattr(searches, "search", endless)
    play.click("#compare")
    assert started.acquire(timeout=30)
    play.get_by_role("button", name="Cancel comparison").click()
    assert ended.acquire(timeout=30)
    expect(play.locator("[data-algorithm=minimax]")).to_contain_text("cancelled")

    move(play, "e2e4")
    assert started.acquire(timeout=30)
    play.get_by_role("button", name="Cancel", exact=True).click()
    assert ended.acquire(timeout=30)
    expect(play.locator("#status")).to_have_text("Paused: Black to move")
    monkeypatch.undo()
    play.get_by_role("button", name="Continue").click()
    expect(play.locator(".moves button")).to_have_count(2)


def test_a_flag_falls_a_new_game_resets_the_clocks_and_quit_ends_the_program(play, leaving):
    play.clock.install()
    play.reload()
    play.check("[name=black][value=human]")
    play.select_option("[name=control]", "60+0")
    play.click("#new")
    expect(play.get_by_role("timer")).to_have_text(["1:00", "1:00"])
    move(play, "e2e4")
    expect(play.locator("#status")).to_have_text("Black to move")
    play.clock.fast_forward(61_000)
    expect(play.locator("#status")).to_have_text("1–0 · White wins by time forfeit")
    play.click("#new")
    expect(play.get_by_role("timer")).to_have_text(["1:00", "1:00"])
    play.click("#quit")
    expect(play.locator("body")).to_contain_text("has quit")
    assert leaving.is_set()
