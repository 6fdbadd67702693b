"""The search's options and counters. Each is declared once, in `declared` or `counters`, and the rest follows."""

from engine.options.counters import COUNTERS, LATER_COUNTERS
from engine.options.declared import LIMITS, OPTIONS, code_of
from engine.options.resolved import DEFAULT_DEPTH, Options, limit_suffix, read_option, read_options

__all__ = [
    "COUNTERS",
    "DEFAULT_DEPTH",
    "LATER_COUNTERS",
    "LIMITS",
    "OPTIONS",
    "Options",
    "code_of",
    "limit_suffix",
    "read_option",
    "read_options",
]
