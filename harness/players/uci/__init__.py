"""A UCI engine as an entrant."""

from harness.players.uci.entrant import UciEntrant
from harness.players.uci.player import UciPlayer
from harness.players.uci.program import UciProgram, find_executable, find_uci_program, split_command

__all__ = ["UciEntrant", "UciPlayer", "UciProgram", "find_executable", "find_uci_program", "split_command"]
