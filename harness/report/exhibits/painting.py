"""Have charts drawn while the rest of a report is made."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import matplotlib as mpl

from harness.report.exhibits.style import Chart, Pictures, new_figure
from harness.running.helpers import Helpers


class Painting:
    def __init__(self, helpers: Helpers | None = None) -> None:
        self.helpers = helpers or Helpers()
        self._begun: dict[str, Callable[[], Pictures]] = {}
        for _ in range(self.helpers.count):
            self.helpers.start(_warm_up)

    def begin(self, items: Iterable[object]) -> None:
        """On those that are charts, which must not change from now on."""
        for chart in items:
            if self.helpers.count and isinstance(chart, Chart):
                settings = {key: mpl.rcParams[key] for key in mpl.rcParams if key != "backend"}
                self._begun[chart.id] = self.helpers.start(_draw, chart, settings)

    def finish(self, charts: Sequence[Chart]) -> Iterator[tuple[Chart, Pictures]]:
        """In any order: the helpers work from the first that was begun, and this process from the last."""
        turns = {id: at for at, id in enumerate(self._begun)}
        for chart in sorted(charts, key=lambda chart: -turns.get(chart.id, len(turns))):
            yield chart, self._begun.get(chart.id, chart.pictures)()


def _warm_up() -> None:
    """Loads the fonts and the formats, while a helper has nothing else to do."""
    Chart("", "", "", new_figure()[0]).pictures()


def _draw(chart: Chart, settings: dict[Any, Any]) -> Pictures:
    with mpl.rc_context(settings):
        return chart.pictures()
