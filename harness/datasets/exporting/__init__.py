"""`export`: the moves of some runs become one table, with a card that describes it."""

import contextlib
import functools
import hashlib
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from harness.datasets.exporting.card import card_text, summary
from harness.datasets.exporting.games import choose_games
from harness.datasets.exporting.rows import Rows
from harness.datasets.exporting.writing import WRITERS, write_table
from harness.datasets.folders import open_runs, require_place
from harness.errors import InputError
from harness.store.edits import write_keeping_edits, write_parts_keeping_edits


def export(folders: Sequence[Path], out: Path, *, quiet: bool = True) -> str:
    """Write the table and its card, and return the summary for the terminal. Raises `InputError`."""
    card, suffix = out.with_name(f"{out.name}.md") if out.name else out, out.suffix.lower()
    if suffix not in WRITERS:
        raise InputError("--out must name a .parquet or .csv file, like moves.parquet", out)
    for target in (out, card):
        if target.is_dir():
            raise InputError("it is a folder, not a file; choose another --out", target)
        require_place(target, "an export")
    runs = open_runs(folders)
    games = choose_games(runs)
    bar = functools.partial(tqdm, total=games.moves, unit=" moves", unit_scale=True, disable=quiet, mininterval=1)

    # These files have no names, so a kill leaves none behind. The system's folder for them may lie in memory.
    (folder := out.resolve().parent).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as draft:
        with contextlib.closing(Rows(runs, games, folder)) as rows:
            with bar(desc="reading") as reading:
                rows.read(reading.update)
            with bar(desc="writing") as writing:
                written = write_table(draft, suffix, rows.in_order(), writing.update)
        size, _ = draft.tell(), draft.seek(0)
        checksum = hashlib.file_digest(draft, "sha256").hexdigest()
        text = card_text(out.name, runs, games, rows.left_out(), written, size, checksum)
        draft.seek(0)
        write_parts_keeping_edits(out, iter(functools.partial(draft.read, 1 << 22), b""), checksum)
    write_keeping_edits(card, text.encode())
    return "\n".join([*summary(runs, games, written), "", f"Table: {out}", f"Card: {card}"])
