"""What is whole in a run's folder. `run`, `load` and `report` all take their answer from here. Nothing here writes.

A game is whole if `games.csv` has its row and `moves.csv` each of its plies. Whatever is not whole is either a crash's
unfinished tail or a fault. `games.pgn` and `entrants.csv` play no part, as they follow from the other files.
"""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.errors import InputError
from harness.players.termination import DRAWS, Termination
from harness.store import layout
from harness.store.config_changes import has_judge
from harness.store.manifest import Manifest
from harness.store.records import GameRecord, Judgement, Judgements, Parser, Search, cells_of, moves_hash, whole_number
from harness.store.source import Source, snapshot

_RENAMED = "is no entrant of this run's manifest; if a spreadsheet changed it, save as CSV UTF-8, with names as text"
_TERMINATIONS = frozenset(Termination)
_ROUNDING = 1e-5
"""A spreadsheet saves a number of twelve digits with six."""

_PLY = ("game_id", "ply", "entrant", "color", "move", "nodes", "time_ns")
"""The cells of a move that are checked against its game's row."""


class Fault(NamedTuple):
    path: Path
    text: str
    line: int | None = None

    def __str__(self) -> str:
        return str(InputError(self.text, self.path, self.line))


class Audit:
    def __init__(self, folder: Path, manifest: Manifest, *, listing: bool = True) -> None:
        """Without `listing`, `searches` may stay empty if nothing is at fault."""
        self.sources = snapshot(folder)
        self.games: dict[int, GameRecord] = {}
        """The whole games by id, in the file's order."""
        self.searches: dict[tuple[str, str], Search] = {}
        """The whole rows of `positions.csv`, by position and entrant."""
        self.judgements: Judgements = {}
        self.faults: list[Fault] = []
        """Rows are missing, doubled or unreadable, and no crash explains it. Only the first of each kind is listed."""
        self.edited: dict[int, Fault] = {}
        """Whole games whose rows disagree with each other."""
        self.torn: list[Fault] = []
        """Files whose lost end took more than the game in hand with it, as only a power cut or a bad copy does."""
        self._spoilt: defaultdict[str, set[int]] = defaultdict(set)
        self._names = {entrant["entrant"] for entrant in manifest["config"]["entrants"]}
        self._search_lines: dict[tuple[str, str], tuple[int, int]] = {}
        """Each search's line number, and a hash of the line."""
        self._kinds: set[tuple[str, str]] = set()
        self._read_games(self.sources[layout.GAMES])
        self._read_moves(self.sources[layout.MOVES], self.sources[layout.GAMES])
        if has_judge(manifest):
            self.sources[layout.JUDGEMENTS] = Source(folder / layout.JUDGEMENTS)
            self._read_judgements(self.sources[layout.JUDGEMENTS])
        # A run makes `games.csv` first, so no crash leaves the others without it.
        others = any((folder / name).exists() for name in (layout.MOVES, layout.PGN, layout.POSITIONS))
        if self.sources[layout.GAMES].absent and others and manifest["planned_games"]:
            self._fault(self.sources[layout.GAMES], "lost", "this file is missing or empty")
        if listing or self.faults or not self._plainly_whole(self.sources[layout.POSITIONS]):
            self._read_positions(self.sources[layout.POSITIONS])

    @property
    def sound_games(self) -> dict[int, GameRecord]:
        """Those that a run goes on from."""
        return {game_id: game for game_id, game in self.games.items() if game_id not in self.edited}

    def keeps(self, name: str) -> Callable[[int, bytes], bool]:
        """Whether a numbered line of a file belongs to what is whole and unedited."""
        spoilt, ids = self._spoilt[name], {b"%d" % game_id for game_id in self.sound_games}
        if name in (layout.POSITIONS, layout.JUDGEMENTS):
            return lambda number, _: number not in spoilt
        return lambda number, line: number not in spoilt and (line == b"\n" or line[: line.find(b",")] in ids)

    def disown_game(self, game_id: int, why: str) -> None:
        """For a caller that knows what the run should hold, as `disown_search` is."""
        self.edited.setdefault(game_id, Fault(self.sources[layout.GAMES].path, f"game {game_id} {why}"))

    def disown_search(self, key: tuple[str, str], why: str) -> None:
        self._fault(self.sources[layout.POSITIONS], "disowned", f"{key[0]} {why}", self._search_lines[key][0])
        del self.searches[key]

    def refusal(self, faults: list[Fault]) -> InputError:
        """Names each file's first fault, and the way on."""
        first = {fault.path: fault for fault in reversed(faults)}
        kept = f"{len(self.sound_games):,} whole game(s) and {len(self.searches):,} search(es)"
        return InputError(
            ".\n".join(map(str, reversed(first.values())))
            + ".\nNothing was changed. Restore the file, or use `run CONFIG --repair`: it copies the files to a backup "
            f"folder, keeps the {kept} of positions, and plays the rest."
        )

    def _fault(self, source: Source, kind: str, text: str, line: int | None = None) -> None:
        if line:
            self._spoilt[source.name].add(line)
        if (source.name, kind) not in self._kinds:
            self._kinds.add((source.name, kind))
            self.faults.append(Fault(source.path, text, line))

    def _lines(self, source: Source) -> Iterator[tuple[int, bytes]]:
        try:
            yield from source.lines()
        except InputError as error:
            self.faults.append(Fault(source.path, error.cause, error.line))

    def _sound_rows(
        self, source: Source, lines: Iterable[tuple[int, bytes]], *wanted: str
    ) -> Iterator[tuple[int, bytes, tuple[bytes, ...]]]:
        plain, match = source.plain_pattern(*wanted).fullmatch, source.row_pattern(*wanted).fullmatch
        for number, line in lines:
            if found := plain(line) or match(line):
                yield number, line, found.groups()
            elif line != b"\n":
                self._fault(source, "unreadable", _why_unreadable(source, line), number)

    def _read_games(self, source: Source) -> None:
        parse, doubtful = Parser(GameRecord, source.columns), set()
        for number, line, _ in self._sound_rows(source, self._lines(source)):
            try:
                game = parse(line)
            except ValueError:
                self._fault(source, "unreadable", "pair_id is empty", number)
                continue
            if strangers := {game.white, game.black} - self._names:
                self._fault(source, "stranger", f"{strangers.pop()!r} {_RENAMED}", number)
            elif game.game_id in self.games:
                self._fault(source, "doubled", f"this row repeats an earlier game_id, {game.game_id}", number)
                doubtful |= {game.game_id} if game != self.games[game.game_id] else set()
            else:
                self.games[game.game_id] = game
        for game_id in doubtful:
            del self.games[game_id]

    def _read_moves(self, moves: Source, games: Source) -> None:
        gathering: dict[int, dict[int, tuple[bytes, ...]]] = {
            game_id: {} for game_id, game in self.games.items() if game.plies
        }
        first_lines: dict[int, int] = {}
        last_whole_line = 0

        def finish(game: GameRecord, columns: Sequence[Sequence[bytes]], line: int) -> None:
            nonlocal last_whole_line
            last_whole_line = line
            del gathering[game.game_id]
            if disagreement := _disagreement(game, *columns[2:]):
                text = f"game {game.game_id} was edited here or in {layout.GAMES}: they disagree on {disagreement}"
                self.edited[game.game_id] = Fault(moves.path, text)

        def one_by_one() -> Iterator[tuple[int, bytes]]:
            """Nearly every game is one plain block, and is taken at a stroke. These are the other lines."""
            lines, plain_rows = self._lines(moves), moves.plain_pattern(*_PLY).findall
            for first in lines:
                key = first[1].partition(b",")[0]
                game = self.games.get(int(key)) if key.isdigit() and len(key) < 19 else None
                if not game or gathering.get(game.game_id) != {}:
                    yield first
                    continue
                block = [first, *itertools.islice(lines, game.plies - 1)]
                found = list(zip(*plain_rows(b"".join([line for _, line in block])), strict=True))
                if found and found[:2] == [(key,) * game.plies, _numerals(game.plies)]:
                    finish(game, found, block[-1][0])
                else:
                    yield from block

        for number, _, cells in self._sound_rows(moves, one_by_one(), *_PLY):
            game_id, ply = int(cells[0]), int(cells[1])
            plies = gathering.get(game_id)
            if not plies:
                first_lines.setdefault(game_id, number)
            if game_id not in self.games:
                continue
            game = self.games[game_id]
            if plies is None or ply in plies or not 0 < ply <= game.plies:
                self._fault(moves, "doubled", f"game {game_id} has ply {ply} twice, or is not that long", number)
                continue
            plies[ply] = cells
            if len(plies) == game.plies:
                finish(game, list(zip(*(plies[at] for at in sorted(plies)), strict=True)), number)

        short, unlisted = list(gathering), [game_id for game_id in first_lines if game_id not in self.games]
        at_the_end = all(first_lines.get(game_id, math.inf) > last_whole_line for game_id in (*short, *unlisted))
        listed_last = [game_id for game_id, game in self.games.items() if game.plies][-len(short) :] == short
        # A kill leaves one game's moves without its row. A power cut may take more from a file, and tears it.
        if unlisted and not (at_the_end and games.start and (games.torn or len(unlisted) == 1)):
            state = "is missing or empty, and so has no row" if games.absent else "has no sound row"
            self._fault(games, "lost", f"this file {state} for {_some(unlisted)}, whose moves are in {layout.MOVES}")
        if short and not (at_the_end and listed_last and moves.torn):
            state = "is missing or empty, and so lacks" if moves.absent else "lacks"
            hint = " (a spreadsheet keeps only 1,048,576 rows)" if moves.resaved else ""
            self._fault(moves, "lost", f"this file {state} moves of {_some(short)}, which {layout.GAMES} lists{hint}")
        for source, lost in ((games, unlisted if len(unlisted) > 1 else []), (moves, short)):
            if lost:
                self.torn.append(Fault(source.path, f"it ends in mid-row, so {len(lost):,} game(s) are not whole"))
        for game_id in short:
            del self.games[game_id]

    def _plainly_whole(self, positions: Source) -> bool:
        """It is only a quicker way to say yes. `_read_positions` has the last word on all other files."""
        if positions.resaved:
            return False
        match = positions.plain_pattern("position_id", "entrant", "fen").fullmatch
        bits = {layout.text_cell(name).encode(): 1 << at for at, name in enumerate(self._names)}
        searched, fens = dict[bytes, int](), dict[bytes, bytes]()
        for _, line in positions.lines():
            if not (found := match(line)):
                return False
            position_id, entrant, fen = found.groups()
            earlier = searched.get(position_id, 0)
            searched[position_id] = now = earlier | bits.get(entrant, 0)
            if now == earlier or fens.setdefault(position_id, fen) != fen:
                return False
        return len({_text_of(cell) for cell in fens}) == len(fens)

    def _read_positions(self, source: Source) -> None:
        """A row that is missing is no fault: no other row depends on it, and it is searched again."""
        fens, doubtful, lines = dict[str, str](), set(), self._search_lines
        text = functools.cache(_text_of)
        for number, line, cells in self._sound_rows(source, self._lines(source), *Search._fields):
            key = position_id, entrant = text(cells[0]), text(cells[1])
            fen = text(cells[2])
            if entrant not in self._names:
                self._fault(source, "stranger", f"{entrant!r} {_RENAMED}", number)
            elif key in lines:
                self._fault(source, "doubled", "this row repeats an earlier position_id and entrant", number)
                doubtful |= {position_id} if lines[key][1] != hash(line) else set()
            elif fens.setdefault(position_id, fen) != fen:
                self._fault(source, "fen", f"the fen of {position_id} differs from an earlier row's", number)
                doubtful.add(position_id)
            else:
                self.searches[key] = Search(position_id, entrant, fen, whole_number(cells[3]) if cells[3] else None)
                lines[key] = number, hash(line)
        for key in [key for key in self.searches if key[0] in doubtful]:
            self._spoilt[source.name].add(lines[key][0])
            del self.searches[key]

    def _read_judgements(self, source: Source) -> None:
        """Each row stands alone, so a missing one is no fault either. A position's rows must agree on the best."""
        parse, best, doubtful = Parser(Judgement, source.columns), dict[str, tuple[str, int]](), set()
        numbers: dict[tuple[str, str], int] = {}
        for number, line, _ in self._sound_rows(source, self._lines(source)):
            try:
                own = parse(line)
            except ValueError:
                self._fault(source, "unreadable", "score or best_score is empty", number)
                continue
            key, stated = (own.fen, own.move), (own.best_move, own.best_score)
            if key in numbers:
                self._fault(source, "doubled", "this row repeats an earlier fen and move", number)
                doubtful |= {own.fen} if own != self.judgements[key] else set()
            elif best.setdefault(own.fen, stated) != stated or (own.move == own.best_move and own.score != stated[1]):
                self._fault(source, "best", "this position's rows disagree on the judge's own move", number)
                doubtful.add(own.fen)
            else:
                self.judgements[key], numbers[key] = own, number
        for key in [key for key in numbers if key[0] in doubtful]:
            self._spoilt[source.name].add(numbers[key])
            del self.judgements[key]


@functools.lru_cache(maxsize=1024)
def _numerals(count: int) -> tuple[bytes, ...]:
    return tuple(b"%d" % number for number in range(1, count + 1))


def _text_of(cell: bytes) -> str:
    return layout.unguarded(cells_of(cell)[0])


def _some(game_ids: list[int]) -> str:
    return f"game {game_ids[0]}" + (f" and {len(game_ids) - 1:,} more" if len(game_ids) > 1 else "")


def _why_unreadable(source: Source, line: bytes) -> str:
    try:
        cells = cells_of(line)
    except ValueError:
        return "this is not a row of CSV"
    if len(cells) != len(source.columns):
        return f"the row has {len(cells)} cell(s), not {len(source.columns)}"
    for column, cell in zip(source.columns, cells, strict=True):
        if not source.cell_pattern(column).fullmatch(layout.csv_line([cell])[:-1] if '"' in cell else cell):
            if column == "white_score":
                return "white_score must be 1, 0.5 or 0 in every row"
            if column in ("fen", "opening_fen"):
                return f"{column} is '{cell[:90]}', which is no FEN"
            if layout.is_number(column):
                return f"{column} is '{cell[:40]}', not a plain number; a spreadsheet may have added separators"
    return "the row has a stray quote or control character"


def _disagreement(game: GameRecord, *columns: Sequence[bytes]) -> str | None:
    """What a game's row says that its moves do not."""
    entrants, colors, moves, nodes, times = columns
    if moves_hash(game.opening_fen, b" ".join(moves).decode()) != game.moves_hash:
        return "the moves"
    sides = (game.white, game.white_nodes, game.white_time_ns), (game.black, game.black_nodes, game.black_time_ns)
    for first, (name, *totals) in enumerate(sides if colors[0] == b"white" else sides[::-1]):
        if any(layout.unguarded(cells_of(cell)[0]) != name for cell in set(entrants[first::2])):
            return "who played"
        for total, cells, what in zip(totals, (nodes, times), ("the nodes", "the times"), strict=True):
            given = list(filter(None, cells[first::2]))
            found = sum(map(int if b"".join(given).isdigit() else whole_number, given))
            if abs(found - (total or 0)) > (found * _ROUNDING if found >= 10**11 else 0):
                return what
    mated = game.termination == Termination.CHECKMATE and game.white_score != (colors[-1] == b"white")
    drawn = (game.termination in DRAWS) != (game.white_score == 0.5)
    return "the result" if mated or drawn or game.termination not in _TERMINATIONS else None
