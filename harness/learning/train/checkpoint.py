"""What a training that was stopped goes on from."""

import io
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from harness.errors import InputError
from harness.store.durable import write_whole
from harness.version import __version__


class Checkpoint(NamedTuple):
    path: Path
    settings: str

    def save(self, data: str, **state: Any) -> None:
        """`data` is a checksum of what is learnt from."""
        np.savez(file := io.BytesIO(), version=__version__, settings=self.settings, data=data, **state)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.path, [file.getvalue()])

    def load(self, data: str | None = None) -> dict[str, Any]:
        """The state, which is empty if there is no checkpoint. Raises `InputError` for another training's."""
        if not self.path.exists():
            return {}
        way_on = "delete this file to start again, or choose another --out"
        try:
            state = dict(np.load(io.BytesIO(self.path.read_bytes()), allow_pickle=False))
            version, settings, stored = (str(state.pop(own)) for own in ("version", "settings", "data"))
        except Exception:  # A damaged archive raises whatever its decompressor does.
            raise InputError(f"this is no checkpoint of train, or a damaged one; {way_on}", self.path) from None
        for differs, other in (
            (version != __version__, f"plyground {version}"),
            (settings != self.settings, f"other settings ({settings})"),
            (data not in (None, stored), "other positions"),
        ):
            if differs:
                raise InputError(f"this unfinished training is with {other}; repeat its command, {way_on}", self.path)
        return state
