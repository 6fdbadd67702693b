"""Minimax and alpha-beta in plain python-chess, written to be read. Start at `search.py`.

It equals the compiled engine node for node. Subclass `ReferenceSearch` and override `order` and `learn`
to try a heuristic of your own.
"""

from engine.reference.moves import base_order
from engine.reference.search import ReferenceSearch

__all__ = ["ReferenceSearch", "base_order"]
