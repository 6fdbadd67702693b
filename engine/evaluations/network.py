"""A network as a value: the bytes of its file. `network_arrays` says what they hold."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.constants import MAX_NETWORK_BYTES

if TYPE_CHECKING:
    from engine.evaluations.network_arrays import Arrays


@dataclass(frozen=True)
class Network:
    name: str
    """Its path as it was written."""
    sha256: str
    path: Path = field(repr=False, compare=False)
    data: bytes = field(repr=False, compare=False)
    """The file when it was read. Workers play with this, so a later change cannot mix into a run."""

    @property
    def arrays(self) -> "Arrays":
        """Raises `ValueError`."""
        from engine.evaluations.network_arrays import decoded  # Late, as it imports NumPy.

        return decoded(self.data)


def read_network(name: str, folder: Path) -> Network:
    """Raises `ValueError` if the file cannot be read. What it holds is not looked at."""
    path = (folder / name).absolute()
    try:
        with path.open("rb") as file:
            data = file.read(MAX_NETWORK_BYTES + 1)
    except OSError as error:
        raise ValueError(error.strerror) from None
    return Network(name, hashlib.sha256(data).hexdigest(), path, data)
