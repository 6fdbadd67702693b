"""One entrant against itself: its schedule, its size in moves, its openings and its report."""

import shutil
from collections import Counter

import chess
import pytest

import harness
from engine import Searcher
from harness import InputError
from harness.books.position import fen_key
from harness.cli import main
from harness.report.analysis.study import study_of
from harness.report.contents import page_of
from harness.web.live import LiveRun
from tests.boards import NAMED
from tests.harness.report.runs import items_of
from tests.runs import contents, mock, rows, write_config

KEEPER = {"depth": 2, "table": "on", "history": "on", "keep": "game", "table_mb": 1}
ONE_COLOUR = """
class Loyal:
    colour = None

    def play(self, board, limit):
        assert self.colour in (None, board.turn)
        self.colour = board.turn
        return min(board.legal_moves, key=str)
"""


def play(folder, entrants=({"depth": 1},), positions=None, workers=1, extend=False, **matches):
    config = {"entrants": list(entrants), "matches": {"max_plies": 20, **matches}}
    config |= {"positions": positions} if positions else {}
    return harness.run(config, folder, workers=workers, quiet=True, report=False, extend=extend)


def book(folder, *fens):
    (folder / "book.epd").write_text("\n".join(fens))
    return str(folder / "book.epd")


def test_one_entrant_plays_each_opening_once_as_two_separate_players(tmp_path, inline):
    run = play(tmp_path, [KEEPER], games=7)
    assert run.games["opening_fen"].nunique() == run.games["pair_id"].nunique() == 7
    assert set(run.games["white"]) == set(run.games["black"]) == set(run.entrant_names)
    board, sides = chess.Board(run.games["opening_fen"][0]), {color: Searcher(**KEEPER) for color in chess.COLORS}
    for move in run.moves[run.moves["game_id"] == 1].itertuples():
        found = sides[board.turn].search(board)
        assert (found.move.uci(), found.nodes) == (move.move, move.nodes)
        board.push(found.move)


def test_outside_players_play_themselves_too(tmp_path):
    (tmp_path / "loyal.py").write_text(ONE_COLOUR)
    entrants = [{"python": f"{tmp_path / 'loyal.py'}:Loyal"}, {"uci": mock("good"), "depth": 1}]
    games = play(tmp_path / "run", entrants, pairing="self_play", games=2, max_plies=4).games
    assert games["white"].tolist() == games["black"].tolist() == games["white"][:2].tolist() * 2
    assert set(games["termination"]) == {"max_plies"} and games["opening_fen"].is_unique


def test_a_run_by_moves_ends_with_the_game_that_reaches_them_however_it_was_played(tmp_path):
    sample = {"from": "matches", "sample": 5}
    whole = play(tmp_path / "whole", moves=500, max_plies=45, workers=2)
    assert whole.games["plies"][:-1].sum() < 500 <= len(whole.moves)
    assert whole.games["game_id"].tolist() == list(range(1, len(whole.games) + 1))
    first = play(tmp_path / "grown", moves=200, max_plies=45, positions=sample)
    with pytest.raises(InputError, match="moves from 200 to 500"):
        play(first.folder, moves=500, max_plies=45, positions=sample)
    grown = contents(play(first.folder, moves=500, max_plies=45, positions=sample, extend=True).folder)
    assert all(grown[name] == contents(whole.folder)[name] for name in ("games.csv", "moves.csv"))
    (rebuilt := tmp_path / "rebuilt").mkdir()
    shutil.copy(first.folder / "manifest.json", rebuilt)
    assert contents(play(rebuilt, moves=500, max_plies=45, positions=sample).folder) == grown
    state = LiveRun(whole.folder).state(None)
    assert state["complete"] and state["games"] == {"done": len(whole.games), "planned": len(whole.games)}


def test_lost_games_are_played_again_on_their_own_openings(tmp_path, inline):
    before = contents(play(tmp_path, games=12, openings={"random_plies": 1}).folder)
    for name in ("games.csv", "moves.csv"):
        lines = (tmp_path / name).read_text().splitlines(keepends=True)
        (tmp_path / name).write_text(
            "".join(own for own in lines if own.split(",")[0] not in ("3", "11", "12")), newline=""
        )
    assert contents(play(tmp_path, games=12, openings={"random_plies": 1}).folder) == before


def test_an_extension_adds_games_and_entrants_on_new_openings(tmp_path, inline):
    play(tmp_path, pairing="self_play", games=3)
    games = play(tmp_path, [{"depth": [1, 2]}], pairing="self_play", games=4, extend=True).games
    assert Counter(games["white"]) == {"alphabeta-d1": 4, "alphabeta-d2": 4} and games["opening_fen"].is_unique


def test_every_position_after_one_ply_comes_once(tmp_path, inline):
    games, board = play(tmp_path, games=20, max_plies=1, openings={"random_plies": 1}).games, chess.Board()
    assert set(map(fen_key, games["opening_fen"])) == {fen_key(after(board, move).fen()) for move in board.legal_moves}


def after(board, move):
    board = board.copy()
    board.push(move)
    return board


@pytest.mark.parametrize(("entrants", "different"), [([{"depth": 1}], 12), ([{"depth": [1, 2]}], 6)])
def test_random_plies_follow_a_book_s_opening(tmp_path, inline, entrants, different):
    starts = [chess.Board(NAMED[name]) for name in ("italian", "kiwipete")]
    openings = {"file": book(tmp_path, *(own.fen() for own in starts)), "random_plies": 2}
    fens = set(play(tmp_path / "run", entrants, games=12, max_plies=2, openings=openings).games["opening_fen"])
    for start in starts:
        once = [after(start, move) for move in start.legal_moves]
        assert len(fens & {after(own, move).fen() for own in once for move in own.legal_moves}) == different // 2


def test_a_used_up_line_gives_way_to_others_and_a_run_ends_rather_than_repeat_an_opening(tmp_path, inline, capsys):
    fens = "7k/8/8/8/8/8/7r/K7 w - - 0 1", "7k/8/8/8/8/8/P7/K7 w - - 0 1"
    openings = {"file": book(tmp_path, *fens), "random_plies": 1}
    expected = {after(board, move).fen() for board in map(chess.Board, fens) for move in board.legal_moves}
    for _ in range(2):
        assert set(play(tmp_path / "run", games=9, openings=openings).games["opening_fen"]) == expected
        assert f"ran out at {len(expected)} of 9 games" in capsys.readouterr().err


def test_a_run_by_moves_says_why_it_takes_no_new_entrant(tmp_path, inline):
    assert play(tmp_path, pairing="self_play", moves=30).config["matches"]["games"] is None
    with pytest.raises(InputError, match="a run by moves takes no new entrant"):
        play(tmp_path, [{"depth": [1, 2]}], pairing="self_play", moves=60, extend=True)


@pytest.mark.parametrize(
    ("entrants", "matches", "message"),
    [
        ([{"depth": 1}], {"openings": "start", "games": 2}, "than the 1 that these give; under openings, add or raise"),
        ([{"depth": 1}], {"openings": {"random_plies": 2}, "moves": 10**6}, "than the 400 that"),
        ([{"depth": 1}], {"games": 5, "moves": 100}, "games or moves, not both"),
        ([{"depth": 1}], {"pairing": "round_robin"}, "needs two entrants; add one, or write self_play"),
        ([{"depth": [1, 2]}], {"moves": 100}, "add 'pairing: self_play'"),
        ([{"depth": [1, 2]}], {"pairing": "self_play", "sprt": {}}, "never meet"),
    ],
)
def test_what_cannot_be_played_is_refused(tmp_path, entrants, matches, message):
    with pytest.raises(InputError, match=message):
        play(tmp_path / "run", entrants, **matches)


@pytest.mark.parametrize(
    ("entrants", "alike"),
    [
        ([{"name": "a", "depth": 2}, {"name": "b", "depth": 2}], True),
        ([{"depth": 2, "killer": ["off", "on"]}], True),
        ([{"depth": 2, "killer": ["off", "on"], "history": "on"}], False),
        ([{"name": name, "algorithm": "mcts", "nodes": 9} for name in "ab"], False),
        ([{"name": name, "time_ms": 9} for name in "ab"], False),
    ],
)
def test_two_that_will_play_alike_are_pointed_to_self_play(tmp_path, capsys, entrants, alike):
    assert main(["check", str(write_config(tmp_path, {"entrants": entrants, "matches": {}}))]) == 0
    assert ("keep one entrant, which then plays itself" in capsys.readouterr().err) == alike


def test_the_report_counts_results_by_colour_and_rates_nobody(tmp_path, inline):
    run = play(tmp_path, [{"depth": 2}], moves=900, max_plies=150)
    page, games = page_of(study_of(run)), rows(tmp_path, "games.csv")
    scores, tables = Counter(game["white_score"] for game in games), page.tables()
    opening, method = (" ".join(items_of(page, topic)) for topic in ("finding", "method"))
    assert (
        f"{len(games)} games and {len(run.moves):,} moves. White won {scores['1']}, Black won {scores['0']}" in opening
    )
    assert "against itself" in method and "swapped" not in method and "Elo" not in method and not page.warnings
    assert not {"results", "pairings", "crosstable"} & tables.keys()
    assert tables["summary"].data["games"].tolist() == [len(games)]
    assert tables["per_game"].data["total_nodes"].tolist() == [
        int(game[f"{color}_nodes"]) for game in games for color in ("white", "black")
    ]


@pytest.mark.parametrize("options", [{}, {"preset": "modern"}])
def test_a_soft_limit_is_the_first_whole_iteration_that_reaches_it(options):
    board = chess.Board(NAMED["italian"])
    whole = [Searcher(depth=depth, deepening="on", **options).search(board) for depth in range(1, 5)]
    for nodes, expected in ((1, 0), (whole[1].nodes, 1), (whole[1].nodes + 1, 2), (whole[3].nodes - 1, 3)):
        assert Searcher(nodes=nodes, node_limit="soft", **options).search(board)[:11] == whole[expected][:11]
