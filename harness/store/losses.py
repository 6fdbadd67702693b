"""The column `loss_cp` of `positions.csv`. It follows from `judgements.csv`, and is filled in once that is written."""

from collections.abc import Iterator
from pathlib import Path

from harness.matches.judging import loss_cp
from harness.store import layout
from harness.store.durable import write_whole
from harness.store.records import Choice, Judgements, Parser
from harness.store.source import Source


def fill_losses(folder: Path, judged: Judgements) -> bool:
    """Whether the file has the column. It must be sound. Every other byte stays, and a crash leaves the old file."""
    source = Source(folder / layout.POSITIONS)
    if "loss_cp" not in source.columns:
        return False
    if any(old != new for old, new in _lines(source, judged)):
        write_whole(source.path, _filled(source, judged))
    return True


def _filled(source: Source, judged: Judgements) -> Iterator[bytes]:
    yield layout.csv_line(source.columns).encode()
    yield from (new for _, new in _lines(source, judged))


def _lines(source: Source, judged: Judgements) -> Iterator[tuple[bytes, bytes]]:
    """Each line as it is, and with its loss."""
    parse, match = Parser(Choice, source.columns), source.row_pattern("loss_cp").fullmatch
    for _, line in source.lines():
        if (row := match(line)) and (own := judged.get(parse(line)[1:])):
            yield line, b"%b%d%b" % (line[: row.start(1)], loss_cp(own.best_score, own.score), line[row.end(1) :])
        else:
            yield line, line
