"""The two options of a plug-in: its file, and the parameters that depart from its defaults."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from engine import values
from engine.options.kinds import Option, Traits
from engine.options.plugin_file import LARGEST_NUMBER, Plugin, read_plugin

Overrides = tuple[tuple[str, int], ...]
ORDERING_HOOKS = {"order", "on_cutoff"}


def _is_off(given: object) -> bool:
    """UCI spells an empty text `<empty>`."""
    return values.squash(given) in ("off", "false", "no", "none", "", "<empty>")


class PluginOption(Option):
    """Its value is a `Plugin`. A manifest has only the name."""

    default = None

    def traits(self, value: object = None) -> Traits:
        if isinstance(value, Plugin) and set(value.hooks) <= ORDERING_HOOKS:
            return self._traits | {"exact": True, "keeps_move": not value.has_memory}
        return self._traits

    def read(self, given: object) -> Plugin | None:
        folder, given = values.located(given)
        if isinstance(given, Plugin):
            return given
        if _is_off(given):
            return None
        if not isinstance(given, str | Path) or values.squash(given) in ("on", "true", "yes"):
            raise ValueError(f"expected off or a Python file, like idea.py, got {values.describe(given)}")
        return read_plugin(values.path(given), folder)

    def plain(self, value: Plugin | None) -> str | None:
        return value.name if value else None

    def word(self, value: object) -> str:
        return str(value or "off")

    def tag(self, value: object) -> str:
        return PurePosixPath(str(value)).name

    def code(self, value: object) -> int:
        """Nothing: compiled code gets the addresses of its functions."""
        return 0


class ParamsOption(Option):
    default = None

    def read(self, given: object) -> Overrides | None:
        """From a mapping, or as UCI has to spell one: `bonus=20,pair=30`."""
        if isinstance(given, Mapping):
            pairs = list(given.items())
        elif isinstance(given, tuple) and all(isinstance(pair, tuple) and len(pair) == 2 for pair in given):
            pairs = list(given)
        elif isinstance(given, str) and all("=" in part for part in given.split(",")):
            pairs = [part.partition("=")[::2] for part in given.split(",")]
        elif _is_off(given):
            return None
        else:
            raise ValueError(f"expected names and values, like {{bonus: 20}}, got {values.describe(given)}")
        found = {}
        for name, value in pairs:
            try:
                found[str(name).strip()] = _integer(value)
            except ValueError as error:
                hint = f"; for several values, write 'sweep: {{params.{name}: [...]}}'" * isinstance(value, list)
                raise ValueError(f"{name}: {error}{hint}") from None
        return tuple(sorted(found.items())) or None

    def plain(self, value: Overrides | None) -> dict[str, int] | None:
        return dict(value) if value else None

    def word(self, value: Overrides | None) -> str:
        return ",".join(f"{name}={number}" for name, number in dict(value or ()).items()) or "off"

    def tag(self, value: Overrides | None) -> str:
        return self.word(value).replace(",", "+")

    def code(self, value: object) -> int:
        return 0


def _integer(given: object) -> int:
    """A switch counts as 1 or 0."""
    if str(given).strip().isalpha() and values.squash(given) in ("on", "off", "true", "false"):
        return int(values.switch(given))
    return values.integer(given, 1 - LARGEST_NUMBER, LARGEST_NUMBER - 1)
