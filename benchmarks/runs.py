"""Whole runs, each in a process of its own, timed from the command to its exit."""

import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import psutil

import harness
from benchmarks import peers
from benchmarks.measure import Row, interleaved, middlegames, ratio_row
from benchmarks.search import NO_STOCKFISH
from harness.config import shipped_folder
from harness.players.uci import find_executable
from harness.report.analysis.study import study_of
from harness.store import layout
from harness.store.durable import append
from harness.store.records import moves_hash

_LARGE = {
    "entrants": [{"depth": 1, "quiescence": True, "captures": "mvv_lva"}, {"depth": 2}],
    "matches": {"games": 200_000},
}
_LARGE_PLAYED = 127_000
_FIVE_COLUMNS = ("game_id", "fen", "move", "score", "nodes")
_LOAD = """
import sys, time, psutil, harness.store.reader
start, cpu = time.perf_counter(), time.process_time()
harness.load(sys.argv[1], **{"columns": sys.argv[2:]} if sys.argv[2:] else {}).moves
seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
if sys.platform == "linux":  # There, ru_maxrss starts at the parent's.
    peak = 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
elif sys.platform == "win32":
    peak = psutil.Process().memory_info().peak_wset
else:
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(seconds, cpu, peak / 1e6)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    """Peak resident memory of the process and its workers together."""
    first_game_s: float = 0.0
    plies: int = 0
    cpu_s: float = 0.0


def run_command(
    *arguments: object,
    environment: dict[str, str] | None = None,
    games_file: Path | None = None,
    tree: Path | None = None,
) -> Usage:
    start, peak, first_game, cpu = perf_counter(), 0, 0.0, 0.0
    command = [sys.executable, "-m", "harness", *map(str, arguments)]
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=tree, env=os.environ | (environment or {}), **quiet) as process:
        root, sampled_at = psutil.Process(process.pid), 0.0
        while process.poll() is None:
            with contextlib.suppress(psutil.Error, FileNotFoundError):
                if perf_counter() - sampled_at > 0.25:
                    sampled_at = perf_counter()
                    peak = max(peak, sum(member.memory_info().rss for member in [root, *root.children()]))
                    cpu = sum(root.cpu_times()[:2])
                if (
                    games_file
                    and not first_game
                    and games_file.stat().st_size > len(layout.csv_line(layout.COLUMNS[layout.GAMES]))
                ):
                    first_game = perf_counter() - start
            time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} exited with {process.returncode}")
    return Usage(perf_counter() - start, peak / 1e6, first_game or perf_counter() - start, cpu_s=cpu)


def match_config(depth: int, games: int) -> dict[str, Any]:
    return {"entrants": [{"depth": depth, "killer": ["off", "weighted"]}], "matches": {"games": games}}


def run_match(depth: int, games: int, workers: int, cold: bool = False, tree: Path | None = None) -> Usage:
    """Plain against killer alpha-beta. `tree` is a checkout to run in place of this one."""
    with tempfile.TemporaryDirectory() as scratch:
        config, out = Path(scratch, "match.yaml"), Path(scratch, "out")
        config.write_text(json.dumps(match_config(depth, games)))
        arguments = ("run", config, "--out", out, "--workers", workers, "--no-report")
        environment = {"PLYGROUND_CACHE": str(Path(scratch, "cache"))} if cold else {}
        usage = run_command(*arguments, environment=environment, games_file=out / layout.GAMES, tree=tree)
        return usage._replace(plies=(out / layout.MOVES).read_bytes().count(b"\n") - 1)


def throughput(rounds: int) -> Iterator[Row]:
    measure, stockfish = "a depth-2 run of 4,000 games, one worker", find_executable("stockfish")
    if not stockfish:
        yield Row(measure, "", NO_STOCKFISH, "")
        return

    def plies_per_second() -> float:
        usage = run_match(2, 4000, 1)
        return usage.plies / usage.seconds

    ours, peer = interleaved(
        rounds, plies_per_second, partial(peers.stockfish_loop_plies_per_second, stockfish, middlegames(20))
    )
    yield ratio_row(measure, f"{1e6 / ours:.0f} µs a ply", f"Stockfish loop: {1e6 / peer:.0f} µs", ours / peer)


def workers(rounds: int) -> Iterator[Row]:
    games = 300

    def rate(count: int) -> float:
        return games / run_match(4, games, count).seconds

    def two_separate_runs() -> float:
        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(rate, (1, 1)))

    two, one, separate = interleaved(rounds, partial(rate, 2), partial(rate, 1), two_separate_runs)
    yield ratio_row(f"two workers, {games} depth-4 games", f"{two:.1f} games/s", f"one: {one:.1f}", two / one)
    yield Row(
        "the machine's limit: two separate runs at once",
        f"{separate:.1f} games/s",
        f"one: {one:.1f}",
        f"{separate / one:.2f}×",
    )


def growth(rounds: int) -> Iterator[Row]:
    peaks: dict[int, list[float]] = {300: [], 3000: []}

    def seconds(games: int) -> float:
        usage = run_match(2, games, 2)
        peaks[games].append(usage.megabytes)
        return usage.seconds

    small, large = interleaved(rounds, *(partial(seconds, games) for games in peaks))
    light, heavy = map(max, peaks.values())
    yield Row("time for 3,000 games", f"{large:.1f} s", f"300 games: {small:.1f} s", f"{large / small:.1f}×")
    yield Row("their peak memory", f"{heavy:.0f} MB", f"300 games: {light:.0f} MB", f"{heavy / light:.2f}×")


def startup(rounds: int) -> Iterator[Row]:
    run_match(2, 2, 1)
    found = interleaved(rounds, lambda: run_command("--help").seconds, lambda: run_match(2, 2, 2).first_game_s)
    found += interleaved(min(rounds, 3), lambda: run_match(2, 2, 2, cold=True).first_game_s)
    measures = "`--help`", "first game written, warm", "first game written, compiling first"
    for measure, seconds in zip(measures, found, strict=True):
        yield Row(measure, f"{seconds:.{2 if seconds < 10 else 0}f} s", "", "")


def twins(rounds: int) -> Iterator[Row]:
    """A 95% interval should miss zero about once in twenty."""
    covered, savings = 0, []
    for seed in range(8 * rounds):
        config = {
            "seed": seed,
            "entrants": [{"name": name, "depth": [2, 4]} for name in "ab"],
            "positions": {"file": shipped_folder() / "middlegames.epd"},
        }
        with tempfile.TemporaryDirectory() as scratch:
            searches = study_of(harness.run(config, scratch, quiet=True, report=False)).positions
            found = [searches.paired(f"a-d{depth}", f"b-d{depth}", "time_ms").saving for depth in (2, 4)]
        covered += sum(saving.low <= 0 <= saving.high for saving in found)
        savings += [saving.value for saving in found]
    ours, result = f"{sum(savings) / len(savings):+.1f}% on average", f"0 in {covered} of {len(savings)} intervals"
    yield Row("time saved by an identical twin", ours, "", result)


def multiply_games(folder: Path, size: int) -> None:
    """Copy a run's games under new ids until it has so many moves. It is left without a record."""
    run = harness.load(folder)
    games, moves = run.games, (folder / layout.MOVES).read_text("utf-8").splitlines()[1:]
    played = run.moves.groupby("game_id")["move"].agg(" ".join)
    with (folder / layout.MOVES).open("a", newline="") as moves_file:
        for copy in range(1, size // len(moves) + 1):
            # Spaces before the FEN give each copy a hash of its own, so that none counts as a repeated game.
            shift, fens = copy * len(games), " " * copy + games["opening_fen"]
            ids = {name: games[name] + shift for name in ("game_id", "pair_id")}
            own = games.assign(**ids, opening_fen=fens, moves_hash=list(map(moves_hash, fens, played)))
            own.to_csv(folder / layout.GAMES, mode="a", header=False, index=False, lineterminator="\n")
            moves_file.writelines(f"{int(i) + shift},{rest}\n" for i, rest in (m.split(",", 1) for m in moves))
    (folder / layout.CHECKSUMS).unlink(missing_ok=True)


def load_usage(folder: Path, *columns: str, tree: Path | None = None) -> list[float]:
    """The seconds, CPU seconds and peak megabytes of `load(folder).moves`, in a process of its own."""
    return list(map(float, subprocess.check_output([sys.executable, "-c", _LOAD, folder, *columns], cwd=tree).split()))


def large(rounds: int) -> Iterator[Row]:
    """The run is kept in `results/large`, because it takes a quarter of an hour to play, and 3 GB."""
    folder, games = Path("results", "large"), Path("results", "large", layout.GAMES)
    folder.parent.mkdir(exist_ok=True)
    (config := folder.with_suffix(".yaml")).write_text(json.dumps(_LARGE))

    def play_until(is_done: Callable[[], bool], pause: float, *, killed: bool) -> tuple[float, float]:
        command = [sys.executable, "-m", "harness", "run", str(config), "--out", str(folder), "--workers", "1"]
        start = perf_counter()
        with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
            while not (games.exists() and is_done()):
                if process.poll() is not None:
                    raise RuntimeError(f"{' '.join(command)} exited with {process.returncode}")
                time.sleep(pause)
            spent = perf_counter() - start, sum(process.cpu_times()[:2])
            process.kill() if killed or sys.platform == "win32" else process.send_signal(signal.SIGINT)
        if killed:
            append(folder / layout.MOVES, b"999999,1,alph")  # As if the kill came in the middle of a write.
        return spent

    def resume(*, killed: bool) -> tuple[float, float]:
        size = games.stat().st_size
        return play_until(lambda: games.stat().st_size > size, 0.05, killed=killed)

    def row(measure: str, samples: Sequence[Sequence[float]]) -> Row:
        seconds, cpu, *peak = map(statistics.median, zip(*samples, strict=True))
        return Row(measure, f"{seconds:.1f} s, {cpu:.1f} s of CPU" + "".join(f", {mb:,.0f} MB" for mb in peak), "", "")

    play_until(lambda: games.read_bytes().count(b"\n") > _LARGE_PLAYED, 5, killed=False)
    times = range(min(rounds, 3))
    for killed, cause in ((False, "Ctrl-C"), (True, "`kill -9`")):
        resume(killed=killed)
        yield row(f"resuming 11 million moves after {cause}, to the first game", [resume(killed=killed) for _ in times])
    yield row("`load` of five columns of the killed run", [load_usage(folder, *_FIVE_COLUMNS) for _ in times])
    usage = run_command("report", folder)
    yield row("`report` on it (once)", [(usage.seconds, usage.cpu_s, usage.megabytes)])
    for kind in ("parquet", "csv"):
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            usage = run_command("export", folder, "--out", Path(scratch, f"moves.{kind}"))
        yield row(f"`export` of it to `.{kind}` (once)", [(usage.seconds, usage.cpu_s, usage.megabytes)])
