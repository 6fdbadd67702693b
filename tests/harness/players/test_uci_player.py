"""The dialogue with an engine that is late, loud, wrong or dying."""

import chess
import pytest

from engine.time_manager import Clock
from harness.players.protocol import Forfeit
from tests.harness.players.players import player_of, scripted
from tests.runs import mock


def ask(*steps):
    with player_of(scripted(*steps, depth=1)) as player:
        return player.play(chess.Board()), player.notes


@pytest.mark.parametrize(
    ("pv", "kept", "noted"),
    [("e2e4 e7e5", "e2e4 e7e5", False), ("e2e4 e7e5 e4e5 g8f6", "e2e4 e7e5", True), ("d2d4 d7d5", "", False)],
)
def test_the_pv_is_legal_and_starts_with_the_move(pv, kept, noted):
    reply, notes = ask(f"info depth 3 seldepth 4 score cp 9 pv {pv}", "bestmove e2e4 ponder e7e5")
    assert (" ".join(map(str, reply.pv)), bool(notes)) == (kept, noted)
    assert (reply.score, reply.depth, reply.seldepth) == (9, 3, 4)


def test_a_score_without_its_unit_is_in_centipawns():
    assert ask("info depth 3 score -35 nodes 9", "bestmove e2e4")[0].score == -35


def test_counts_that_cannot_be_are_empty_with_a_note():
    reply, notes = ask(f"info depth -3 seldepth 1e3 score mate 99999 nodes {2**64 - 1}", "bestmove e2e4")
    assert (reply.depth, reply.seldepth, reply.nodes, len(notes)) == (None, None, None, 3)
    assert 29_000 <= reply.score < 30_000


def test_a_padded_bestmove_is_timed_and_what_follows_it_is_not_the_next_move_s():
    with player_of(scripted("sleep 0.02", " \tbestmove  MOVE ", "info nodes 5", "bestmove h2h4", depth=1)) as player:
        replies = [player.play(chess.Board()) for _ in range(2)]
    assert [(reply.move.uci(), reply.nodes, reply.time_ns >= 2e7) for reply in replies] == [("a2a3", None, True)] * 2


def test_a_dying_engine_s_last_lines_are_in_the_detail():
    with pytest.raises(Forfeit) as lost:
        ask(*(f"info string line {n}" for n in range(50)), "info string no net", "stderr Aborted", "exit 7")
    assert lost.value.termination == "crash"
    assert lost.value.detail.startswith("the engine exited with code 7")
    assert lost.value.detail.endswith("line 49 | no net | Aborted")


@pytest.mark.parametrize("stalling", ["sleep 600", "flood info depth 1"])
def test_an_engine_is_cut_off_at_its_flag_and_starts_again(stalling):
    with player_of(scripted(stalling, tc=1, margin_ms=7, timeout_s=600)) as player:
        with pytest.raises(Forfeit, match="20 ms on its clock and a margin of 7 ms") as lost:
            player.play(chess.Board(), Clock(20))
        player.new_game(0)
    assert lost.value.termination == "time_forfeit"


def test_timeout_s_does_not_cut_short_what_the_clock_allows():
    with player_of(scripted("sleep 0.2", "bestmove MOVE", tc=600, timeout_s=0.01)) as player:
        reply = player.play(chess.Board(), Clock(600_000))
        assert reply.time_ns == player.spent_ns >= 2e8


def test_options_a_new_game_and_the_position_are_settled_before_go(tmp_path):
    with player_of({"uci": mock("good", tmp_path / "log"), "tc": 1, "options": {"Search max depth": 3}}) as player:
        board = chess.Board()
        board.push_uci("e2e4")
        player.play(board, Clock(60_000))
    assert (tmp_path / "log").read_text().splitlines()[1:] == [
        *("uci", "setoption name Search max depth value 3", "isready", "ucinewgame", "isready"),
        *("position startpos moves e2e4", "isready", "go wtime 60000 btime 60000 winc 0 binc 0"),
    ]
