"""PGN text, split into games.

`chess.pgn` passes over what it does not know (it reads German `Sf3` as the pawn move `f3`) and gives no
line numbers. So the text is split into tokens here, and python-chess judges each move.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.books.archives import open_contents
from harness.books.game import FIRST_MOVE, Game, Replayer
from harness.books.position import Finding
from harness.files.text import lines_of

_TOKEN = re.compile(
    r"""\s*(?:
      e\.p\. | (?P<move>[A-Za-z](?:(?!1-0|0-1|1/2)[^\s(){};$*\[])*(?:(?<=[18])\([QRBN]\)[+\#]?)?)
    | (?P<tag>\[\s*(?P<key>\w+)\s+"(?P<value>[^\n]*?)"\s*\]) | (?P<bad_tag>\[[^\n]*)
    | (?P<result>1[-–]0|0[-–]1|1/2(?:[-–]1/2)?|½[-–]½|\*)
    | \d+\s*(?:\.\s*\.|…)[.…]*                                  # Black's move number
    | (?P<number>\d+\s*\.|[1-9]\d*(?=[\s{a-hKQRBNO]|\Z))
    | \{(?P<comment>[^}\n]*(?:\n(?!\[Event\ ")[^}\n]*)*)\}      # A comment ends within its game.
    | ;[^\n]* | ^%[^\n]* | \$\d+ | [.…]+ | [!?]+ | [-+\#=/±∓∞]+(?!\S)(?<!\s--)
    | (?P<open>\() | (?P<close>\)) | (?P<word>[^\s(){};$*]+|\S) | \Z)""",
    re.VERBOSE | re.MULTILINE,
)
_TAG_LINE = re.compile(r'\[\w+ "')
_STANDARD = ("", "standard", "chess", "normal", "classical", "from position")
_UNMATCHED = "the brackets of a variation do not match"


def read_pgn(text: str, _source: str, replayer: Replayer) -> Iterator[Finding]:
    for game in split_games(text, 1):
        yield from replayer.findings(game)


def split_games(text: str, line: int) -> Iterator[Game]:
    """A game ends at its result, or else where the next one's tags or first move begin."""
    game: Game | None = None
    variations = seen = 0
    for token in _TOKEN.finditer(text):
        if (kind := token.lastgroup) is None:
            continue
        if kind == "comment":
            if game and not variations:
                game.comments[len(game.moves)] = f"{game.comments.get(len(game.moves), '')} {token[kind]}"
            continue
        at = token.start(kind)
        if game and kind != "move" and _begins_another(game, token, variations):
            if variations:
                game.fail(_UNMATCHED, at, local=token.lastgroup == "tag")
            yield game
            game, variations = None, 0
        if game is None:
            line, seen = line + text.count("\n", seen, at), at
            game = Game(text, at, line)
        if token[kind] == "{":
            game.fail("a comment is opened and never closed", at, local="Event" in game.tags)
        elif kind in ("move", "word"):
            if not variations:
                game.moves.append(token[kind])
                game.offsets.append(at)
        elif kind == "number":
            game.numbered = True
        elif kind == "tag":
            _add_tag(game, token["key"], token["value"], at)
        elif kind == "bad_tag":
            game.fail(f'expected a tag such as [Event "name"], got {token[kind][:40]!r}', at)
        elif kind == "open":
            variations += 1
        elif kind == "close":
            if not variations:
                game.fail(_UNMATCHED, at, local=True)
            variations = max(0, variations - 1)
        elif not variations:
            game.result = token[kind]
            yield game
            game = None
    if game:
        if variations:
            game.fail("a variation is opened and never closed, so this game runs to the end of the file", game.start)
        yield game


def stream_games(path: Path, on_cut: Callable[[], None]) -> Iterator[Game]:
    """The games of a file of any size, which may be packed. `on_cut` is called if an archive ends too soon."""
    lines, first, ended = list[str](), 1, False
    with open_contents(path, (".pgn",)) as (_, _, file):
        try:
            for line in lines_of(file):
                if ended and _TAG_LINE.match(line):
                    yield from split_games("".join(lines), first)
                    lines, first = [], first + len(lines)
                lines.append(line)
                ended = ended if line.isspace() else line.rstrip().endswith(("1-0", "0-1", "1/2", "*"))
        except EOFError:
            on_cut()
    yield from split_games("".join(lines), first)


def is_variant(game: Game) -> bool:
    return game.tags.get("Variant", "").lower() not in _STANDARD and not game.names_chess960


def _begins_another(game: Game, token: re.Match[str], variations: int) -> bool:
    if token.lastgroup == "tag":
        return bool(game.moves or variations) or token["key"] in game.tags
    if token.lastgroup == "bad_tag":
        return bool(game.moves) and token.string[token.start("bad_tag") - 1] == "\n"
    if token.lastgroup != "number" or variations or not game.moves or token["number"].rstrip(". \t\n") != "1":
        return False
    if game.fault and game.tags:
        return False
    if "FEN" in game.tags:
        if len(game.moves) > 1:
            game.fail("the moves start again from 1; end each game with a result, such as *", token.start("number"))
        return False
    # After a single move, the number may be that of Black's reply.
    return len(game.moves) > 1 or bool(FIRST_MOVE.match(token.string[token.end() : token.end() + 20].lstrip()))


def _add_tag(game: Game, key: str, value: str, at: int) -> None:
    game.tags[key] = value
    if key == "Variant" and is_variant(game):
        game.fail(f"this game is of the variant {value}; only standard chess and Chess960 are supported", at)
    if key == "FEN":
        game.fen_offset = at
