"""The play page's routes, the guards on both servers, and the commands that start them."""

import json
import re
import socket
import subprocess
import sys
import threading
import urllib.request

import chess
import pytest

from engine import Searcher
from harness import cli
from harness.web import searches
from tests.harness.web.apps import app_on
from tests.runs import ROOT

FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]


@pytest.fixture(scope="module")
def client():
    return app_on("play").test_client()


@pytest.mark.parametrize(
    ("line", "score", "termination"),
    [
        ({"moves": FOOLS_MATE}, 0, "checkmate"),
        ({"fen": "7k/5Q2/8/8/8/8/8/K7 b - - 0 1"}, 0.5, "stalemate"),
        ({"fen": "7k/8/8/8/8/8/1r6/K7 w - - 0 1", "moves": ["a1b2"]}, 0.5, "insufficient_material"),
        ({"fen": "7k/8/8/8/8/8/R7/K7 w - - 99 80", "moves": ["a2b2"]}, 0.5, "fifty_moves"),
        ({"moves": ["e2e4"], "flagged": True}, 1, "time"),
        ({"fen": "7k/8/8/8/8/8/R7/K7 w - - 0 1", "flagged": True}, 0.5, "time_without_material"),
    ],
)
def test_the_server_says_why_a_game_ended(client, line, score, termination):
    answer = client.post("/api/position", json=line).json
    assert answer["ending"] == {"score": score, "termination": termination} and answer["legal"] == {}


def test_a_repetition_draws_once_it_has_happened(client):
    fen = "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1"
    moves = ["h7h5", *["e6h6", "g7h7", "h6e6", "h7g7"] * 2]
    endings = [client.post("/api/position", json={"fen": fen, "moves": moves[:n]}).json["ending"] for n in range(10)]
    assert endings == [None] * 9 + [{"score": 0.5, "termination": "threefold_repetition"}]


def test_compared_searches_are_the_engines_and_agree_on_the_score(client):
    board, scores = chess.Board(), set()
    board.push_uci("e2e4")
    for name, algorithm in searches.ALGORITHMS.items():
        found = client.post("/api/search", json={"moves": ["e2e4"], "algorithm": name, "depth": 3}).json
        wanted = Searcher(**{"nodes": 1000} if name == "mcts" else {"depth": 3}, **algorithm.options).search(board)
        assert (found["move"], found["nodes"], found["score"]) == (wanted.move.uci(), wanted.nodes, -wanted.score)
        scores |= {found["score"]} if algorithm.compared else set()
    assert len(scores) == 1


def test_a_comparison_stops_at_its_cap(client, monkeypatch):
    monkeypatch.setattr(searches, "COMPARISON_LIMIT_S", 0.05)
    found = client.post("/api/search", json={"algorithm": "minimax", "depth": 8, "comparing": True}).json
    assert found["capped"] and found["score"] is None


def test_a_search_cut_short_by_quitting_gives_no_move():
    leaving = threading.Event()
    leaving.set()
    request = {"algorithm": "minimax", "depth": 8, "comparing": True}
    assert app_on("play", leaving=leaving).test_client().post("/api/search", json=request).status_code == 503


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("position", {"fen": "hello"}, "not a FEN"),
        ("position", {"fen": "8/8/8/8/8/8/8/K7 w - - 0 1"}, "a king is missing"),
        ("position", {"moves": ["e2e5"]}, "illegal"),
        ("position", {"moves": ["0000"]}, "null move"),
        ("position", {"moves": ["e2e4"] * 2001}, "at most 2000"),
        ("position", [], "request"),
        ("search", {"algorithm": "minimax", "depth": 7}, "from 1 to 6"),
        ("search", {"algorithm": "minimax", "depth": 9, "comparing": True}, "from 1 to 8"),
        ("search", {"algorithm": "minimax", "depth": True}, "depth"),
        ("search", {"algorithm": "oracle", "depth": 1}, "unknown algorithm"),
        ("search", {"algorithm": "minimax", "depth": 1, "moves": FOOLS_MATE}, "checkmate"),
        ("search", {"algorithm": "alphabeta+../start.py", "depth": 1}, "is gone from the folder"),
    ],
)
def test_bad_requests_are_refused_with_their_cause(client, route, body, cause):
    reply = client.post(f"/api/{route}", json=body)
    assert reply.status_code == 400 and cause in reply.json["error"]


def test_only_the_apps_own_pages_are_answered(client):
    def status(**headers):
        return client.post("/api/position", json={}, headers=headers).status_code

    assert status(Origin="http://localhost") == 200
    assert status(Host="example.test") == 400
    assert [status(Origin=origin) for origin in ("http://example.test", "http://localhost:1", "null")] == [403] * 3
    assert client.get("/api/ready", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert client.get("/explorer", headers=link).status_code == 200
    assert client.post("/api/quit", data="{}", content_type="text/plain").status_code == 415
    assert client.post("/api/position", json={"fen": "x" * 300_000}).status_code == 413
    assert "default-src 'self'" in client.get("/play").headers["Content-Security-Policy"]


def test_no_file_is_served_but_the_pages_own(client):
    assert client.get("/static/board.js").mimetype == "text/javascript"
    paths = ("/static/server.py", "/static/../server.py", "/static/..%2fserver.py", "/templates/play.html")
    assert {client.get(path).status_code for path in paths} == {404}


def test_a_busy_port_and_a_folder_that_is_no_run_are_bad_input(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli.main(["play", "--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "cannot use port" in capsys.readouterr().err
    assert cli.main(["watch", str(tmp_path), "--no-browser"]) == 2
    assert "not a run's folder" in capsys.readouterr().err


def test_play_prints_its_address_and_ends_on_quit():
    Searcher()
    command = [sys.executable, "-m", "harness", "play", "--no-browser"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/\S+", process.stdout.readline())[0]
            request = urllib.request.Request(f"{url}api/quit", b"{}", {"Content-Type": "application/json"})
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
                assert json.load(reply) == {"quit": True}
            assert process.wait(60) == 0
        finally:
            process.kill()
