"""A tuning's folder: whose it is."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from engine.signature import search_signature
from harness.errors import InputError
from harness.files.text import read_text
from harness.learning.optimize.plan import Plan
from harness.store.config_changes import changes
from harness.store.durable import write_whole
from harness.store.folder import locking
from harness.store.identity import PRIVATE
from harness.store.layout import LOCK, OPTIMIZATION
from harness.store.manifest import Manifest, build_manifest

MATCH = "match"
_ANOTHER = "choose another folder with --out"


@contextlib.contextmanager
def claiming(folder: Path, plan: Plan) -> Iterator[Manifest]:
    """Hold the lock of a folder that is empty or has this very tuning, and give its record. Raises `InputError`."""
    built = build_manifest(plan.experiment, search_signature(), 0, plan.id_names)
    wanted = {key: part for key, part in built.items() if key not in ("planned_games", "planned_positions", "workers")}
    wanted |= {"config": {"optimize": plan.described()} | built["config"], "language": plan.experiment.language}
    _admit(folder, wanted)
    with locking(folder):
        stored = _admit(folder, wanted) | {"language": wanted["language"]}  # Again, now that nobody else can write.
        public = {key: part for key, part in stored.items() if key != PRIVATE}
        write_whole(folder / OPTIMIZATION, [json.dumps(public, indent=2, ensure_ascii=False).encode(), b"\n"])
        yield public


def read_record(folder: Path) -> Manifest:
    """Raises `InputError`."""
    try:
        record: Manifest = json.loads(read_text(folder / OPTIMIZATION))
        record["config"]["optimize"]["vary"].keys()
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError("it is damaged, or optimize did not write it", folder / OPTIMIZATION) from None
    return record


def _admit(folder: Path, wanted: Manifest) -> Manifest:
    if folder.is_file():
        raise InputError(f"it is a file, not a folder; {_ANOTHER}", folder)
    if not (folder / OPTIMIZATION).exists():
        if others := [own.name for own in folder.glob("*") if not own.name.startswith((LOCK, OPTIMIZATION, "."))]:
            raise InputError(f"it holds {min(others)}, which optimize did not write; {_ANOTHER}", folder)
        return wanted
    found = changes(stored := read_record(folder), wanted)
    for difference in found.conflicts:
        raise InputError(f"it holds a different tuning: {difference}. Undo the change, or {_ANOTHER}", folder)
    if found.growth:
        raise InputError("a tuning's final match cannot grow; for a longer match, run its best.yaml", folder)
    return stored
