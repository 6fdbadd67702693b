"""The named evaluations."""

from engine.evaluations.presets import PRESETS
from engine.evaluations.terms import Evaluation, Terms

__all__ = ["PRESETS", "Evaluation", "Terms"]
