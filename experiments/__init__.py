"""The five papers, recomputed beside what they print. Importing this package loads none of them."""

from pathlib import Path

PAPERS = ("thesis", "alvaro", "karuniawan", "rais", "novantara")

__all__ = ["PAPERS", "reproduce"]


def reproduce(
    paper: str, out: str | Path = "results/papers", *, workers: int | None = None, quiet: bool = False
) -> str:
    """Recompute one of `PAPERS`, or `"all"`, into the folder `out`, and return a summary for the terminal.

    Other papers already in `out` are kept. Only the thesis uses `workers`. Bad input raises `harness.InputError`.
    """
    from experiments.runner import reproduce_into

    return reproduce_into(paper, Path(out), workers, quiet)
