"""The progress bar. Its estimate weighs the work left by entrant, as one game may cost a thousand others."""

import contextlib
import sys
from collections import Counter
from time import perf_counter

from tqdm import tqdm


def say(message: str) -> None:
    with contextlib.suppress(BrokenPipeError):  # A run goes on if nobody listens.
        tqdm.write(message, file=sys.stderr)


class Progress:
    def __init__(self, unit: str, total: int, finished: int, left: Counter[str], quiet: bool, capped: bool) -> None:
        """`left` counts each entrant's jobs still to come. `capped` says that the run may stop before `total`."""
        self._total, self._left, self._capped = total, left, capped
        self._seconds: dict[str, float] = dict.fromkeys(left, 0.0)
        self._measured: Counter[str] = Counter()
        self._start = self._shown_at = perf_counter()
        self._interval_s = 0.2 if sys.stderr.isatty() or "ipykernel" in sys.modules else 2.0
        self._status, self.finished = "", finished
        self._bar = tqdm(
            total=total,
            initial=finished,
            desc=unit,
            disable=quiet,
            mininterval=self._interval_s,
            bar_format="{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}{postfix}]",
            postfix="estimating",
        )

    def add(self, seconds: dict[str, float], status: str = "", units: int = 1) -> None:
        for entrant, spent in seconds.items():
            self._left[entrant] -= units
            self._measured[entrant] += units
            self._seconds[entrant] = self._seconds.get(entrant, 0.0) + spent
        self._status = status
        self.finished += units
        self._bar.n = min(self.finished, self._total)
        self.tick()

    def tick(self) -> None:
        if perf_counter() - self._shown_at >= self._interval_s:
            self._shown_at = perf_counter()
            self._bar.set_postfix_str(", ".join(filter(None, [self._estimate(), self._status])))

    def close(self) -> None:
        self._bar.set_postfix_str(self._status, refresh=False)
        self._bar.close()

    def seconds_left(self) -> float | None:
        """Each entrant's mean cost times its jobs left, at the pace so far. It leaves out entrants not yet seen."""
        spent = sum(self._seconds.values())
        if not spent:
            return None
        work = sum(self._seconds[name] / count * max(0, self._left[name]) for name, count in (+self._measured).items())
        return work * (perf_counter() - self._start) / spent

    def _estimate(self) -> str:
        seconds = self.seconds_left()
        if seconds is None:
            return "estimating"
        unseen = any(count > 0 and not self._measured[name] for name, count in self._left.items())
        word = "at most" if self._capped else "at least" if unseen else "about"
        return f"{word} {tqdm.format_interval(seconds)} left"
