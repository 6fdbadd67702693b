"""What a page may choose from. It names a choice, and never a path or a program."""

import ast
import contextlib
import dataclasses
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import Options, PluginError
from engine.options.plugin_file import HOOKS, Plugin, read_plugin
from harness.traces.settings import EXAMPLE_DEPTH
from harness.web.searches import ALGORITHMS, Algorithm

WHOLE = " (whole)"
"""It follows the name of a plug-in whose `evaluate` is the whole evaluation."""
_WITH_PLUGIN = ("alphabeta", "strongest", "modern", "neural")
_DEFINES_A_HOOK = re.compile(rf"(?m)^def ({'|'.join(HOOKS)})\b".encode())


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
        return {name: found for name, found in self._read() if isinstance(found, Plugin)}

    def faults(self) -> dict[str, PluginError]:
        """By name, the files that are meant as plug-ins but cannot be read as such."""
        return {name: found for name, found in self._read() if isinstance(found, PluginError)}

    def algorithms(self) -> dict[str, Algorithm]:
        """The built-in ones, and then some of them with each plug-in."""
        found, plugins = dict(ALGORITHMS), self.plugins()
        for name, plugin in plugins.items():
            short = name if Path(name).name in plugins else Path(name).name
            for whole in _may_be_whole(plugin):
                entry, own = short + WHOLE * whole, {"plugin": plugin} | ({"evaluation": "none"} if whole else {})
                for base in _WITH_PLUGIN[: -1 if whole else None]:  # Without its network, Neural is Modern.
                    label, max_depth, options, _ = ALGORITHMS[base]
                    found[f"{base}+{entry}"] = Algorithm(f"{label} + {entry}", max_depth, options | own, entry)
        return found

    def algorithm(self, name: str) -> Algorithm:
        """Raises `ValueError`, which says what has become of a plug-in."""
        if found := ALGORITHMS.get(name) or self.algorithms().get(name):
            return found
        if not (file := name.partition("+")[2].removesuffix(WHOLE)):
            raise ValueError(f"unknown algorithm; use one of: {', '.join(ALGORITHMS)}")
        for faulty, fault in self.faults().items():
            if file in (faulty, Path(faulty).name):
                raise fault
        raise ValueError(
            f"{file} is gone from the folder, or is no longer this kind of plug-in; "
            "put it back, or reload the page and choose again"
        )

    def traceable(self) -> dict[str, Options]:
        """For the explorer, by their labels."""
        by_depth = [own for own in self.algorithms().values() if not own.by_nodes]
        offered = {own.label: Options.parse(own.options | {"depth": EXAMPLE_DEPTH}) for own in by_depth}
        return {options.name: options for options in self.searches} | offered

    def _read(self) -> Iterator[tuple[str, Plugin | PluginError]]:
        paths = {path.name: path.absolute() for path in sorted(self.folder.glob("*.py")) if path.name.isprintable()}
        if self.plugin and Path(self.plugin.path) not in paths.values():
            paths = {self.plugin.name: Path(self.plugin.path)} | paths
        for name, path in paths.items():
            with contextlib.suppress(OSError):
                if _DEFINES_A_HOOK.search(path.read_bytes().removeprefix(b"\xef\xbb\xbf")):
                    try:
                        if (plugin := read_plugin(path.name, path.parent)).hooks:
                            yield name, dataclasses.replace(plugin, name=name)
                    except PluginError as fault:
                        yield name, fault


def _may_be_whole(plugin: Plugin) -> tuple[bool, ...]:
    """Whether its `evaluate` is the whole evaluation. Both, if the file does not say."""
    if "evaluate" not in plugin.hooks:
        return (False,)
    return (True,) if "evaluation: none" in (ast.get_docstring(ast.parse(plugin.source)) or "") else (False, True)
