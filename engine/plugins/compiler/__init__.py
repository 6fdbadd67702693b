"""Compiles a plug-in's functions from Python to machine code, in a fraction of a second.

Numba, which compiles the engine, is not used for this. Its integers wrap at 64 bits and turn into floats when signs
mix, so `bitboard & -bitboard` would not mean what it means in Python, and its errors name no line while running. Here
an operation either gives Python's result or fails with the user's line.

Every call is inlined, so a hook is one LLVM function. In order: `kinds` of value, the `emitter` of blocks and faults,
`numbers` and `containers`, the `prelude` of built-ins in Python itself, `expressions`, `statements`, and the `machine`.
"""
