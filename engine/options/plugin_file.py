"""What a plug-in's file declares, read without running it."""

import ast
import hashlib
import keyword
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path

from engine import values
from engine.errors import PluginError

HOOKS = {
    "order": ("node", "move"),
    "on_cutoff": ("node", "move"),
    "evaluate": ("node",),
    "prune": ("node", "move"),
    "reduce": ("node", "move"),
}
"""The functions that the search calls, with their arguments."""
COLUMN_PREFIX = "plugin_"
LARGEST_NUMBER = 10**15
"""Of a parameter or a counter. A spreadsheet holds no more digits."""
_MAX_BYTES = 1_000_000
DECLARATIONS = {"PARAMS": '{"bonus": 20}', "COUNTERS": '("tries",)', "MEMORY": "64 * 64"}
"""What a file may declare, with an example of each."""


@dataclass(frozen=True)
class Plugin:
    name: str
    """Its path as it was written."""
    sha256: str
    source: str = field(repr=False, compare=False)
    """The text when it was read. Workers run this, so a later edit cannot mix into a run."""
    path: str = field(repr=False)
    hooks: tuple[str, ...]
    params: tuple[tuple[str, int], ...]
    counters: tuple[str, ...]
    has_memory: bool
    reads_static: bool

    def __str__(self) -> str:
        return self.name

    @property
    def is_stateful(self) -> bool:
        """If not, a call whose answer is never needed may be left out."""
        return self.has_memory or bool(self.counters)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(COLUMN_PREFIX + counter for counter in self.counters)


def read_plugin(name: str, folder: Path) -> Plugin:
    """Raises `PluginError`."""
    path = (folder / name).absolute()
    source = _read_source(name, path)
    try:
        compile(source, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise PluginError(name, getattr(error, "lineno", None), getattr(error, "msg", str(error))) from None
    tree = ast.parse(source)
    declared = declarations(tree)
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return Plugin(
        name,
        hashlib.sha256(source.encode()).hexdigest(),
        source,
        str(path),
        tuple(hook for hook in HOOKS if hook in defined),
        _params(name, declared.get("PARAMS")),
        _counters(name, declared.get("COUNTERS")),
        "MEMORY" in declared,
        any(isinstance(node, ast.Attribute) and node.attr == "static_score" for node in ast.walk(tree)),
    )


def _read_source(name: str, path: Path) -> str:
    if not path.is_file():
        hint = values.nearest(path.name, [other.name for other in path.parent.glob("*.py*")])
        raise PluginError(name, None, f"there is no file {path}" + f"; {hint}" * bool(hint))
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise PluginError(name, None, "the file is past the limit of 1 MB")
        return decode_source(path.read_bytes())
    except OSError as error:
        raise PluginError(name, None, str(error.strerror)) from None
    except (SyntaxError, UnicodeDecodeError):
        raise PluginError(name, None, "Python cannot read this file's encoding; save it as UTF-8") from None


def declarations(tree: ast.Module) -> dict[str, ast.expr]:
    found = {}
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(key)], value) | ast.AnnAssign(ast.Name(key), _, ast.expr() as value):
                found[key] = value
    return found


def _literal(name: str, key: str, node: ast.expr) -> object:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        raise PluginError(name, node.lineno, f"write {key} out in full, like {DECLARATIONS[key]}") from None


def _names(name: str, key: str, line: int, given: list[object]) -> tuple[str, ...]:
    for own in given:
        if (
            not (isinstance(own, str) and own.isascii() and own.isidentifier())
            or own[0] == "_"
            or keyword.iskeyword(own)
        ):
            raise PluginError(name, line, f"{key} has {own!r}; a name is a letter, then letters, digits or _")
        if given.count(own) > 1:
            raise PluginError(name, line, f"{key} has {own!r} twice; keep one")
    return tuple(map(str, given))


def _params(name: str, node: ast.expr | None) -> tuple[tuple[str, int], ...]:
    if node is None:
        return ()
    given = _literal(name, "PARAMS", node)
    if not isinstance(given, dict):
        raise PluginError(name, node.lineno, f"PARAMS gives each name a default, like {DECLARATIONS['PARAMS']}")
    for key, value in given.items():
        if not isinstance(value, int) or abs(value) >= LARGEST_NUMBER:
            hint = "; for a fraction, count in hundredths and divide with //" * isinstance(value, float)
            raise PluginError(name, node.lineno, f"the parameter {key} must be an integer of up to 15 digits{hint}")
    return tuple(zip(_names(name, "PARAMS", node.lineno, list(given)), map(int, given.values()), strict=True))


def _counters(name: str, node: ast.expr | None) -> tuple[str, ...]:
    if node is None:
        return ()
    given = _literal(name, "COUNTERS", node)
    if not isinstance(given, str | tuple | list):
        raise PluginError(name, node.lineno, f"COUNTERS lists names, like {DECLARATIONS['COUNTERS']}")
    return _names(name, "COUNTERS", node.lineno, [given] if isinstance(given, str) else list(given))
