"""Python processes that work for this one, over pipes.

They are plain subprocesses, not `multiprocessing`'s: they never import the caller's `__main__`, so the harness works
in a notebook or an unguarded script, and the death of one touches no other.
"""

import os
import subprocess
import sys
from typing import BinaryIO

from engine.system.stdin import take_stdin

# Each uses one core. Idle BLAS threads would only cost start-up time and memory.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def spawn(module: str) -> "subprocess.Popen[bytes]":
    """Call the module's `main`, in a process group of its own: Ctrl-C passes it by, and it can be killed as one."""
    start = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()  # plyground worker"
    return subprocess.Popen(
        [sys.executable, "-u", "-c", start, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=_ONE_THREAD | dict(os.environ),
        start_new_session=sys.platform != "win32",
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def own_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In such a process: its orders and its answers. Whatever else is printed goes to stderr."""
    orders, answers = os.fdopen(take_stdin(), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return orders, answers
