"""The mistakes that show in a plug-in's text, and one error that lists all of a file's mistakes."""

import ast
from collections.abc import Iterable, Iterator

from engine import values
from engine.errors import PluginError
from engine.options.plugin_file import DECLARATIONS, HOOKS, Plugin, declarations
from engine.plugins.api import MEMBERS
from engine.plugins.hints import hint_for

Mistake = tuple[int, str]
"""A line, or 0 for the whole file, and a cause."""
_NEVER_NONE = {
    **dict.fromkeys(("promotion", "piece_type_at", "piece_at", "last_move"), ", but 0 or false; test `if {}:`"),
    "color_at": ", but -1 for an empty square; test `if {} != -1:`",
}
_AS_A_SET = "this is a bitboard, not a set; count it with popcount(...), and loop over squares(...)"


def refuse_mistakes(plugin: Plugin, compilers: Iterable[Mistake] = ()) -> None:
    """Raises `PluginError`. The compiler's mistakes count on the lines where the text shows none."""
    tree = ast.parse(plugin.source)
    found = [*_of_the_layout(tree)]
    for function, names in _searching(tree).items():
        nodes = list(ast.walk(function))
        if not any(isinstance(node, ast.Attribute) and node.attr == "Board" for node in nodes):  # A real board.
            found += [*_never_none(nodes), *_taken_for_a_board(nodes, names)]
    if not found and not plugin.hooks:
        found = [(0, f"it has none of the functions that the search calls: {', '.join(HOOKS)}")]
    told = {0, *(line for line, _ in found)} if found else set()
    found += [mistake for mistake in compilers if mistake[0] not in told]
    if found:
        (line, cause), *others = sorted(set(found))
        lines = [cause, *(str(PluginError(plugin.name, *other)) for other in others)]
        raise PluginError(plugin.name, line or None, "\n".join(lines))


def _of_the_layout(tree: ast.Module) -> Iterator[Mistake]:
    """Those that would run, and silently not do what was meant."""
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    seen, declared = set(), declarations(tree)
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) if name in HOOKS:
                if node not in tree.body or isinstance(node, ast.AsyncFunctionDef):
                    yield node.lineno, f"{name} must be a plain `def` at the top level of the file, not indented"
                if name in seen:
                    yield node.lineno, f"{name} is defined twice; keep one"
                if len(node.args.posonlyargs + node.args.args) != len(HOOKS[name]):
                    yield node.lineno, f"write it as `def {name}({', '.join(HOOKS[name])}):`"
                seen.add(name)
            case ast.FunctionDef(name, arguments) if node in tree.body and name not in used and name[0] != "_":
                hint = values.nearest(name, HOOKS)
                if hint or [argument.arg for argument in arguments.args[:1]] == ["node"]:
                    hint = hint or f"the search calls {', '.join(HOOKS)}."
                    yield node.lineno, f"nothing calls {name}; {hint} To keep it unused, name it _{name}"
            case ast.Assign([ast.Name(name)], ast.Lambda()) if name in HOOKS and node in tree.body:
                yield node.lineno, f"write it as `def {name}({', '.join(HOOKS[name])}):`"
            case ast.Name("PARAMS", ast.Load()):
                yield node.lineno, "PARAMS holds only the defaults; read a parameter as node.params.NAME"
            case ast.Attribute(ast.Name("node"), part) if (
                part.islower() and part.upper() in DECLARATIONS.keys() - declared
            ):
                yield node.lineno, f"node.{part} needs a line like `{part.upper()} = {DECLARATIONS[part.upper()]}`"


def _searching(tree: ast.Module) -> dict[ast.FunctionDef, set[str]]:
    """The functions that a search may reach, each with those of its arguments that are given the node."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    found: dict[ast.FunctionDef, set[str]] = {}

    def reach(function: ast.FunctionDef, is_node: list[bool]) -> None:
        names = {own.arg for own, given in zip(function.args.args, is_node, strict=False) if given}
        if function not in found or not names <= found[function]:
            found.setdefault(function, set()).update(names)
            for node in ast.walk(function):
                match node:
                    case ast.Call(ast.Name(name), given) if name in functions:
                        reach(functions[name], [isinstance(own, ast.Name) and own.id in names for own in given])

    for hook in HOOKS.keys() & functions.keys():
        reach(functions[hook], [True])
    return found


def _taken_for_a_board(nodes: list[ast.AST], names: set[str]) -> Iterator[Mistake]:
    def is_bitboard(node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), "pieces" | "attacks" | "attackers")):
                return owner in names
        return False

    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(owner), name, ast.Store()) if owner in names:
                yield node.lineno, f"{owner}.{name} cannot be set; {hint_for('push').replace('node.', owner + '.')}"
            case ast.Attribute(ast.Name(owner), name) if owner in names and name not in MEMBERS and name[0] != "_":
                yield node.lineno, f"{owner} has no '{name}'; {hint_for(name).replace('node.', owner + '.')}"
            case ast.Call(ast.Attribute(ast.Name(owner), "ply")) if owner in names:
                yield node.lineno, f"{owner}.ply has no brackets, and counts from the root of the search, not the game"
            case ast.Call(ast.Name("len" | "list"), [own]) | ast.For(_, own) | ast.comprehension(_, own) if is_bitboard(
                own
            ):
                yield own.lineno, _AS_A_SET
            case ast.Compare(_, [ast.In() | ast.NotIn()], [own]) if is_bitboard(own):
                yield own.lineno, "this is a bitboard, not a set; test a square with `bitboard >> square & 1`"


def _never_none(nodes: list[ast.AST]) -> Iterator[Mistake]:
    """python-chess has `None` where a plug-in gets a number, so the test that its users know would always fail."""

    def hint_of(node: ast.expr) -> str | None:
        inner = node.func if isinstance(node, ast.Call) else node
        return _NEVER_NONE.get(inner.attr) if isinstance(inner, ast.Attribute) else None

    assigned = (own for own in nodes if isinstance(own, ast.Assign) and hint_of(own.value))
    held = {ast.unparse(own.targets[0]): hint_of(own.value) for own in assigned}
    for node in nodes:
        match node:
            case ast.Compare(left, _, [ast.Constant(None)]) if hint := hint_of(left) or held.get(ast.unparse(left)):
                yield node.lineno, "this is never None" + hint.format(ast.unparse(left))
