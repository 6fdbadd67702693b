"""Matplotlib for every part that draws. Import this package before Matplotlib itself."""

import contextlib
import os
import sys

# Matplotlib fails to import if MPLBACKEND names what is not installed, as a notebook's cell may. Our figures need no
# backend. So it is imported without one, and then given the user's, for their own plots, if it accepts that.
if "matplotlib" not in sys.modules and (_backend := os.environ.pop("MPLBACKEND", "")):
    try:
        import matplotlib as mpl
    finally:
        os.environ["MPLBACKEND"] = _backend
    with contextlib.suppress(ValueError):
        mpl.rcParams["backend"] = _backend
