"""A UCI engine that plays its first legal move, or fails in a chosen way: `mock_engine.py BEHAVIOUR [LOG]`.

Its option `Script` replaces the answer to `go`, with steps parted by `|`. A step is a line to print, in which `MOVE` is
that move, or else `sleep SECONDS`, `stderr TEXT`, `exit CODE` or `flood LINE`.
"""

import os
import sys
import time
from pathlib import Path

import chess

behaviour, log = sys.argv[1], Path(sys.argv[2]) if len(sys.argv) > 2 else None
board, searches, script, chess960 = chess.Board(), 0, "", False


def note(text):
    if log:
        with log.open("a") as file:
            file.write(text + "\n")


def perform(step):
    verb, _, rest = step.partition(" ")
    if verb == "sleep":
        time.sleep(float(rest))
    elif verb == "stderr":
        print(rest, file=sys.stderr, flush=True)
    elif verb == "exit":
        sys.exit(int(rest))
    elif verb == "flood":
        while True:
            print(rest)
    else:
        print(step, end="\r\n", flush=True)


note(f"started {os.getpid()}")
if behaviour == "dead":
    print("libnet.so: no such file", file=sys.stderr)
    sys.exit(3)
if behaviour == "slow":
    time.sleep(1.5)
for line in sys.stdin:
    note(line.strip())
    words = line.split() or [""]
    if words[0] == "uci":
        print("id name", os.environ.get("MOCK_NAME", "Mock 1.0"))
        print("option name Script type string default <empty>")
        print("option name Search max depth type spin default 5 min 1 max 9")
        print("option name Hash type spin default 1 min 1 max 64")
        print("option name Careful type check default true")
        if behaviour == "chess960":
            print("option name UCI_Chess960 type check default false")
        print("uciok", flush=True)
    elif words[0] == "isready":
        print("readyok", flush=True)
    elif words[:3] == ["setoption", "name", "Script"]:
        script = line.strip().partition(" value ")[2]
    elif words[:3] == ["setoption", "name", "UCI_Chess960"]:
        chess960 = words[-1] == "true"
    elif words[0] == "position":
        board = chess.Board(" ".join(words[2:8]), chess960=chess960) if words[1] == "fen" else chess.Board()
        for move in words[words.index("moves") + 1 :] if "moves" in words else []:
            assert board.push_uci(move).uci() == move
    elif words[0] == "go":
        searches += 1
        move = min(move.uci() for move in board.legal_moves)
        if chess960:
            move = str(next(board.generate_castling_moves(), move))
        if script:
            for step in script.replace("MOVE", move).split("|"):
                perform(step)
            continue
        if searches == 2:
            if behaviour == "exit":
                sys.exit(1)
            while behaviour == "silent":
                time.sleep(60)
            move = {"illegal": "a1a1x", "null": "0000", "none": "(none)", "impossible": "h4a5"}.get(behaviour, move)
        if behaviour != "terse":
            print("info depth 2 score cp 17 nodes 1234")
        print("bestmove", move, flush=True)
    elif words[0] == "quit":
        break
