"""The play page in a browser."""

import re
import shutil
import threading

import chess
import chess.pgn
import pytest

from engine import Searcher
from harness.web import searches
from harness.web.lab_runs import Lab
from harness.web.offer import Offer
from harness.web.server import serving
from tests.boards import CASTLINGS
from tests.harness.web.apps import app_on
from tests.harness.web.pages import PHONE, expect, fits_a_phone, move, new_game, shown_board, square, swipe
from tests.plugins import EXAMPLES, write_plugin

PROMOTION = "1r5k/P7/8/8/8/8/6P1/K7 w - - 0 1"
CUT_MENUS = """all => all.filter(menu => {
    const fitted = menu.cloneNode(true);
    fitted.style.cssText = "position: absolute; width: max-content";
    menu.after(fitted);
    const isCut = fitted.offsetWidth > menu.offsetWidth + 1;
    fitted.remove();
    return isCut;
}).map(menu => menu.name)"""


@pytest.fixture
def leaving():
    return threading.Event()


@pytest.fixture
def start(tmp_path, leaving):
    """Each call is a new start of the program in one folder, with a new port and secret."""
    Searcher()  # Compiles here, where no wait can time out.
    offer = Offer(tmp_path)
    lab = Lab(tmp_path / "results", offer)
    return lambda: serving(app_on("play", lab=lab, offer=offer, leaving=leaving), 0, False)


@pytest.fixture
def play(page, start):
    with start() as url:
        page.goto(url)
        expect(page.locator("#status")).to_have_text("White to move")
        yield page
        page.close()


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


def test_in_chess960_the_king_castles_onto_its_rook(play):
    play.check("[name=black][value=human]")
    for fen, san in CASTLINGS.items():
        board = chess.Board(fen, chess960=True)
        new_game(play, board.shredder_fen())
        expect(play.locator(".moves button")).to_have_count(0)
        for count in (1, 2):
            move(play, board.push_san(san).uci())
            expect(play.locator(".moves button")).to_have_text([san] * count)
            assert shown_board(play) == board.board_fen()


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

    def endless(board, algorithm, depth, comparing, cancelled):
        started.release()
        found = search(board, searches.ALGORITHMS["minimax"], 8, True, cancelled)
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
    asked = []
    play.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    play.click("#quit")
    expect(play.locator("body")).to_contain_text("has quit")
    assert leaving.is_set() and "the lab has a run going, this stops it" in asked[0]


def downloaded(page):
    with page.expect_download() as download:
        page.click("#pgn")
    with download.value.path().open(encoding="utf-8") as file:
        return chess.pgn.read_game(file)


def test_the_bars_and_the_pgn_name_those_who_played_and_hold_the_whole_game(play):
    new_game(play, "'k7/8/2K5/8/8/8/8/7R w - - bm Kb6; id \"mate\";'")
    expect(square(play, "h1")).to_have_class(re.compile("movable"))
    move(play, "c6b6")
    expect(play.locator(".moves button")).to_have_text(["Kb6", "Kb8"])
    move(play, "h1h8")
    expect(play.locator("#status")).to_have_text("1–0 · White wins by checkmate")
    play.click("#swap")
    play.click("#undo")
    expect(play.locator("[data-color=white] b")).to_have_text("Human")
    game = downloaded(play)
    assert [game.headers[key] for key in ("White", "Black", "Result")] == ["Human", "Weighted killers, depth 4", "1-0"]
    expect(play.locator("#status")).to_have_text("Looking back")
    assert game.end().board().is_checkmate()


def test_games_outlast_their_tabs_and_the_program(page, start):
    tabs = page, page.context.new_page()
    with start() as url:
        page.goto(url)
        page.check("[name=black][value=human]")
        move(page, "e2e4")
        expect(page.locator("#shelf")).to_have_attribute("aria-busy", "false")
        tabs[1].goto(url)
        tabs[1].get_by_text("Earlier games (1)").click()
        tabs[1].get_by_role("button", name="Unfinished after 1. e4").click()
        expect(tabs[1].locator("#status")).to_have_text("Paused: Black to move")
        for tab, uci in zip(tabs, ("e7e5", "c7c5"), strict=True):
            move(tab, uci)
            expect(tab.locator("#shelf")).to_have_attribute("aria-busy", "false")
        tabs[1].close()
        page.goto("about:blank")
    with start() as url:
        page.goto(url)
        page.get_by_text("Earlier games (2)").click()
        for san in ("e5", "c5"):
            page.get_by_role("button", name=f"Unfinished after 1… {san} White: Human Black: Human").click()
            expect(page.locator(".moves button")).to_have_text(["e4", san])
        page.close()


def test_a_game_that_cannot_be_saved_says_so_and_is_not_left_unasked(play, tmp_path):
    (tmp_path / "results").touch()
    play.check("[name=black][value=human]")
    move(play, "e2e4")
    expect(play.locator("#unsaved")).to_contain_text("This game is not saved. Cannot write to the folder")
    play.once("dialog", lambda dialog: dialog.dismiss())
    with play.expect_event("dialog"):
        play.click("#new")
    (tmp_path / "results").unlink()
    move(play, "e7e5")
    expect(play.locator("#unsaved")).to_be_hidden()
    expect(play.locator(".moves button")).to_have_text(["e4", "e5"])


def test_a_plugin_runs_only_once_chosen_and_its_fate_is_told(play, tmp_path, errors):
    name, moves = "my c++ idea.py", play.locator(".moves button")
    idea = shutil.copy(EXAMPLES / "textbook_killers.py", tmp_path / name)
    write_plugin(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')\ndef order(node, move): return 0", "other.py")
    write_plugin(tmp_path, "def order(node, move)\n    return 0", "typo.py")
    play.reload()
    expect(play.locator("#setup")).to_contain_text("Not offered: typo.py, line 1: expected ':'")
    play.select_option("[name=black-plugin]", name)
    expect(play.locator("[data-color=black] b")).to_have_text(f"Alpha-beta + {name}")
    move(play, "e2e4")
    board = chess.Board()
    board.push_uci("e2e4")
    expect(play.locator("#figures")).to_contain_text(f"{Searcher(depth=4, killer='recent').search(board).nodes:,}")
    play.click("#compare")
    expect(play.locator("#comparison")).to_contain_text("Each search scores")
    expect(play.locator("#comparison tbody th").last).to_have_text(f"Alpha-beta + {name}")
    assert not (tmp_path / "ran").exists()

    play.set_viewport_size({"width": 320, "height": 568})
    assert play.evaluate("document.documentElement.scrollWidth") == 320
    assert play.locator("select:visible").evaluate_all(CUT_MENUS) == []
    expect(play.locator("[data-color=black] .limit")).to_have_text("depth 4")

    edited = idea.read_text() + "# More to come.\n"
    idea.unlink()
    play.reload()
    move(play, "g1f3")
    expect(play.locator("#status")).to_have_text("Paused: Black to move")
    expect(play.locator("#notice")).to_contain_text(f"{name} is gone from the folder", ignore_case=True)
    idea.write_text(edited)
    play.click("#pause")
    expect(moves).to_have_count(4)
    expect(play.locator("#notice")).to_be_hidden()
    expect(play.locator("#remark")).to_contain_text(f"{name} was edited during this game")
    assert all("400" in error for error in errors)
    errors.clear()


def test_undo_turns_the_clocks_back_and_lets_them_run(play):
    play.clock.install()
    play.reload()
    play.check("[name=black][value=human]")
    play.select_option("[name=control]", "180+2")
    play.click("#new")
    play.clock.pause_at(play.evaluate("Date.now()") / 1000 + 1)
    for uci, side, seconds in (("e2e4", "Black", 10), ("e7e5", "White", 20)):
        move(play, uci)
        expect(play.locator("#status")).to_have_text(f"{side} to move")
        play.clock.run_for(1000 * seconds)
    expect(play.get_by_role("timer")).to_have_text(["2:52", "2:42"])
    play.click("#undo")
    expect(play.locator("#status")).to_have_text("Black to move")
    play.clock.run_for(5000)
    expect(play.get_by_role("timer")).to_have_text(["2:55", "3:02"])
    play.click("#redo")
    expect(play.get_by_role("timer")).to_have_text(["2:52", "2:42"])


def test_a_flip_and_a_comparison_outlast_a_change_of_depth_and_a_stopped_search_is_marked(play, monkeypatch):
    play.click("#flip")
    play.click("#compare")
    expect(play.locator("#comparison")).to_contain_text("Each search scores")
    play.select_option("[name=black-algorithm]", label="PVS, all ordering")
    play.select_option("[name=black-depth]", "12")
    monkeypatch.setattr(searches, "MOVE_LIMIT_S", 0)
    move(play, "e2e4")
    expect(play.locator(".moves button").last).to_contain_text("(stopped)")
    expect(play.locator("#figures")).to_contain_text("of 12")
    expect(play.locator(".square").first).to_have_attribute("data-square", "h1")
    expect(play.locator("#comparison")).to_contain_text("Depth 4, in the first position")
    assert downloaded(play).end().comments[0].endswith("stopped at its time limit")


def test_on_a_phone_a_swipe_scrolls_a_tap_moves_and_the_king_castles_onto_its_rook(play):
    play.set_viewport_size(PHONE)
    hint = play.locator(".moves").evaluate("list => getComputedStyle(list, '::before').content")
    assert hint == '"Tap a piece, and then its target."'
    new_game(play, "4k3/p7/8/8/8/8/4P3/4K2R w K - 0 1")
    expect(square(play, "h1")).to_have_class(re.compile("movable"))
    swipe(play, square(play, "e2"), -88)
    square(play, "e2").tap()
    swipe(play, square(play, "e4"), -60)
    move(play, "e1h1", "tap")
    expect(play.locator(".moves button")).to_have_count(2)
    expect(play.locator(".moves button").first).to_have_text("O-O")
    play.evaluate("scrollTo(0, 0)")
    expect(play.locator("[data-color=black] .spent")).to_contain_text("nodes")
    expect(play.locator("[data-color=black] .spent")).to_be_in_viewport(ratio=1)
    for width, height in ((844, 390), (1024, 640)):
        play.set_viewport_size({"width": width, "height": height})
        expect(play.locator("#stage")).to_be_in_viewport(ratio=0.99)
