"""Passes over the rungs in single precision, each written so that Numba makes it vector code."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32

from shprr.core.kernel import index, kernel
from shprr.policies.support.rungs import Rungs, scan_length

Given = TypeVar("Given")

_INFINITY = f32(np.inf).view(i32)


@kernel
def lay_floors(
    rungs: Rungs, floor: Callable[[Given, Rungs, int], f32], given: Given, skipped: int
) -> f32:
    """Fill in `rungs.floor`, with infinity for one rung, and return the lowest."""
    lowest = _INFINITY
    for rung in range(scan_length(rungs)):
        value = f32(floor(given, rungs, rung) + f32(np.inf if i32(rung) == i32(skipped) else 0))
        rungs.floor[rung], lowest = value, i32(min(lowest, _ordered(value.view(i32))))
    return i32(_ordered(lowest)).view(f32)


@kernel
def rung_at(rungs: Rungs, floor: f32) -> int:
    """A rung that has this floor."""
    found = i32(0)
    for rung in range(scan_length(rungs)):
        found = i32(max(found, i32(i32(rung) * (rungs.floor[rung] == floor))))
    return index(found)


@kernel
def count_up_to(rungs: Rungs, floor: f32) -> int:
    count = i32(0)
    for rung in range(scan_length(rungs)):
        count = i32(count + i32(rungs.floor[rung] <= floor))
    return int(count)


@kernel
def _ordered(bits: i32) -> i32:
    """Makes the bits of floats sort as the floats do, and undoes that.

    Numba vectorises the minimum of integers, but not of floats.
    """
    return i32(bits ^ i32(i32(bits >> 31) & i32(2**31 - 1)))
