"""A YAML file as plain data that remembers its line numbers.

Scalars stay text. YAML would read `010` as 8, `1e6` as a word and `off` as False; the key that takes a
value knows better what it means.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from yaml.composer import ComposerError
from yaml.parser import ParserError
from yaml.scanner import ScannerError

from engine import values
from harness.config.commas import two_readings
from harness.config.fastchess import ADVICE, their_word
from harness.errors import InputError
from harness.files.text import ILLEGIBLE, WRONG_ENCODING, decode, read_bytes

MAX_BYTES = 1_000_000
_MAX_NESTING = 20
_TAG = "tag:yaml.org,2002:"
_OPEN_QUOTE = re.compile(r""""([^"\\]|\\.?)*+|'([^']|'')*+""", re.DOTALL)
_BROKEN_ESCAPE = re.compile(r'".*\\[xuU]?', re.DOTALL)

KeyPath = tuple[str | int, ...]


class Unquoted(str):
    """A scalar written without quotes, which may stand for a number or a switch."""

    __slots__ = ()


@dataclass
class Document:
    data: Any
    file: Path | None = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    base: Path = Path()
    """The folder of a config that has no file."""

    @property
    def folder(self) -> Path:
        """What relative paths start from."""
        return self.file.parent if self.file else self.base

    def line(self, path: KeyPath) -> int:
        """That of `path`, or of the nearest key above it."""
        while path and path not in self.lines:
            path = path[:-1]
        return self.lines.get(path, 1)

    def error(self, path: KeyPath, message: str, kind: type[InputError] = InputError) -> InputError:
        return kind(message, self.file or "config", self.line(path) if self.file else None)

    def refuse_unknown_keys(self, path: KeyPath, given: Mapping[Any, object], known: list[str]) -> None:
        for key in given:
            if key not in known:
                raise self.error((*path, key), unknown_key(key, known))


def unknown_key(key: object, known: list[str]) -> str:
    if word := their_word(key):
        near = values.nearest(word, [own for own in known if own != word and (own in word or word in own)])
        start = f"{near} It is also" if near else "it is"
        return f"unknown key '{key}'; {start} a word of fastchess or cutechess. {ADVICE[word]}"
    return f"unknown key '{key}'; {missing_space(key) or values.suggest(key, known)}"


def missing_space(text: object) -> str:
    """The fix for `depth:4` or `depth=4`, or nothing."""
    found = re.search(r"(?<![\w/\\\"'.])([A-Za-z_]{2,})(?::|\s*=\s*)([^\s/\\:,}][^\s,}]*)", str(text))
    return f"write '{found[1]}: {found[2]}', with a colon and a space" if found else ""


def listed(given: object) -> list[Any]:
    """A list's items, or one value as a list of one."""
    return list(given) if isinstance(given, list | tuple | range) else [given]


def native(value: Any) -> Any:
    """Data for code that is not ours: unquoted numbers and switches become what they look like."""
    if isinstance(value, Mapping):
        return {str(key): native(item) for key, item in value.items()}
    if isinstance(value, list):
        return [native(item) for item in value]
    if not isinstance(value, Unquoted):
        return value
    if re.fullmatch(r"[-+]?\d{1,30}", value):
        return int(value)
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", value):
        return float(value)
    if value.lower() in ("true", "false", "on", "off", "yes", "no"):
        return values.switch(value)
    return str(value)


def read_document(file: Path) -> Document:
    data = read_bytes(file, MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError("the file is past the limit of 1 MB", file)
    # Text copied from a web page or a PDF often has no-break spaces for indentation.
    text = re.sub(r"(?m)(?:^|(?<=[:,-]))[ \xa0]+", lambda run: " " * len(run[0]), decode(data, file))
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise _syntax_error(error, text, file) from None
    except RecursionError:
        raise InputError(f"nesting is past the limit of {_MAX_NESTING} levels", file) from None
    if root is None:
        raise InputError("the file is empty; `python -m harness init` writes configs to start from", file, 1)
    converter = _Converter(file)
    return Document(converter.convert(root, ()), file, converter.lines)


def _syntax_error(error: yaml.YAMLError, text: str, file: Path) -> InputError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        line = text.count("\n", 0, getattr(error, "position", 0)) + 1
        return InputError("a control character is not allowed here; is this a text file?", file, line)
    lines = text.split("\n")
    mark, opening = error.problem_mark, error.context_mark or error.problem_mark
    at = mark.line
    if ILLEGIBLE in lines[at].partition("#")[0]:
        return InputError(WRONG_ENCODING, file, at + 1)
    if text.startswith("\t", mark.index):
        return InputError("YAML does not allow tabs here; use spaces", file, at + 1)
    for line in (at, at - 1, opening.line):
        if fix := missing_space(lines[max(line, 0)].split("#")[0]):
            return InputError(f"not valid YAML; {fix}", file, max(line, 0) + 1)
    unfinished = text[opening.index : mark.index]
    in_quotes = isinstance(error, ScannerError) and _OPEN_QUOTE.fullmatch(unfinished)
    if in_quotes and _BROKEN_ESCAPE.fullmatch(unfinished):
        fix = "write paths with / or in single quotes"
    elif in_quotes or (isinstance(error, ParserError) and _in_brackets(text[: mark.index])):
        at, fix = opening.line, "close the bracket or quote that opens on this line, and part items with commas"
    elif isinstance(error, ComposerError) and not text.startswith(("*", "&"), mark.index):
        fix = "keep one config to a file"
    else:
        fix = "check the indentation, and quote text that holds ': ' or starts with a symbol"
    return InputError(f"not valid YAML ({error.problem}); {fix}", file, at + 1)


def _in_brackets(start: str) -> bool:
    """Whether a bracket is still open at the end of `start`. Those in comments and in quotes do not count."""
    depth = 0
    with suppress(ScannerError):
        for token in yaml.scan(start, yaml.SafeLoader):
            depth += isinstance(token, yaml.FlowSequenceStartToken | yaml.FlowMappingStartToken)
            depth -= isinstance(token, yaml.FlowSequenceEndToken | yaml.FlowMappingEndToken)
    return depth > 0


class _Converter:
    """Expands aliases within a budget, and refuses duplicate keys."""

    def __init__(self, file: Path) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._file, self._budget = file, MAX_BYTES

    def convert(self, node: yaml.Node, path: KeyPath, nesting: int = 0) -> Any:
        self.lines.setdefault(path, node.start_mark.line + 1)
        self._budget -= 3 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        if self._budget < 0:
            raise self._error(node, "with its aliases expanded, the config is past the limit of 1 MB")
        if nesting > _MAX_NESTING:
            raise self._error(node, f"nesting is past the limit of {_MAX_NESTING} levels; does an alias hold itself?")
        if not node.tag.startswith(_TAG) or "python" in node.tag:
            raise self._error(node, f"the tag {node.tag} is not supported; quote text that starts with '!'")
        if isinstance(node, yaml.SequenceNode):
            if doubt := two_readings(node, [key for key in path if isinstance(key, str)]):
                raise self._error(node, doubt)
            return [self.convert(item, (*path, at), nesting + 1) for at, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path, nesting + 1)
        if node.tag == _TAG + "null":
            return None
        if ILLEGIBLE in node.value:
            raise self._error(node, WRONG_ENCODING)
        return str(node.value) if getattr(node, "style", None) else Unquoted(node.value)

    def _mapping(self, node: yaml.MappingNode, path: KeyPath, nesting: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = key_node.value
            if not isinstance(key, str):
                raise self._error(key_node, "a key must be a word; check the brackets")
            if ILLEGIBLE in key:
                raise self._error(key_node, WRONG_ENCODING)
            if key_node.tag == _TAG + "merge":
                for source in value_node.value if isinstance(value_node, yaml.SequenceNode) else [value_node]:
                    if not isinstance(source, yaml.MappingNode):
                        raise self._error(key_node, "<< merges mappings only")
                    merged = self.convert(source, path, nesting) | merged
                continue
            if key in own:
                first = self.lines[(*path, key)]
                raise self._error(key_node, f"duplicate key '{key}' (first on line {first}); keep one of them")
            self._budget -= len(key)
            self.lines[(*path, key)] = key_node.start_mark.line + 1
            own[key] = self.convert(value_node, (*path, key), nesting)
        return merged | own

    def _error(self, node: yaml.Node, message: str) -> InputError:
        return InputError(message, self._file, node.start_mark.line + 1)
