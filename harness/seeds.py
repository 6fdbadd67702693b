"""Every random choice comes from the config's seed and a label, never from the order of events."""

import hashlib
import random


def derive(*labels: object) -> int:
    """A 63-bit number that depends on the labels alone."""
    digest = hashlib.blake2b("/".join(map(str, labels)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


class Stream:
    """Random picks built on `random.random`, the one method whose sequence Python promises to keep."""

    def __init__(self, *labels: object) -> None:
        self._next = random.Random(derive(*labels)).random

    def below(self, count: int) -> int:
        return int(self._next() * count)

    def permutation(self, count: int) -> list[int]:
        return sorted(range(count), key=lambda _: self._next())
