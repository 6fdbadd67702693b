"""A user's Python class as an entrant. It plays in a process of its own, as nothing else can stop a call into C."""

from harness.players.python.entrant import PythonEntrant
from harness.players.python.player import PythonPlayer
from harness.players.python.source import PythonClass, find_python_class

__all__ = ["PythonClass", "PythonEntrant", "PythonPlayer", "find_python_class"]
