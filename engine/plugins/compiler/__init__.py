"""Compiles a plug-in's functions from Python to machine code, in a fraction of a second.

Numba, which compiles the engine, is not used for this. Its integers wrap at 64 bits and turn into floats when signs
mix, so `bitboard & -bitboard` would not mean what it means in Python, and its errors name no line while running. Here
an operation either gives Python's result or fails with the user's line.

The language is small so that this can hold: only the records that NumPy laid out can change, and nothing is lazy or has
an identity. Whatever is added must also go into the fuzzer, tests/engine/plugins/grammar.py.

In order: `kinds` of value, the `emitter` of blocks and faults, `numbers`, `constants` and `containers`, the `prelude`
in Python itself, the `scope` of a function, its `operations`, `loops`, `expressions` and `statements`, and `machine`.
"""
