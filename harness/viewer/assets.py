"""Styles and scripts, by name."""

import base64
from pathlib import Path

import chess
import chess.svg

FOLDER = Path(__file__).parent
# Spelled out, since Windows takes these from its registry, where .js is often text/plain.
MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def static_files(*more_folders: Path) -> dict[str, str]:
    """The viewer's files, and those in the other folders."""
    paths = (
        path for own in (FOLDER / "static", *more_folders) for path in own.iterdir() if path.suffix[1:] in MEDIA_TYPES
    )
    files = {path.name: path.read_text(encoding="utf-8") for path in paths}
    return files | {"pieces.css": _piece_styles(), "icon.svg": _piece("N")}


def _piece_styles() -> str:
    """python-chess's pieces, drawn by Colin M. L. Burnett."""
    rule = '[data-piece="{}"] {{ background-image: url("data:image/svg+xml;base64,{}"); }}\n'
    return "".join(rule.format(symbol, base64.b64encode(_piece(symbol).encode()).decode()) for symbol in "PNBRQKpnbrqk")


def _piece(symbol: str) -> str:
    return str(chess.svg.piece(chess.Piece.from_symbol(symbol)))
