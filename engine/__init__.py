"""Chess search with every technique a switch. Importing this package does not start the compiler."""

from engine.errors import OptionError, PluginError, PositionError
from engine.options import Options
from engine.result import SearchResult
from engine.searcher import Searcher, legal_moves, perft

__all__ = ["OptionError", "Options", "PluginError", "PositionError", "SearchResult", "Searcher", "legal_moves", "perft"]
