"""The static evaluation. Start at `score.py`; the manual defines every term.

Only the full build has the positional terms, which `total.py` sums. Each is counted for a side that plays up the board.
"""
