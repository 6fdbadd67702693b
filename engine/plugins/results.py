"""What each of a plug-in's functions may return, in words that both backends use."""

_WANTED = {
    "order": "an integer, higher for a move to try sooner",
    "on_cutoff": "nothing",
    "evaluate": "an integer, in centipawns",
    "prune": "True or False",
    "reduce": "an integer, in plies",
}
MAY_RETURN_NONE = ("on_cutoff", "prune")
TOO_LARGE = "OverflowError: the result {} is past 63 bits"


def wrong_result(hook: str, noun: str) -> str:
    hints = {
        "None": "; end every path with a `return`, like `return 0`",
        "a fraction": "; divide with //, or write `return int(...)`, as a variable that is ever a fraction stays one",
    }
    hint = "" if hook in MAY_RETURN_NONE else hints.get(noun, "")
    return f"{hook} must return {_WANTED[hook]}, and here it returns {noun}{hint}"
