"""Evaluations as data: their terms, the presets, mappings and files, and their scores in plain python-chess."""

from engine.evaluations.spec import evaluation_spec

__all__ = ["evaluation_spec"]
