"""`.openings`: the random openings that a long run has drawn. Drawing them again would delay its resuming by minutes.

Each line's checksum goes on from that of the line before it, and the first from the seed's. What does not fit is
drawn again.
"""

import json
from pathlib import Path
from zlib import crc32

from harness.matches.openings import Batch
from harness.store import layout
from harness.store.manifest import Manifest


class DrawnOpenings(list[Batch]):
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        config, self._path, self._size = manifest["config"], folder / layout.OPENINGS, 0
        self._crc = crc32(json.dumps([config["seed"], (config["matches"] or {}).get("openings")]).encode())
        for line in self._path.read_bytes().splitlines(keepends=True) if self._path.exists() else ():
            if line != self._line(text := line[9:-1]):
                break
            self._add(Batch(*json.loads(text)), line)

    def append(self, batch: Batch) -> None:
        """To the file too."""
        with self._path.open("ab") as file:
            file.truncate(self._size)
            file.write(line := self._line(json.dumps(batch).encode()))
        self._add(batch, line)

    def _line(self, text: bytes) -> bytes:
        return b"%08x %b\n" % (crc32(text, self._crc), text)

    def _add(self, batch: Batch, line: bytes) -> None:
        super().append(batch)
        self._crc, self._size = int(line[:8], 16), self._size + len(line)
