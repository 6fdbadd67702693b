"""The positional terms, which only the full build has. Each is counted for a side that plays up the board.

Start at `total.py`. docs/evaluation.md defines every term.
"""
