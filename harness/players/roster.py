"""Keeps players between games, since a table takes time to allocate and an engine to start."""

from collections import OrderedDict
from collections.abc import Iterable

from harness.players.entrant import Entrant
from harness.players.inputs import check_unchanged
from harness.players.outside import OutsidePlayer
from harness.players.protocol import RefereedPlayer

_BUDGET_MB = 1024


class Abandoned(Exception):
    """The run no longer wants this job."""


def check_files(entrants: Iterable[Entrant]) -> None:
    """Before a player starts, and after each job, in which it may have started again or read a file late.

    Raises `RunError`, so that the job's rows are never written.
    """
    for own, entrant in {file: user for user in entrants for file in user.files}.items():
        if own.stamp is not None:
            check_unchanged(own, entrant.locate(own.path), entrant.name)


class Roster:
    """The players of one run on one worker. The least recently used go when memory passes a budget."""

    def __init__(self) -> None:
        self._players: OrderedDict[str, tuple[RefereedPlayer, int]] = OrderedDict()
        self.abandoned = False

    def player(self, entrant: Entrant) -> RefereedPlayer:
        if entrant.name not in self._players:
            check_files([entrant])
            self._players[entrant.name] = entrant.start(), entrant.megabytes
            while len(self._players) > 2 and sum(size for _, size in self._players.values()) > _BUDGET_MB:
                self._players.popitem(last=False)[1][0].close()
        self._players.move_to_end(entrant.name)
        return self._players[entrant.name][0]

    def renew(self, entrant: Entrant) -> None:
        """Replace the player of this name. The old one goes last, so that Python entrants keep their process."""
        old = self._players.pop(entrant.name, None)
        self.player(entrant)
        if old:
            old[0].close()

    def notes(self) -> tuple[str, ...]:
        """What its players have reported that could not be recorded."""
        outside = [player for player, _ in self._players.values() if isinstance(player, OutsidePlayer)]
        return tuple(f"{player.entrant.family} {note}" for player in outside for note in sorted(player.notes))

    def abandon(self) -> None:
        """From another thread: end the job in hand, whose result nobody will read."""
        self.abandoned = True
        for player, _ in list(self._players.values()):
            player.stop()

    def close(self) -> None:
        while self._players:
            self._players.popitem()[1][0].close()
