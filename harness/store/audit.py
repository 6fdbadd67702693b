"""Look over files that are not as the record says, and note in their `Contents` what is unfinished, lost or edited.

A unit that the record lacks, as all do in formats 1 and 2, is taken on trust, if a game's two files agree.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.languages import counted
from harness.matches.judging import loss_cp
from harness.players.termination import Termination, fits
from harness.store import layout
from harness.store.checksums import HEADER, header_checksum, row_checksum, summed_columns, unit_key
from harness.store.contents import Contents, Fault
from harness.store.csv_reader import lines_of, where
from harness.store.frames import read_frame
from harness.store.layout import CHECKSUM, GAMES, JUDGEMENTS, LINE, MOVES, POSITIONS
from harness.store.records import GameRecord, moves_hash
from harness.store.source import Source, Start

_ENTRANTS = {GAMES: ("white", "black"), POSITIONS: ("entrant",)}
_PLY = ("entrant", "color", "move", "nodes", "time_ns")
_CALLED = {POSITIONS: "the search of {} by {}", JUDGEMENTS: "the judgement of {1} in {0}"}
_FEN = r"^ *[1-8a-zA-Z/]+ [wb] [KQkqA-Ha-h-]+ [a-h36-]+ \d+ \d+$"
_RENAMED = "is no entrant of this run's manifest; if a spreadsheet changed it, save as CSV UTF-8, with names as text"
_TERMINATIONS = frozenset(Termination)
_ROUNDING = 1e-5
"""A spreadsheet saves a number of twelve digits with six."""


def audit(contents: Contents, *, to_record: bool, move_columns: Sequence[str] = ()) -> pd.DataFrame:
    """Returns the rows of `moves.csv` that it read, in order and with `move_columns`, to spare a second reading.

    Unless the rows are `to_record`, checksums are worked out only where the record has some to compare.
    """
    names, frames, rows = [entrant["entrant"] for entrant in contents.manifest["config"]["entrants"]], {}, {}
    trusted = (GAMES, MOVES) if _games_were_only_added(contents, to_record) else ()
    for name, source in contents.sources.items():
        source.start = source.start if name in trusted else Start()
        order, cells, extra = (["game_id", "ply"], _PLY, move_columns) if name == MOVES else ([], (), ())
        recorded, keys = {} if name in trusted else contents.record.units(name), order or list(layout.UNIT[name])
        columns, summed = [*keys, *cells, LINE, CHECKSUM], to_record or bool(recorded)
        wanted, covered = list(dict.fromkeys([*columns, *extra])), _recorded_columns(source, recorded.get(HEADER))
        frames[name] = read_frame(source, wanted, order, _checked(source, extra, names, covered if summed else ()))
        rows[name] = _readable(source, frames[name][columns], keys)
        if source.problems:
            contents.faults.append(Fault(source.path, source.problems[line := min(source.problems)], line))
        if summed:
            _compare(contents, source, rows[name], recorded)
    _match_games(contents, rows[GAMES], rows[MOVES])
    # `loss_cp` is filled in later, so no checksum covers it. It follows from the judgement.
    for own in (own for own in contents.searches.values() if own.loss_cp is not None):
        judged = contents.judgements.get((own.fen, own.move))
        wrong = own.loss_cp != loss_cp(judged.best_score, judged.score) if judged else JUDGEMENTS not in rows
        if wrong and unit_key(own.fen, own.move) not in contents.edited[JUDGEMENTS]:
            text = f"{_CALLED[POSITIONS].format(*own)} was edited: its loss_cp is not the judge's"
            contents.edited[POSITIONS].setdefault(unit_key(*own[:2]), Fault(contents.folder / POSITIONS, text))
    return frames[MOVES]


def _games_were_only_added(contents: Contents, to_record: bool) -> bool:
    """Whether the record vouches for both files but for some new games at their ends, as after a kill."""
    games, moves, record = contents.sources[GAMES], contents.sources[MOVES], contents.record
    if not (games.start.lines and moves.start.lines) or (to_record and record.has_gaps()):
        return False
    if record.is_sealed:
        return all(own.lines == own.start.lines for own in (games, moves))
    tables = (table for own in (games, moves) for table in own.tables(["game_id"], past_start=True))
    added = np.unique([game_id for table in tables for game_id in table["game_id"].unique().to_pylist()])
    old = (where(table, table[LINE].to_numpy() <= games.start.lines) for table in games.tables(["game_id"]))
    return not any(np.isin(table["game_id"], added).any() for table in old)


def _recorded_columns(source: Source, header: int | None) -> tuple[str, ...]:
    """All of them, unless a kill came after the file had gained columns and before the record knew."""
    known = layout.widened(source.name, layout.COLUMNS[source.name], source.columns)
    starts = (source.columns[:count] for count in range(len(source.columns), 0, -1))
    gained = (own for own in starts if header_checksum(own) == header and set(source.columns[len(own) :]) <= set(known))
    return next(gained, source.columns)


def _checked(source: Source, extra: Sequence[str], entrants: list[str], summed: Sequence[str]) -> Iterator[pa.Table]:
    """The rows with their checksums of `summed`. One with an impossible cell is added to the source's problems."""
    others = summed_columns(source.name, summed)
    for table in source.tables(list(dict.fromkeys([*source.columns, *extra])), past_start=True):
        for column in _ENTRANTS.get(source.name, ()):
            _reject(source, table, column, pc.is_in(table[column], pa.array(entrants)), _RENAMED)
        fen = "opening_fen" if source.name == GAMES else "fen"
        _reject(source, table, fen, pc.match_substring_regex(table[fen], _FEN), "is no FEN")
        if source.name == GAMES:
            _reject(source, table, "white_score", np.isin(table["white_score"], [0, 0.5, 1]), "must be 1, 0.5 or 0")
        sums = [row_checksum(source.name, own) for own in lines_of(table, others)] if summed else [0] * len(table)
        yield table.append_column(CHECKSUM, pa.array(sums, pa.int64()))


def _readable(source: Source, rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    again = rows.duplicated(keys)
    if again.any():  # If two such rows differ, neither is known to be right.
        again |= rows.groupby(keys, dropna=False)[CHECKSUM].transform("nunique") > 1
        text = f"this row repeats an earlier {' and '.join(keys)}"
        source.problems |= dict.fromkeys(rows[LINE][again].tolist(), text)
    rows = rows[~rows[LINE].isin(source.problems)] if source.problems else rows
    return rows.fillna(dict.fromkeys(rows.select_dtypes("str"), ""))


def _reject(source: Source, table: pa.Table, column: str, good: Any, why: str) -> None:
    for row in table.select([column, LINE]).filter(~np.asarray(good)).to_pylist():
        source.problems[row[LINE]] = f"{column} '{str(row[column])[:90]}' {why}"


def _compare(contents: Contents, source: Source, rows: pd.DataFrame, recorded: dict[str, int]) -> None:
    """A unit that the record lacks is a person's if the record is complete, or if it has the cells of a lost one."""
    header = recorded.pop(HEADER, None)
    renamed = not source.resaved and header not in (None, header_checksum(_recorded_columns(source, header)))
    complete = contents.record.is_sealed and header is not None and not contents.record.damaged
    sums = rows.groupby(list(layout.UNIT[source.name]), as_index=False, sort=False)
    units = {unit_key(*own[:-2]): own for own in sums.agg({LINE: "min", CHECKSUM: "sum"}).itertuples(index=False)}
    contents.checksums[source.name] = {key: int(own[-1]) for key, own in units.items()}
    gone = {checksum for key, checksum in recorded.items() if key not in units}
    for key, (*cells, line, checksum) in units.items():
        if renamed or (checksum != recorded[key] if key in recorded else complete or checksum in gone):
            text = f"{_CALLED.get(source.name, 'game {}').format(*cells)} was edited" + " (in the header)" * renamed
            contents.edited[source.name][key] = Fault(source.path, text, line)


def _match_games(contents: Contents, game_rows: pd.DataFrame, move_rows: pd.DataFrame) -> None:
    """A game is whole if `games.csv` has its row and `moves.csv` each of its plies. The others are left out."""
    games, moves = contents.sources[GAMES], contents.sources[MOVES]
    audited, played = set(game_rows["game_id"].tolist()), _played(move_rows)
    listed = {game_id: game for game_id, game in contents.games.items() if game_id in audited}
    whole, last_whole_line = {key for key, game in listed.items() if not game.plies and key not in played}, 1
    for game_id, own in played.items():
        if (game := listed.get(game_id)) and (own.first_ply, own.last_ply, own.plies) == (1, game.plies, game.plies):
            whole.add(game_id)
            last_whole_line = max(last_whole_line, own.last_line)
            if cause := _disagreement(game, own):
                name = GAMES if (key := str(game_id)) in contents.edited[GAMES] else MOVES
                text = f"game {game_id} was edited: {GAMES} and {MOVES} disagree on {cause}"
                contents.edited[name][key] = Fault(contents.folder / name, text)
    short, unlisted = [own for own in listed if own not in whole], [own for own in played if own not in listed]
    games.left_out = game_rows[LINE][game_rows["game_id"].isin(short)].tolist()
    moves.left_out = move_rows[LINE][~move_rows["game_id"].isin(whole)].tolist()
    for game_id in short:
        del contents.games[game_id]
    for key, name in itertools.product(map(str, short + unlisted), (GAMES, MOVES)):
        contents.edited[name].pop(key, None)
        contents.checksums[name].pop(key, None)

    # A kill leaves one game's moves without its row. A power cut or a copy may take more from a file's end.
    at_the_end = all(line > last_whole_line for line in moves.left_out)
    listed_last = [game_id for game_id, game in listed.items() if game.plies][-len(short) :] == short
    interrupted = (contents.folder / layout.OWNER).exists()
    crashed = {
        games: games.lines and (games.ends_in_mid_line or interrupted or len(unlisted) == 1),
        moves: listed_last and (moves.ends_in_mid_line or (interrupted and moves.lines)),
    }
    hint = " (a spreadsheet keeps only 1,048,576 rows)" if moves.resaved else ""
    for source, lost, text in (
        (games, unlisted, f"has no sound row for {{}}, whose moves are in {MOVES}"),
        (moves, short, f"lacks moves of {{}}, which {GAMES} lists{hint}"),
    ):
        if lost and not (at_the_end and crashed[source]):
            some = f"game {lost[0]}" + (f" and {len(lost) - 1:,} more" if len(lost) > 1 else "")
            state = "is missing or empty, and so " if source.absent else ""
            contents.faults.append(Fault(source.path, f"this file {state}{text.format(some)}"))
        elif len(lost) > (source is games):
            how = "in mid-row" if source.ends_in_mid_line else "early"
            contents.torn.append(Fault(source.path, f"it ends {how}, which cuts off {counted(len(lost), 'game')}"))
    if games.absent and contents.manifest["planned_games"] and any(own.lines > 1 for own in contents.sources.values()):
        contents.faults.append(Fault(games.path, "this file is missing or empty"))


def _played(rows: pd.DataFrame) -> dict[int, Any]:
    """What the sorted rows of `moves.csv` hold of each game."""
    games = rows.groupby("game_id").agg(
        plies=("ply", "size"), first_ply=("ply", "min"), last_ply=("ply", "max"), last_line=(LINE, "max")
    )
    ends = np.cumsum([0, *games["plies"]])
    moves = pa.LargeListArray.from_arrays(ends, pa.table(rows[["move"]])["move"].combine_chunks())
    games["moves"] = pc.binary_join(moves, pa.scalar(" ", pa.large_string())).to_pylist()
    games["last_color"] = rows["color"].take(ends[1:] - 1).tolist()
    sides: dict[int, dict[tuple[str, str], list[int]]] = {game_id: {} for game_id in games.index.tolist()}
    totals = rows.groupby(["game_id", "color", "entrant"], as_index=False, sort=False)[["nodes", "time_ns"]].sum()
    for game_id, color, entrant, *sums in totals.to_numpy().tolist():
        sides[game_id][color, entrant] = sums
    games["sides"] = pd.Series(sides)
    return dict(zip(sides, games.astype(object).itertuples(), strict=True))


def _disagreement(game: GameRecord, played: Any) -> str | None:
    """What a game's row says that its moves do not."""
    if moves_hash(game.opening_fen, played.moves) != game.moves_hash:
        return "the moves"
    stated = {
        ("white", game.white): (game.white_nodes, game.white_time_ns),
        ("black", game.black): (game.black_nodes, game.black_time_ns),
    }
    if played.sides.keys() - stated.keys():
        return "who played"
    for side, totals in stated.items():
        for total, found, what in zip(totals, played.sides.get(side, (0, 0)), ("the nodes", "the times"), strict=True):
            if abs(found - (total or 0)) > (found * _ROUNDING if found >= 10**11 else 0):
                return what
    mated = game.termination == Termination.CHECKMATE and game.white_score != (played.last_color == "white")
    drawn = not fits(game.termination, game.white_score)
    return "the result" if mated or drawn or game.termination not in _TERMINATIONS else None
