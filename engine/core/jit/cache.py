"""Where compiled code is kept between runs."""

import contextlib
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
import platformdirs

from engine.system.user_folders import writable_folder

_CONFIG: Any = numba.config


@contextlib.contextmanager
def checked(folder: Path) -> Iterator[Path]:
    """A folder for Numba's files, emptied unless they are as they were left. Numba would run damaged code."""
    code, seal = folder / "code", folder / "checksum"

    def checksum() -> bytes:
        files = sorted(path for path in code.rglob("*") if path.is_file())
        return hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in files)).digest()

    sealed = seal.read_bytes() if seal.exists() else None
    if code.exists() and checksum() != sealed:
        shutil.rmtree(code)
    yield code
    if (now := checksum()) != sealed:
        seal.write_bytes(now)


def _cache_folder() -> Path:
    """A writable folder named for the sources, since Numba misses edits to a callee in another file."""
    engine = Path(__file__).parents[2]
    digest = hashlib.sha256(f"{engine} {sys.version} {numba.__version__} {_CONFIG.BOUNDSCHECK}".encode())
    # The declarations of options, counters and terms shape the state's record, so they are sources too.
    declarations = [*engine.glob("options/*.py"), engine / "constants.py", engine / "evaluations" / "terms.py"]
    for source in sorted([*engine.glob("core/**/*.py"), *declarations]):
        digest.update(source.read_bytes())
    chosen = os.environ.get("PLYGROUND_CACHE") or _CONFIG.CACHE_DIR
    return writable_folder(lambda: chosen or platformdirs.user_cache_dir("plyground"), digest.hexdigest()[:16])


CACHE = _cache_folder()
