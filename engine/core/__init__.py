"""The compiled engine: Python that Numba turns into machine code.

Read `search` first, then `ordering` and `killers`. `entry` holds the few functions that Python calls.
"""
