"""The unit of every benchmark, and the row that each one yields.

A benchmark is a module here with `rows(quick: bool) -> Iterator[Row]`.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

_draws: list[float] = []


class Row(NamedTuple):
    work: str
    measured: float
    unit: str
    target: float | None = None  # the most that `measured` should be
    note: str = ""


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of a few runs: noise only ever adds."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def draw() -> float:
    """The seconds that NumPy takes for one random number, on a buffer that stays in cache.

    It is the least so far in this run, since a slow moment would flatter whatever it divides.
    """
    generator, buffer = np.random.default_rng(0), np.empty(4096)
    _draws.append(seconds(lambda: [generator.random(out=buffer) for _ in range(20)], 50))
    return min(_draws) / 20 / 4096
