"""Games as the pages read them (static/game.js). A move lists the squares it changes, so pages need no rules."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import chess

from engine.constants import MAX_STATIC
from engine.result import mate_in
from harness.files.paths import without_folders
from harness.languages.limits import has_limit, limit_in_words
from harness.store.entrants import options_of
from harness.store.records import GameRecord, MoveRecord, moves_hash

Record = dict[str, Any]
_legal_move = functools.cache(chess.Move.from_uci)


def game_record(game: GameRecord, moves: Sequence[MoveRecord], chess960: bool) -> Record:
    """Raises `ValueError` unless the moves make that game."""
    if sorted(searched.ply for searched in moves) != list(range(1, game.plies + 1)):
        raise ValueError("the game's moves are not all there")
    board = chess.Board(game.opening_fen, chess960=chess960)
    fen, check, plies, clocks = board.fen(shredder=chess960), board.is_check(), [], dict[str, int]()
    moves = sorted(moves, key=lambda searched: searched.ply)
    as_played = moves_hash(game.opening_fen, " ".join(searched.move for searched in moves)) == game.moves_hash
    read = _legal_move if as_played else board.parse_uci
    for searched in moves:
        score = shown_score(searched.score, board.turn)
        if searched.clock_ms is not None:
            clocks.setdefault(chess.COLOR_NAMES[board.turn], searched.clock_ms)
        edits = push_edits(board, read(searched.move))
        clock = [] if searched.clock_after_ms is None else [searched.clock_after_ms]
        plies.append([searched.san, edits, searched.depth, score, searched.nodes, searched.time_ns, *clock])
    return {
        "id": game.game_id,
        **{key: getattr(game, key) for key in ("white", "black", "termination", "opening")},
        "detail": game.detail and without_folders(game.detail),
        "score": game.white_score,
        "fen": fen,
        "check": check,
        "plies": plies,
        **({"clocks": clocks} if clocks else {}),
    }


def push_edits(board: chess.Board, move: chess.Move) -> str:
    """Make the move, and list each changed square with what is now on it, origin and target first: `e2.e4P`."""
    white, black = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
    shown = (
        _castling_squares(move) if board.chess960 and board.is_castling(move) else (move.from_square, move.to_square)
    )
    board.push(move)
    changed = (white ^ board.occupied_co[chess.WHITE]) | (black ^ board.occupied_co[chess.BLACK])
    others = (changed | 1 << move.to_square) & ~(1 << shown[0] | 1 << shown[1])
    squares = (*shown, *chess.scan_forward(others))
    return "".join(f"{chess.SQUARE_NAMES[square]}{board.piece_at(square) or '.'}" for square in squares)


def _castling_squares(move: chess.Move) -> tuple[chess.Square, chess.Square]:
    """From and to of the king, or of the rook if the king stays. The move is the king's onto its own rook."""
    king, rook = move.from_square, move.to_square
    king_to, rook_to = (king & 56 | file for file in ((6, 5) if rook > king else (2, 3)))
    return (rook, rook_to) if king == king_to else (king, king_to)


def shown_score(score: int | None, mover: chess.Color) -> int | str | None:
    """From White's side: centipawns, or a mate as `+M3`."""
    if score is None or abs(score) <= MAX_STATIC:
        return score if score is None or mover == chess.WHITE else -score
    return f"{'+' if (score > 0) == mover else '-'}M{abs(mate_in(score) or 0)}"


def entrant_limits(manifest: Mapping[str, Any]) -> dict[str, str]:
    """Each entrant's limit in words, after its algorithm if its name does not say that."""
    found = {}
    for entrant in manifest["config"]["entrants"]:
        words = [limit_in_words(entrant)] if has_limit(entrant) else []
        if entrant["kind"] == "builtin" and (algorithm := options_of(entrant).family) != entrant["family"]:
            words.insert(0, algorithm)
        found[entrant["entrant"]] = ", ".join(words)
    return found
