"""The dialogue with an engine. Any failure loses that game, and the next game starts the engine again."""

import contextlib
from collections.abc import Callable, Iterator
from time import perf_counter_ns

import chess

from engine.time_manager import Clock
from harness.errors import RunError
from harness.players.entrant import Entrant
from harness.players.outside import OutsidePlayer, Patience, legal_move
from harness.players.process import deadline_in
from harness.players.protocol import Forfeit, Limit, Reply
from harness.players.termination import Termination
from harness.players.uci.connection import Connection
from harness.players.uci.info import SearchInfo
from harness.players.uci.options import Option, option_commands, read_option
from harness.players.uci.program import UciProgram

MIN_STARTUP_S = 30.0


class UciPlayer(OutsidePlayer):
    def __init__(self, entrant: Entrant) -> None:
        super().__init__(entrant)
        self.id_name: str | None = None
        self.declared: list[Option] = []
        self._program: UciProgram = entrant.player
        self._startup = Patience(max(self._program.timeout_s, MIN_STARTUP_S))
        self._engine: Connection | None = None

    def new_game(self, seed: int) -> None:
        if self._engine and self._engine.process.alive:
            self._engine.forget()
        else:
            self._start()
        self._settle(self._startup, "ucinewgame")

    def play(self, board: chess.Board, clock: Clock | None = None) -> Reply:
        info, go = SearchInfo(), go_command(self.entrant.limit, clock, board.turn)
        move = self.search(board, go, info, self.patience(clock, self._program.timeout_s))
        assert move
        counts, pv = self.possible_counts(info.counts()), self.legal_line(board, move, info.line.pv)
        return Reply(move, info.line.score, time_ns=self.spent_ns, pv=pv, **counts)

    def search(
        self,
        board: chess.Board,
        go: str,
        info: SearchInfo,
        patience: Patience,
        enough: Callable[[], bool] | None = None,
    ) -> chess.Move | None:
        """Fills `info` as the lines come. Once there is `enough` of them, the engine is closed, with no move."""
        # The wait keeps the position's set-up off the clock, and a last search's stray lines out of this one.
        self._settle(Patience(max(patience.seconds, self._program.timeout_s)), position_command(board))
        with self._talking(patience) as (engine, lines):
            start_ns = perf_counter_ns()
            engine.send(go)
            for line in lines:
                command, *words = line.split()
                if command == "bestmove":
                    self.spent_ns = max(engine.came_ns - start_ns, 0)
                    if move := legal_move(board, "".join(words[:1])):
                        return move
                    raise Forfeit(Termination.ILLEGAL_MOVE, f"answered '{line[:40]}' in {board.fen()}")
                if command == "info":
                    info.read(words)
                    if enough and enough():
                        break
        self.close()
        return None

    def stop(self) -> None:
        if engine := self._engine:
            engine.process.kill()

    def close(self) -> None:
        if engine := self._engine:
            self._engine = None
            engine.process.close()

    def _start(self) -> None:
        self.close()
        try:
            self._engine = Connection(self._program)
        except OSError as error:
            raise Forfeit(Termination.CRASH, str(error), "uci") from None
        declared = self.declared = list[Option]()
        with self._talking(self._startup, "uci") as (engine, lines):
            engine.send("uci")
            while (line := next(lines)) != "uciok":
                if option := read_option(line):
                    declared.append(option)
                elif (words := line.split())[:2] == ["id", "name"]:
                    self.id_name = "".join(filter(str.isprintable, " ".join(words[2:])))[:200] or None
        if (was := self.entrant.id_name) not in (None, self.id_name):  # A wrapper may start another engine.
            self.close()
            raise RunError(
                f"{self.entrant.name} was the engine '{was}' and is now '{self.id_name}'; put the first back"
            )
        engine.forget()  # Its greeting explains no failure.
        try:
            commands = option_commands(declared, self.entrant.options, self.entrant.chess960)
        except ValueError as error:
            self.close()
            raise Forfeit(Termination.CRASH, str(error), "options" if self.entrant.options else "uci") from None
        self._settle(self._startup, *commands, key="options" if self.entrant.options else "uci")

    def _settle(self, patience: Patience, *commands: str, key: str | None = None) -> None:
        """Send the commands, and wait until the engine has dealt with them."""
        with self._talking(patience, key) as (engine, lines):
            engine.send(*commands, "isready")
            while next(lines) != "readyok":
                pass

    @contextlib.contextmanager
    def _talking(self, patience: Patience, key: str | None = None) -> Iterator[tuple[Connection, Iterator[str]]]:
        """Any failure closes the engine, and becomes a `Forfeit` with its last words."""
        engine = self._engine
        assert engine
        try:
            yield engine, engine.lines(deadline_in(patience.seconds))
            return
        except TimeoutError:
            failure = patience.forfeit()
        except EOFError:
            failure = Forfeit(Termination.CRASH, f"the engine {engine.process.cause_of_death()}")
        except Forfeit as forfeit:
            failure = forfeit
        self.close()
        words = engine.last_words()
        raise Forfeit(failure.termination, failure.detail + f"; its last words: {words}" * bool(words), key)


def position_command(board: chess.Board) -> str:
    """With the game's moves, from which an engine knows the repetitions."""
    fen = board.root().fen(shredder=board.chess960, en_passant="fen")
    start = "startpos" if fen == chess.STARTING_FEN else f"fen {fen}"
    return " ".join(["position", start, *["moves"] * bool(board.move_stack), *(m.uci() for m in board.move_stack)])


def go_command(limit: Limit, clock: Clock | None, turn: chess.Color) -> str:
    fields: dict[str, int | None] = {}
    if clock:
        own = clock.time_ms, clock.increment_ms
        # Engines expect both clocks, so an opponent without one is shown with the engine's own.
        other = own if clock.opponent_time_ms is None else (clock.opponent_time_ms, clock.opponent_increment_ms)
        (wtime, winc), (btime, binc) = (own, other) if turn == chess.WHITE else (other, own)
        # Stockfish takes a time of 0 for no clock, and searches without end.
        fields = {"wtime": max(wtime, 1), "btime": max(btime, 1), "winc": winc, "binc": binc}
        fields["movestogo"] = clock.moves_to_go
    fields |= {"depth": limit.depth, "nodes": limit.nodes, "movetime": limit.time_ms}
    return " ".join(["go", *(f"{word} {value}" for word, value in fields.items() if value is not None)])
