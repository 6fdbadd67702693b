"""A user's own functions in the search. A plug-in imports these names; see docs/reference/plugins.md.

`native` compiles a plug-in for the engine, and `plain` runs it as Python for the reference search.
"""

from engine.plugins.api import Move, Node, distance, popcount, squares

__all__ = ["Move", "Node", "distance", "popcount", "squares"]
