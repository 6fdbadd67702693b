"""Print the table of docs/findings/speed.md."""

import argparse
import platform
from importlib import metadata

from benchmarks import busy, clocks, endings, intervals, plugins, release, runs, search, strength, training
from harness.store import machine

GROUPS = {
    group.__name__: group
    for group in (
        *(search.perft, search.alphabeta, search.everything, search.clock, plugins.plugins),
        *(runs.twins, runs.throughput, runs.workers, runs.growth, runs.startup, runs.large),
        *(clocks.flags, release.release, intervals.intervals, busy.busy, release.report, release.load),
        *(strength.depth, strength.tactics, strength.glaurung, strength.rivals),
        *(search.network, training.train, endings.endings, strength.neural),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure plyground beside its peers.")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"default: all of {', '.join(GROUPS)}")
    parser.add_argument("--rounds", type=int, default=5, help="measurements behind each median (default: 5)")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("numba", "chess"))
    print(f"{machine.cpu_model()}, {machine.default_workers()} cores, Python {platform.python_version()}, {versions}\n")
    print("| Measure | plyground | Peer | Result |\n|:--|--:|--:|--:|")
    for name in arguments.groups or GROUPS:
        for row in GROUPS[name](arguments.rounds):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
