"""Locks between processes, also where the file system has none, as in the home folders of some clusters."""

import contextlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from filelock import BaseFileLock, FileLock, OwnerRecord, SoftFileLease, lock_descriptor

LEASE_S = 10.0


class Lease(SoftFileLease):
    """A file that its holder keeps touching. Once it has been still for `LEASE_S`, any machine may take it over."""

    def _published_record(self) -> OwnerRecord:
        return super()._published_record()._replace(hostname="-")  # A kill leaves the file in a run's folder.


def file_lock(path: Path, *, wait: bool = True, on_loss: Callable[[], None] = lambda: None) -> BaseFileLock:
    """Without `wait`, entering raises `filelock.Timeout` if a living process holds the lock.

    `on_loss` is called, in another thread, if the lock is a lease and was taken over while this process was suspended.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=path.parent) as probe, contextlib.suppress(OSError):
        lock_descriptor(probe.fileno(), blocking=False)
        return FileLock(path, timeout=-1 if wait else 0)
    lease = path.with_name(f"{path.name}.lease")
    with contextlib.suppress(OSError):  # filelock never takes over an empty file, which a crash can leave.
        if not (found := lease.stat()).st_size and time.time() - found.st_mtime > LEASE_S:
            lease.unlink()
    timeout = -1 if wait else 1.5 * LEASE_S
    return Lease(lease, timeout=timeout, lease_duration=LEASE_S, on_compromise=lambda _: on_loss())
