"""The games that the play page keeps, and their PGN."""

import io

import chess
import chess.pgn
import pytest

from harness.web.lab_runs import Lab
from harness.web.offer import Offer
from tests.harness.web.apps import app_on

HUMAN, MINIMAX = (
    {"human": human, "algorithm": "minimax", "depth": 2, "label": "Minimax", "limit": "depth 2"}
    for human in (True, False)
)
SEATS, SWAPPED = {"white": HUMAN, "black": MINIMAX}, {"white": MINIMAX, "black": HUMAN}


@pytest.fixture
def client(tmp_path):
    return app_on("play", lab=Lab(tmp_path, Offer(tmp_path))).test_client()


def sheet(moves, **more):
    board = chess.Board()
    plies = [{"move": board.push_san(san).uci(), "shown": [san, ""], "used": 0} for san in moves.split()]
    start = {"started": "2020-05-06T07:08:09", "fen": chess.STARTING_FEN, "check": False, "control": "60+0"}
    return start | {"plies": plies, "seats": SEATS, "used": {"white": 0, "black": 0}} | more


def listed(client):
    return {game["name"]: game.get("last") for game in client.post("/api/shelf", json=sheet("")).json["games"]}


def test_no_save_takes_a_move_from_a_game_or_replaces_a_damaged_file(client, tmp_path):
    (damaged := tmp_path / "played-games" / "2020-05-06 07.08.09.json").parent.mkdir()
    damaged.write_text("{")
    for moves in ("e4", "e4 e5 Nf3", "e4 e5", "e4 c5", "e4 c5 c3 d5", "e4"):
        assert client.post("/api/shelf", json=sheet(moves)).json["fault"] is None
    assert listed(client) == {damaged.stem: None, f"{damaged.stem} (2)": "2. Nf3", f"{damaged.stem} (3)": "2… d5"}
    assert damaged.read_text() == "{"
    for name, cause in ((damaged.stem, "is damaged"), (f"../played-games/{damaged.stem} (2)", "no longer in")):
        assert cause in client.get("/api/shelf", query_string={"name": name}).json["error"]


def test_the_pgn_has_the_movers_scores_and_says_where_the_players_changed(client):
    played = sheet("f3 e5 g4", flag=SWAPPED, seats=SWAPPED)
    played["plies"][0]["seats"] = SEATS
    played["plies"][1]["shown"] += [2, "-M2", 1234, 412_000]
    game = chess.pgn.read_game(io.StringIO(client.post("/api/pgn", json=played).json["pgn"]))
    tags = [game.headers[key] for key in ("Date", "White", "Black", "Result")]
    assert tags == ["2020.05.06", "Human / Minimax, depth 2", "Minimax, depth 2 / Human", "1-0"]
    changed = "From here on, White: Minimax, depth 2; Black: Human"
    assert [node.comments for node in game.mainline()] == [[], ["+M2/2 1234 nodes 0.412 ms"], [changed]]
