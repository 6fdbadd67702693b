__version__ = "2.0.0"

CITATION = "The plyground project, “plyground: a laboratory for chess search algorithms”, version {version}"
"""As `CITATION.cff` has it."""
