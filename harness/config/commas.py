"""In `[0,5, 1,4]` a comma may part two items, or belong to a number. Only the person who typed it knows."""

import re
from itertools import pairwise

import yaml

from engine.options import OPTIONS
from engine.options.kinds import Whole
from engine.options.real import Real

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+")
_DECIMALS = re.compile(r"-?\d+(,\d+)?([+/:]\d+(,\d+)?)*")
"""A number, or a clock like `10+0,1`."""


def two_readings(node: yaml.SequenceNode, keys: list[str]) -> str:
    """The message that refuses a list under these keys; empty if the list has one likely reading."""
    items: list[yaml.Node] = node.value
    if not (node.flow_style and keys and items) or any("squares" in key for key in keys):  # A table's rows are tight.
        return ""
    if not all(isinstance(item, yaml.ScalarNode) and not item.style for item in items):
        return ""
    groups = [items[0].value]
    for before, item in pairwise(items):
        if item.start_mark.index == before.end_mark.index + 1:
            groups[-1] += f",{item.value}"
        else:
            groups.append(item.value)
    numbers = [_as_one_number(group, keys[-1]) for group in groups]
    if not all(numbers) and (zeros := re.search(r",(0\d\d)\b", " ".join(groups))):
        return f"{keys[-1]}: this list has the item {zeros[1]}; write numbers without commas, like [900, 1000]"
    if len(groups) == len(items) or not all(numbers) or (len(groups) == 1 and not _is_likely(groups[0], keys[-1])):
        return ""
    apart = ", ".join(item.value for item in items)
    return f"{keys[-1]}: [{', '.join(groups)}] is ambiguous; write [{', '.join(numbers)}] or [{apart}]"


def _as_one_number(text: str, key: str) -> str:
    """Without its commas; empty if the key takes no number that is written so."""
    option = OPTIONS.get(key)
    if "," not in text or (_THOUSANDS.fullmatch(text) and key != "tc" and not isinstance(option, Real)):
        return text.replace(",", "")
    return text.replace(",", ".") if _DECIMALS.fullmatch(text) and not isinstance(option, Whole) else ""


def _is_likely(text: str, key: str) -> bool:
    """`[2,3]` and `[100,200]` are lists. But hardly anyone lists 05, an exploration of 0, or a budget of 2 nodes."""
    unlikely_item = {"exploration": r"^0,", "nodes": r"^\d,", "tc": r"\+0,\d+$"}.get(key)
    return bool(re.search(r",0\d", text) or (unlikely_item and re.search(unlikely_item, text)))
