"""A file's positions, chosen for their use, and the notes on what was mended or left out."""

from dataclasses import dataclass, field, replace

import chess

from harness.books.position import NEEDS_THE_KEY, Finding, Kind, Position, Remark
from harness.errors import InputError
from harness.languages import counted

_EXPLAINED, _LISTED = 5, 200
"""Of each kind of remark, so many are given in full. Of the other invalid lines, so many have their numbers given."""


@dataclass
class Book:
    source: str
    positions: list[Position]
    remarks: list[Remark] = field(default_factory=list)
    every: int | None = None
    """The plies between a game's positions, if it gave more than its last."""

    def add(self, finding: Finding, skip_invalid: bool) -> str | None:
        """Returns why the file must be refused, if it must."""
        if isinstance(finding, Position):
            self.positions.append(finding)
        elif finding.kind is Kind.INVALID and not skip_invalid:
            advice = "; correct it, or add 'skip_invalid: on' to go on without it"
            return finding.text if finding.text.endswith(NEEDS_THE_KEY) else finding.text + advice
        else:
            self.remarks.append(finding)
        return None

    def as_openings(self, notes: list[str]) -> list[Position]:
        """The different positions in which the game is not yet over."""
        self._note((Kind.INVALID, Kind.DROPPED_RIGHT, Kind.JOINED), notes)
        playable = self._without([p for p in self.positions if p.over], "the game is already over", notes)
        distinct = _distinct(playable)
        if repeats := len(playable) - len(distinct):
            notes.append(f"{self.source}: skipped {counted(repeats, 'repeated opening')}")
        return distinct

    def as_suite(self, notes: list[str]) -> list[Position]:
        """The positions that have a move to search, each with a name of its own."""
        self._note(tuple(Kind), notes)
        if self.every:
            return self._through_games(self.every, notes)
        stuck = [p for p in self.positions if p.over in (chess.Termination.CHECKMATE, chess.Termination.STALEMATE)]
        suite: dict[str, Position] = {}
        for number, position in enumerate(self._without(stuck, "there is no move to search", notes), 1):
            name = position.name or f"p{number}"
            while name in suite:
                name += f" ({number})"
            suite[name] = replace(position, name=name)
        return list(suite.values())

    def _through_games(self, every: int, notes: list[str]) -> list[Position]:
        """Games share openings and end in mates as a matter of course, so these are only counted."""
        playable = [position for position in self.positions if not position.over]
        if not playable:
            raise InputError(f"every: {every} gives no position, as no game goes on after {every} plies", self.source)
        distinct = _distinct(playable)
        notes.append(
            f"{self.source}: every: {every} gives {counted(len(distinct), 'position')}, leaving out "
            f"{len(playable) - len(distinct):,} repeated and {len(self.positions) - len(playable):,} finished"
        )
        if every % 2 == 0:
            notes.append(f"every: {every} is even, so a game's positions all have one side to move; odd gives both")
        return distinct

    def _note(self, kinds: tuple[Kind, ...], notes: list[str]) -> None:
        for kind in kinds:
            remarks = [remark for remark in self.remarks if remark.kind is kind]
            invalid = kind is Kind.INVALID
            if invalid and remarks:
                if not self.positions:
                    raise InputError(f"no position is valid: {remarks[0].text}", self.source, remarks[0].line)
                among = f"{len(remarks):,} of {len(remarks) + len(self.positions):,}"
                among = counted(len(remarks), "game") if self.every else among
                notes.append(f"{self.source}: skipped {among} as invalid")
            for remark in remarks[:_EXPLAINED]:
                notes.append(f"{self.source}, line {remark.line}: {'skipped: ' * invalid}{remark.text}")
            if rest := [str(remark.line) for remark in remarks[_EXPLAINED:]]:
                most = _LISTED if invalid else _EXPLAINED
                lines = ", ".join(rest[:most]) + (" and later" if len(rest) > most else "")
                where = f"lines {lines}" if len(rest) > 1 else f"line {lines}"
                notes.append(f"{self.source}: {len(rest):,} more {kind.value}, at {where}")

    def _without(self, skipped: list[Position], cause: str, notes: list[str]) -> list[Position]:
        if not self.positions:
            raise InputError("the file holds no position", self.source, 1)
        if not skipped:
            return self.positions
        if len(skipped) == len(self.positions):
            raise InputError(f"no position can be used: {cause} ({_ending(skipped[0])})", self.source, skipped[0].line)
        for position in skipped[:_EXPLAINED]:
            notes.append(f"{self.source}, line {position.line}: skipped, as {cause} ({_ending(position)})")
        if len(skipped) > _EXPLAINED:
            notes.append(f"{self.source}: skipped {len(skipped) - _EXPLAINED:,} more where {cause}")
        dropped = set(skipped)
        return [position for position in self.positions if position not in dropped]


def _distinct(positions: list[Position]) -> list[Position]:
    """The first of each."""
    first: dict[str, Position] = {}
    for position in positions:
        first.setdefault(position.key, position)
    return list(first.values())


def _ending(position: Position) -> str:
    return position.over.name.lower() if position.over else ""
