"""How numbers are written, in the language spoken. None is ever a negative zero."""

import math
from collections.abc import Callable
from typing import Any

from harness.languages import spoken

Format = Callable[[Any], str]


def count(value: float) -> str:
    return spoken().number(f"{value:z,.0f}")


def significant(value: float) -> str:
    """Three significant digits, and never an exponent."""
    places = max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    return spoken().number(f"{value:z,.{places}f}")


def fixed(places: int) -> Format:
    return lambda value: spoken().number(f"{value:z,.{places}f}")


def p_value(value: float) -> str:
    return spoken().number("<0.001" if value < 0.001 else f"{value:.3f}")
