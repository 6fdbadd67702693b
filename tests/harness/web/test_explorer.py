"""The explorer in a browser, against `harness.trace`, and the ways to it."""

import chess
import pytest

import harness
from engine import Options
from harness.web.explorer import address
from harness.web.live_app import Broadcast, live_app
from harness.web.offer import Offer
from harness.web.server import serving
from tests.harness.traces.test_trace import MIDDLEGAME
from tests.harness.web.apps import NOWHERE, app_on
from tests.harness.web.pages import expect, fits_a_phone, move, shown_board

BOARD = chess.Board(MIDDLEGAME)


@pytest.fixture(scope="module", autouse=True)
def compiled():
    harness.trace(BOARD, depth=1)  # Here, where no wait can time out.


def app_of(board, *searches):
    offer = Offer(NOWHERE, searches=[Options.parse(own) for own in searches])
    return app_on(address(board, offer.searches, ""), offer=offer)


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

    with serving(app_on("play"), 0, False) as url:
        page.goto(url)
        move(page, "e2e4")
        expect(page.locator("#explore")).to_have_text("Explore this search")
        assert explored().startswith(f"{page.locator('#figures dd').first.inner_text()} nodes")
        page.goto("about:blank")
    entrants = [{"name": name, "preset": "modern", "time_ms": 2, "table_mb": 1} for name in "ab"]
    run = harness.run(
        {"entrants": entrants, "matches": {"games": 2, "max_plies": 8}}, tmp_path, workers=1, quiet=True, report=False
    )
    with serving(live_app(Broadcast(tmp_path)), 0, False) as url:
        page.goto(url)
        page.locator(".moves button").nth(6).click()
        recorded = run.moves.query("game_id == 2 and ply == 7").iloc[0]
        text = explored()
        assert (
            text.startswith(f"{recorded['nodes']:,} nodes · {recorded['cutoffs']:,} cut-offs")
            and f"plays {recorded['san']} " in text
        )
        page.close()


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"words": "plugin=configs/retreats.py"}, "cannot name a file"),
        ({"words": "evaluation.file=configs/first-fit.yml"}, "cannot name a file"),
        ({"words": "uci=stockfish"}, "unknown option"),
        ({"words": "depth=9"}, "too many to trace"),
        ({"base": "other"}, "no search named"),
    ],
)
def test_a_page_can_ask_only_for_a_built_in_search_that_fits(asked, message):
    client = app_of(BOARD, {"depth": 2}).test_client()
    reply = client.post("/api/trace", json={"fen": MIDDLEGAME, "base": "alphabeta-d2"} | asked)
    assert reply.status_code == 400 and message in reply.json["error"]
