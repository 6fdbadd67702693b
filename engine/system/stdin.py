"""Standard input for a process that loads libraries while it waits for its next order."""

import os


def take_stdin() -> int:
    """Move standard input to a descriptor of the caller's own, and leave the null device in its place.

    On Windows, a DLL that looks at standard input as it loads hangs for as long as another thread waits to read there.
    The BLAS of NumPy and of SciPy do (https://github.com/numpy/numpy/issues/24290).
    """
    own, null = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(null, 0)
    os.close(null)
    return own
