"""Ends a plug-in's endless loop. A search hears of a stop only between nodes, which such a loop never reaches."""

from collections.abc import Callable
from time import monotonic

from engine.errors import EndlessLoop
from engine.options.plugin_file import Plugin

_PATIENCE_S = 0.5


class Watch:
    def __init__(self, plugin: Plugin, is_due: Callable[[], bool]) -> None:
        """`is_due` tells whether the search has been stopped, or is out of time."""
        self._plugin, self._is_due, self._since = plugin, is_due, 0.0

    def look(self, line: int, again: bool) -> None:
        """From inside a loop. `again` is whether this same call has been seen before."""
        if not again:
            self._since = monotonic()
        elif monotonic() - self._since > _PATIENCE_S and self._is_due():
            raise EndlessLoop(self._plugin.name, line or None, "this loop does not seem to end")
