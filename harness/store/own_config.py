"""The config that a run's folder holds. It is written from the manifest, with one entry for each entrant."""

import re
import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from engine.options import OPTIONS
from engine.options.resolved import usual_values
from harness.config.document import MAX_BYTES, Unquoted, native
from harness.config.judge import JUDGE
from harness.config.tablebases import ADJUDICATING, JUDGING
from harness.files.paths import whole_words
from harness.players.entrant import Entrant
from harness.store import layout
from harness.store.durable import write_whole
from harness.store.manifest import Manifest

HEADING = "# The config of the run in the folder above"
_ADVICE = "# To extend the run, raise the numbers or add entrants here, and give its folder to `run` with --extend.\n"
_NAMING_FILES = ("uci", "python", "plugin", "options", "file", "network", "tablebase")


def config_of(manifest: Manifest) -> dict[str, Any]:
    """Its paths start from the folder of the inputs."""
    config, places = manifest["config"], defaultdict(dict, manifest.get("places", {}))
    matches, positions = _given(config["matches"] or {}), _given(config["positions"] or {})
    parts = {
        "name": _label(config["name"]),
        "seed": config["seed"],
        "baseline": config.get("baseline") and _label(config["baseline"]),
        "entrants": [relocated(_entry(own), places[own["entrant"]]) for own in config["entrants"]],
        "matches": relocated(matches, places["matches.openings.file"] | places[ADJUDICATING]),
        "positions": relocated(positions, places["positions.file"] | places[JUDGE] | places[JUDGING]),
        "report": {"language": manifest.get("language")},
    }
    return dict(_given(parts))


def relocated(config: Any, moves: Mapping[str, str], *, names_files: bool = False) -> Any:
    """A config or a part of one, with other paths for some of its files."""
    if isinstance(config, dict):
        return {
            key: relocated(own, moves, names_files=names_files or key in _NAMING_FILES) for key, own in config.items()
        }
    if isinstance(config, list):
        return [relocated(own, moves, names_files=names_files) for own in config]
    if names_files and isinstance(config, str) and (paths := whole_words(moves)).search(config):
        return paths.sub(lambda path: moves[path[0]], config)
    return config


def as_stored(manifest: Manifest, entrant: Entrant) -> Entrant:
    """With what an entry cannot say: its family, and the values that a sweep gave it."""
    for own in manifest["config"]["entrants"]:
        if entrant.name == _label(own["entrant"]):
            return replace(entrant, name=own["entrant"], family=own["family"], swept=own.get("sweep", {}))
    return entrant


def write_config(folder: Path, manifest: Manifest) -> None:
    """A config too large to be read is left out, since the manifest then stands in for it."""
    body = _ADVICE + config_text(config_of(manifest))
    if len(data := (_heading(body) + body).encode()) < MAX_BYTES // 2:
        (folder / layout.INPUTS).mkdir(exist_ok=True)
        write_whole(folder / layout.CONFIG, [data])


def config_text(config: Mapping[str, Any]) -> str:
    return yaml.dump(config, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def is_unedited(text: str) -> bool:
    first, line_break, body = text.partition("\n")
    return first + line_break == _heading(body)


def _heading(body: str) -> str:
    return f"{HEADING} ({zlib.crc32(body.encode()):08x}).\n"


def _label(name: str) -> str:
    """A name that plyground made may be longer than one that an entry can give."""
    return name if len(name) <= 100 else f"{name[:90]}~{zlib.crc32(name.encode()):08x}"


def _entry(entrant: Mapping[str, Any]) -> dict[str, Any]:
    """Without the options that are at their default, or at their preset's value."""
    preset = {key: OPTIONS[key].plain(own) for key, own in usual_values({"repetition": "second", **entrant}).items()}
    usual = {key: option.plain(option.default) for key, option in OPTIONS.items()} | preset
    said = {key: own for key, own in entrant.items() if own is not None and own != usual.get(key)}
    return {"name": _label(said["entrant"])} | {
        key: own for key, own in said.items() if key not in ("entrant", "family", "kind", "sweep")
    }


def _given(section: Any) -> Any:
    """Without the keys that are unset. A player's own options stay as they are."""
    if not isinstance(section, dict):
        return section
    parts = {key: own if key == "options" else _given(own) for key, own in section.items()}
    return {key: own for key, own in parts.items() if own is not None and own is not False and own != {}}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Quoted, if a config would read it as a number or a switch, or would change its spaces."""
        quoted = native(Unquoted(text)) != text or re.search(r"[\n\xa0]", text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if quoted else None)

    def represent_unquoted(self, text: Unquoted) -> yaml.ScalarNode:
        tag = self.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
        return self.represent_scalar(tag, str(text))


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(Unquoted, _Dumper.represent_unquoted)
