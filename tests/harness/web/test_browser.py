"""The replay and the live page in a browser."""

import re
import shutil

import chess
import chess.pgn
import pytest

import harness
from harness import web
from harness.report import write_report
from harness.store.owner import owning
from harness.web.live_app import Broadcast, live_app
from harness.web.server import serving
from tests.boards import CASTLINGS
from tests.harness.running.test_chess960 import castled, games_in  # noqa: F401
from tests.harness.web.pages import PHONE, expect, fits_a_phone, shown_board, swipe
from tests.harness.web.test_runs import CONFIG, FORMULA_NAME, ODD_NAME


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return harness.run(CONFIG, tmp_path_factory.mktemp("browser") / "run", workers=1, quiet=True, report=False)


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


def test_the_replay_castles_in_chess960(page, castled):  # noqa: F811
    write_report(harness.load(castled))
    page.goto((castled / "report" / "index.html").as_uri())
    games = [game for game in games_in(castled) if game.headers["White"] == "mock"]
    assert len(games) == len(CASTLINGS)
    for game in games:
        page.locator(f"#game-{game.headers['Round']}").click()
        for node in list(game.mainline())[:2]:
            page.keyboard.press("ArrowRight")
            assert "O-O" in node.san() and shown_board(page) == node.board().board_fen()
            assert page.locator(".square.last").count() == 2
        expect(page.locator(".captured [data-piece]")).to_have_count(0)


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


def test_the_replay_on_a_phone_and_by_its_keys(page, run):
    write_report(run)
    page.set_viewport_size(PHONE)
    page.goto((run.folder / "report" / "index.html").as_uri())
    viewer = page.locator("#replay-viewer")
    viewer.locator("#entrant").select_option(FORMULA_NAME)
    expect(viewer.locator(".outcome")).to_contain_text(f"{FORMULA_NAME} · alphabeta, depth 2")
    viewer.locator("#entrant").press("ArrowRight")
    expect(viewer.locator("#entrant")).to_have_value(FORMULA_NAME)
    swipe(page, viewer.locator("[data-chart=nodes] svg"), -80)
    expect(viewer.locator(".sides")).to_contain_text("Up to ply 1")
    viewer.locator("#entrant").select_option(ODD_NAME)
    viewer.locator("#result").select_option("won")
    expect(viewer.locator("#count")).to_have_text("0 of 12 games")
    expect(viewer.locator(".board")).to_be_hidden()

    table, first = page.locator("#summary .scroll"), page.locator("#summary td").first
    left = first.bounding_box()["x"]
    assert table.evaluate("table => (table.scrollLeft = 300, table.scrollLeft)") > 100
    assert first.bounding_box()["x"] == left


def test_the_replay_speaks_the_report_s_language(page, run):
    write_report(run, language="id")
    page.goto((run.folder / "report" / "index.html").as_uri())
    totals = page.locator("#replay-viewer tr", has_text="Total simpul").locator("td")
    expect(totals).to_have_text([f"{run.games[f'{side}_nodes'][0]:,}".replace(",", ".") for side in ("white", "black")])
    assert fits_a_phone(page)


def test_an_axis_makes_room_for_its_labels(page, run):
    with serving(live_app(Broadcast(run.folder)), 0, False) as url:
        page.set_viewport_size(PHONE)
        page.goto(url)
        expect(page.locator("#plot g title")).to_have_count(3)
        edge = page.locator("#plot > svg").evaluate(
            """canvas => {
                drawAxes(canvas, {ticks: [[1, "100 ribu"]], place: () => 1}, [0, 1], []);
                return canvas.querySelector("text").getBBox().x;
            }"""
        )
        assert edge >= 0
        page.close()


def test_the_live_page_follows_a_stop_a_resumption_and_another_run_in_its_folder(page, run, tmp_path):
    folder, lines = tmp_path / "run", (run.folder / "games.csv").read_bytes().splitlines(keepends=True)
    shutil.copytree(run.folder, folder, ignore=shutil.ignore_patterns("report"))
    (folder / "games.csv").write_bytes(b"".join(lines[:2]))
    status = page.locator("#status")
    with serving(live_app(Broadcast(folder)), 0, False) as url:
        page.goto(url)
        expect(status).to_have_text("Stopped")
        with owning(folder):
            expect(status).to_have_text("Running")
            page.get_by_label("Next move").click()
            (folder / "games.csv").write_bytes(b"".join(lines[:4]))
            expect(page.locator("#shown")).to_have_text("Game 1")
            page.get_by_role("button", name="Show the newest").click()
            expect(page.locator(".outcome")).to_contain_text("Game 3")
        expect(status).to_have_text("Stopped")

        shutil.rmtree(folder)
        other = {"name": "other", "entrants": [{"depth": [1, 2]}], "matches": {"games": 2, "max_plies": 4}}
        harness.run(other, folder, workers=1, quiet=True)
        expect(page.locator("h1")).to_have_text("other")
        expect(status).to_have_text("Finished")
        expect(page.locator("#standings td:first-child")).to_have_count(2)
        expect(page.locator(".outcome")).to_contain_text("Game 2 · 4 plies")
        with page.expect_popup() as opened:
            page.get_by_role("link", name="Report").click()
        expect(opened.value.locator("#replay-viewer .board")).to_be_visible()
        with opened.value.expect_download() as download:
            opened.value.get_by_role("link", name="Word").click()
        assert download.value.path().read_bytes() == (folder / "report" / "report.docx").read_bytes()
        page.close()
