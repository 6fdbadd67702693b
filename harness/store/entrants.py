"""What follows from the manifest's entrants: `entrants.csv`, and the columns that their searches fill."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine import Options
from engine.evaluations.network import Network
from engine.evaluations.presets import NO_EVALUATION
from engine.evaluations.spec import names_file
from engine.options import LATER_COUNTERS, OPTIONS
from engine.options.counters import idle_counters
from engine.options.resolved import UCB1_EXPLORATION
from harness.players.kinds import KINDS
from harness.store import layout
from harness.store.config_changes import judge_of
from harness.store.durable import write_whole
from harness.store.manifest import Manifest, plugin_columns, stages_of


def rows_of(manifest: Manifest) -> tuple[list[str], list[dict[str, Any]]]:
    """The columns, and each entrant's cells in the config's order."""
    rows, id_names = [], manifest.get("id_names", {})
    for entrant in manifest["config"]["entrants"]:
        cells = {key: json.dumps(value) if isinstance(value, dict | list) else value for key, value in entrant.items()}
        if entrant["entrant"] in id_names:
            cells["id_name"] = id_names[entrant["entrant"]]
        rows.append(cells | {"node_source": getattr(KINDS.get(entrant["kind"]), "node_source", None)})
    columns = dict.fromkeys([*layout.RELEASED_ENTRANT_COLUMNS, *OPTIONS, *(key for row in rows for key in row)])
    return list(columns), rows


def zero_counters(manifest: Manifest) -> dict[str, set[str]]:
    """For each built-in entrant, the counters that it cannot raise."""
    hooks = {name: plugin["functions"] for name, plugin in manifest.get("plugins", {}).items()}
    builtin = (own for own in manifest["config"]["entrants"] if own["kind"] == "builtin")
    return {own["entrant"]: idle_counters(own, hooks.get(own["plugin"], ())) for own in builtin}


def filled_columns(manifest: Manifest) -> Iterator[str]:
    """The clocks and the counters that some entrant can fill, stage by stage. A Python class may report any counter."""
    zeros, plugins = zero_counters(manifest), manifest.get("plugins", {})
    for stage in stages_of(manifest):
        entrants = stage["config"]["entrants"]
        idle = [() if own["kind"] == "python" else zeros.get(own["entrant"], LATER_COUNTERS) for own in entrants]
        yield from layout.CLOCKS * any(own.get("tc") for own in entrants)
        yield from (counter for counter in LATER_COUNTERS if any(counter not in own for own in idle))
        used = {own.get("plugin") for own in entrants}
        yield from plugin_columns({"plugins": {name: own for name, own in plugins.items() if name in used}})
    yield from plugin_columns(manifest)
    yield from layout.TABLEBASE * bool(judge_of(manifest).get("tablebase"))


def write(folder: Path, manifest: Manifest, set_aside: Callable[[str, bytes], None]) -> None:
    """New entrants go below the old ones. The file gains an option's column only if an entrant uses the option."""
    path, (columns, rows) = folder / layout.ENTRANTS, rows_of(manifest)
    old = path.read_bytes() if path.exists() else b""
    first, line_break, _ = old.partition(b"\n")
    header = first.decode(errors="replace").rstrip().split(",")
    if line_break and tuple(header[: len(layout.RELEASED_ENTRANT_COLUMNS)]) == layout.RELEASED_ENTRANT_COLUMNS:
        unused = [key for key, option in OPTIONS.items() if all(row.get(key) in (None, option.default) for row in rows)]
        rules = {row.get("repetition") for row in rows if row.get("algorithm") != "random"}
        if "repetition" not in header and "third" not in rules:
            unused += ["repetition"]  # The file is older than the option, and stays as it was written.
            for row in rows:
                row |= {"exploration": UCB1_EXPLORATION} if row.get("algorithm", "mcts") != "mcts" else {}
        columns = [column for column in columns if column in header or column not in unused]
    joined = list(dict.fromkeys(own["entrant"] for stage in stages_of(manifest) for own in stage["config"]["entrants"]))
    rows.sort(key=lambda row: joined.index(row["entrant"]))
    new = _table(columns, rows)
    if new != old:
        # A file that only lacks columns or rows holds nothing to keep.
        own = [column for column in header if column in columns]
        if not any(text.startswith(old) for text in (new, _table(own, rows))):
            set_aside(layout.ENTRANTS, old)
        write_whole(path, [new])


def _table(columns: list[str], rows: list[dict[str, Any]]) -> bytes:
    return "".join(map(layout.csv_line, [columns, *(map(row.get, columns) for row in rows)])).encode()


def options_of(entrant: Mapping[str, Any]) -> Options:
    """Of a built-in entrant in a manifest. A plug-in or network stays a name, since its file may be gone."""
    named, evaluation = {key: entrant[key] for key in ("plugin", "params")}, entrant["evaluation"]
    named |= {"evaluation": NO_EVALUATION} if evaluation == "none" else {}  # It is refused without one.
    if names_file(evaluation):
        entrant = {**entrant, "evaluation": evaluation | {"network": Network(evaluation["network"], "", Path(), b"")}}
    return replace(Options.parse({key: entrant[key] for key in OPTIONS if key not in named}), **named)
