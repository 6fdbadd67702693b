"""What to write here for each word of fastchess and cutechess. A test holds docs/guide/from-fastchess.md to it."""

_ADVICE = {
    "engine": "Write one item under `entrants` for each engine",
    "each": "Write the key in every entrant, or share it with YAML's `&anchor` and `<<: *anchor`",
    "cmd args arg": "Write the program and its arguments in an entrant, as in `uci: ./engine --flag`",
    "option": "Write `options: {Hash: 16}` in an entrant",
    "tc nodes depth": "Write the same key in each entrant",
    "plies": "Write `depth` in an entrant to limit its search, or `plies` beside a book's `file` to cut its lines",
    "st": "Write `time_ms` in an entrant, in milliseconds",
    "timemargin": "Write `margin_ms` in an entrant that has a `tc`",
    "tscale": "Write `timeout_s` in an entrant, in seconds",
    "dir": "Leave it out. An engine starts in the config's folder",
    "proto": "Leave it out. Engines must speak UCI",
    "recover restart": "Leave it out. An engine is started again after it fails, but not after every game",
    "rounds games": "Write `matches: {pairing: round_robin, games: N}`, where N is rounds times games",
    "repeat noswap reverse policy": "Leave it out. Two entrants always play an opening twice, with the colours swapped",
    "tournament seeds": (
        "Write `pairing: round_robin` or `pairing: gauntlet` under `matches`. Only the first entrant leads a gauntlet"
    ),
    "variant": "Write `chess960: on` under `matches`. There are no other variants",
    "openings book": "Write `openings: {file: book.epd}` under `matches`. All entrants share the book",
    "format": "Leave it out. A book's extension gives its format",
    "order start": "Leave it out. A book is used in a random order, which follows from `seed`",
    "srand": "Write `seed` at the top of the config",
    "sprt": "Write `sprt: {elo0: 0, elo1: 5}` under `matches`",
    "concurrency": "Give `run` the flag `--workers N`. The default is one for each core",
    "draw": "Write `adjudication: {draw: {after_ply: 80, plies: 16, score: 10}}` under `matches`",
    "resign": "Write `adjudication: {resign: {plies: 6, score: 900}}` under `matches`",
    "movecount": "Write `plies`, with twice the number",
    "movenumber": "Write `after_ply`, with twice the number",
    "twosided": "Leave it out. Both sides must always agree",
    "maxmoves": "Write `max_plies` under `matches`, with twice the number",
    "tb": "Write `adjudication: {tablebase: FOLDER}` under `matches`",
    "tbpieces tbignore50 tbadjudicate": (
        "Leave it out. Every table in the folder decides wins and draws, under the fifty-move rule"
    ),
    "event": "Write `name` at the top of the config",
    "pgnout": "Leave it out. Every run writes `games.pgn` in its folder, which `--out DIR` chooses",
    "config autosaveinterval": "Leave it out. Every game is saved, and the same command resumes a run",
    "ratinginterval scoreinterval outcomeinterval": "Give `run` the flag `--watch`, to follow the scores in a browser",
    "output resultformat": "Leave it out. Every run ends with a report",
}
_NO_EQUIVALENT = (
    "epdout site wait log debug use-affinity force-concurrency show-latency quick crc32 bookmode bookdepth "
    "conf initstr stderr ponder trust whitepov"
)
ADVICE = {word: advice for words, advice in _ADVICE.items() for word in words.split()}
ADVICE |= dict.fromkeys(_NO_EQUIVALENT.split(), "Leave it out. There is no equivalent")


def their_word(given: object) -> str:
    """The word in `-rounds`, `--rounds=5` or `option.Hash`, if it is one of theirs."""
    word = str(given).lstrip("-").partition("=")[0].partition(".")[0].lower()
    return word if word in ADVICE else ""
