"""Getting a search ready to play: its build is compiled, and its plug-in is tried, while the page stays usable."""

import threading
from concurrent.futures import Future, wait

from engine import Options, PluginError, Searcher
from engine.evaluations.presets import NO_EVALUATION
from harness.players.evaluation_trial import evaluation_fault
from harness.players.outside import DEFAULT_TIMEOUT_S
from harness.players.plugin_trial import try_plugin
from harness.web.offer import WHOLE
from harness.web.searches import Algorithm, in_background

TOP_LEVEL_LIMIT_S = DEFAULT_TIMEOUT_S
_A_QUEEN_UP, _MOST_FOR_A_TERM = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 500


class Readiness:
    def __init__(self) -> None:
        self._begun: dict[Options, Future[str]] = {}
        self._lock = threading.Lock()

    def advice(self, algorithm: Algorithm, patience_s: float) -> str | None:
        """`None` until it is ready, and then any advice on its plug-in. Raises `PluginError`.

        An edited file makes other options, so it is tried anew. So is a failed one, as a file that it reads may change.
        """
        options = Options.parse(algorithm.options)
        with self._lock:
            if options not in self._begun:
                self._begun[options] = in_background(lambda: _prepare(algorithm, options))
            future = self._begun[options]
        if not wait([future], patience_s).done:
            return None
        if future.exception():
            with self._lock:
                self._begun.pop(options, None)
        return future.result()


def _prepare(algorithm: Algorithm, options: Options) -> str:
    if not (plugin := options.plugin):
        algorithm.searcher(1)
        return ""
    try:
        try_plugin(options, TOP_LEVEL_LIMIT_S)
    except PluginError as error:  # The page has no such setting.
        raise PluginError(error.file, error.line, error.cause.removesuffix(", or raise timeout_s")) from None
    if "evaluate" not in plugin.hooks:
        return ""
    if fault := evaluation_fault(options):
        raise PluginError(plugin.name, None, fault)
    if options.evaluation == NO_EVALUATION or plugin.reads_static:
        return ""
    alone = Searcher(depth=1, evaluation="none", plugin=plugin).search(_A_QUEEN_UP).score or 0
    advice = f"{algorithm.plugin} counts material, and is added to an evaluation that counts it too."
    return f"{advice} You may want “{algorithm.plugin}{WHOLE}”." * (alone > _MOST_FOR_A_TERM)
