"""Take the folders out of the paths in a text, as a folder often has its user's name."""

import re

_ROOT = r"(?<![\w./\\~)\]<])(?:[A-Za-z]:|\.\.)?[/\\]+"
_FOLDER = r"""(?!\s)[^/\\\n":;=]*[^/\\\s"':;(\[=,][/\\]+"""
"""It may hold a space, but does not end as the words before another path would."""
_HOME = r"""(?:home|Users)[/\\]+[^/\\\n"':;,]+(?=$|["':;,](?!\w))"""
_PATH = re.compile(f"{_ROOT}(?:(?P<home>{_HOME})|(?:{_FOLDER})+)")


def without_folders(text: str) -> str:
    """`cannot open /home/me/nets/a.nnue` becomes `cannot open a.nnue`. A home folder itself becomes `~`."""
    return _PATH.sub(lambda found: "~" if found["home"] else "", text)
