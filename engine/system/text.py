"""Bytes as text, for every file that a person may have saved: configs, books, evaluations and spreadsheets."""

import json
import logging


def text_of(data: bytes) -> tuple[str, bool]:
    """Unicode in any of its forms, or else Western text; and whether it was Unicode.

    Statistical detectors will not do: our files hold so little prose that they take `café` for Greek or Russian.
    """
    from bs4.dammit import UnicodeDammit  # Here, because `--help` and the workers read no text.

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of lost characters when a file is empty.
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    text = (found.unicode_markup or "").replace("\ufeff", "").rstrip("\x1a")
    return text, found.original_encoding not in ("cp1252", "latin-1")
