"""What to write in place of a name that a node lacks. Most such names come from python-chess's `Board`."""

import chess

from engine import values
from engine.plugins.api import MEMBERS

_PAWN_MOVE = "node.piece_type_at(move.from_square) == chess.PAWN"
_CASTLING = (
    "node.piece_type_at(move.from_square) == chess.KING "
    "and (abs(move.to_square - move.from_square) == 2 or node.color_at(move.to_square) == node.turn)"
)
_MOVES = "a plug-in cannot list moves; `node.move_count(node.turn)` is the number of legal moves"
_BY_NAMES = {
    "board": "node is the board itself, as in `node.piece_at(square)`",
    "is_check was_into_check": "write `node.in_check`, without brackets, for whether the side to move is in check",
    "is_checkmate": "the search scores checkmate itself, so an evaluation needs no such test. "
    "The test is `node.in_check and node.move_count(node.turn) == 0`",
    "is_stalemate": "write `not node.in_check and node.move_count(node.turn) == 0`",
    "is_game_over outcome result": "the search scores checkmate itself, so an evaluation needs no such test. "
    "Checkmate or stalemate is `node.move_count(node.turn) == 0`",
    "is_insufficient_material has_insufficient_material": "count the men with `popcount(node.occupied)`, "
    "and find their kinds with node.pieces(piece_type, color)",
    "is_repetition is_fivefold_repetition is_fifty_moves is_seventyfive_moves can_claim_draw can_claim_fifty_moves "
    "can_claim_threefold_repetition halfmove_clock": "a plug-in does not see the game's history, so remove this; "
    "with `draws: tree` the search scores repetitions and the fifty-move rule itself",
    "fullmove_number": "a plug-in does not see the number of the move; node.phase falls from 24 to 0 as pieces go",
    "move_stack peek": "a plug-in sees only the last move of the search, as node.last_move",
    "legal_moves generate_legal_moves": f"{_MOVES}, and node.move_count(not node.turn) is the opponent's",
    "pseudo_legal_moves generate_pseudo_legal_moves generate_legal_captures generate_pseudo_legal_captures": (
        f"{_MOVES}, and node.attacks(square) is the bitboard that one man attacks"
    ),
    "is_legal is_pseudo_legal is_into_check is_valid": "every position and move that a plug-in is given is legal",
    "push pop push_san push_uci copy mirror apply_mirror set_piece_at remove_piece_at": "a plug-in cannot change or "
    "copy the position, as the search makes the moves; node.move_count(color) counts either side's moves",
    "piece_map": "loop with `for square in squares(node.occupied):`, and read node.piece_at(square)",
    "piece_count": "write `popcount(node.occupied)`",
    "pieces_mask": "write `node.pieces(piece_type, color)`, which is a bitboard",
    "attacks_mask": "write `node.attacks(square)`, which is a bitboard",
    "attackers_mask": "write `node.attackers(color, square)`, which is a bitboard",
    "checkers checkers_mask": "write `node.attackers(not node.turn, node.king(node.turn))`, which is a bitboard",
    "is_pinned pin pin_mask": "a plug-in is not told of pins; chess.between(a, b) & node.occupied is what stands "
    "between two squares",
    "castling_rights clean_castling_rights has_castling_rights": "write "
    "`node.has_kingside_castling_rights(color) or node.has_queenside_castling_rights(color)`",
    "ep_square has_legal_en_passant has_pseudo_legal_en_passant": "a plug-in does not see the en passant square",
    "is_en_passant": "write `node.is_capture(move) and not node.piece_at(move.to_square)`",
    "is_zeroing": f"write `node.is_capture(move) or {_PAWN_MOVE}`",
    "is_castling": f"write `{_CASTLING}`",
    "is_kingside_castling": f"write `{_CASTLING} and move.to_square > move.from_square`",
    "is_queenside_castling": f"write `{_CASTLING} and move.to_square < move.from_square`",
    "fen board_fen epd san lan uci unicode": "a plug-in has no text; with `backend: reference`, print(node) shows "
    "the FEN",
    **{
        f"{name}s": f"write `node.pieces(chess.{name.upper()}, chess.WHITE) | node.pieces(chess.{name.upper()}, "
        "chess.BLACK)`"
        for name in map(chess.piece_name, chess.PIECE_TYPES)
    },
}
_HINTS = {name: hint for names, hint in _BY_NAMES.items() for name in names.split()}


def hint_for(name: str) -> str:
    """A name of python-chess is no slip of the finger, so the nearest of ours would mislead."""
    nearest = "" if hasattr(chess.Board, name) else values.nearest(name, MEMBERS)
    return _HINTS.get(name) or nearest or f"it has {', '.join(MEMBERS)}"
