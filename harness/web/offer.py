"""What a page may choose from. It names a choice, and never a path or a program."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import Options, PluginError
from engine.options import OPTIONS
from engine.options.plugin_file import Plugin, read_plugin
from harness.web.searches import ALGORITHMS, Algorithm

_WITH_PLUGIN = ("alphabeta", "strongest", "modern")


@dataclass(frozen=True)
class Offer:
    folder: Path
    """Where the command was started."""
    plugin: Plugin | None = None
    """One that the command named, which may lie elsewhere."""
    searches: Sequence[Options] = ()
    """Those that the command opened the explorer on."""

    def plugins(self) -> dict[str, Plugin]:
        """By name, as the files are now. They are read, and not run."""
        found = {self.plugin.name: self.plugin} if self.plugin else {}
        for path in sorted(self.folder.glob("*.py")):
            with contextlib.suppress(PluginError):
                if (plugin := read_plugin(path.name, self.folder)).hooks:
                    found[path.name] = plugin
        return found

    def algorithms(self) -> dict[str, Algorithm]:
        """The built-in ones, and then three of them with each plug-in."""
        found = dict(ALGORITHMS)
        for plugin in self.plugins().values():
            for name in _WITH_PLUGIN:
                label, max_depth, options = ALGORITHMS[name]
                label = f"{label} + {OPTIONS['plugin'].tag(plugin)}"
                found[f"{name}+{plugin.name}"] = Algorithm(label, max_depth, options | {"plugin": plugin})
        return found

    def traceable(self) -> dict[str, Options]:
        """For the explorer, by their labels."""
        offered = {own.label: Options.parse(own.options) for own in self.algorithms().values() if not own.by_nodes}
        return {options.name: options for options in self.searches} | offered
