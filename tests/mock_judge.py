"""A UCI engine whose scores a test can work out: `mock_judge.py FOLDER`.

It logs each search to FOLDER/searches, and dies on a position that FOLDER/fatal lists. FOLDER/script may give a
position's score as UCI spells it. Without a new game its scores drift, as those of an engine with a table do.
"""

import json
import sys
import zlib
from pathlib import Path

import chess


def choice(board):
    return max(move.uci() for move in board.legal_moves)


def value(board):
    """For the side to move. Some are beyond the cap."""
    return zlib.crc32(board.fen().encode()) % 2601 - 1300


def main(folder):
    board, searches = chess.Board(), 0
    script = json.loads((folder / "script").read_text()) if (folder / "script").exists() else {}
    for line in sys.stdin:
        command, *words = line.split()
        if command == "uci":
            print("id name Mock Judge 1\noption name Hash type spin default 1 min 1 max 64")
            print("option name Careful type check default true\nuciok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "ucinewgame":
            searches = 0
        elif command == "position":
            board = chess.Board(" ".join(words[1:7])) if words[0] == "fen" else chess.Board()
            for move in words[words.index("moves") + 1 :] if "moves" in words else []:
                board.push_uci(move)
        elif command == "go":
            if (folder / "fatal").exists() and board.fen() in (folder / "fatal").read_text():
                return
            with (folder / "searches").open("a") as log:
                log.write(f"{board.fen()};{' '.join(words)}\n")
            score = script.get(board.fen(), f"cp {value(board) + 7 * searches}")
            searches += 1
            print(f"info depth {words[1]} nodes 99 {score and 'score ' + score} pv {choice(board)}")
            print("bestmove", choice(board), flush=True)
        elif command == "quit":
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]))
