"""Text for the formats that are XML."""

import re

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legible(text: str) -> str:
    """XML has no way to hold some characters."""
    return _FORBIDDEN.sub("\ufffd", text)
