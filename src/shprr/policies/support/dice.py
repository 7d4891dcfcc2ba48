"""A stream of uniform, exponential and normal numbers, nearly all for one hash each.

The last two come from a ziggurat (Marsaglia and Tsang 2000): layers of equal area that cover the
curve exp(-x^power / power). The lowest reaches to where 2^-64 of the mass is left, so the tail
needs no method of its own.
"""

import math
from typing import Any

import numpy as np

from shprr.core.chance import hashed, uniform
from shprr.core.contract import FloatArray
from shprr.core.kernel import index, kernel

DICE = np.dtype([("key", np.uint64), ("throws", np.int64)])

_LAYERS = 512
_END = 64 * math.log(2)  # of x^power / power


def _ziggurat(power: int, area: float) -> FloatArray:
    """Each layer's width and floor. `area` is so much over the curve's that the last tops it."""
    layers = [((power * _END) ** (1 / power), 0.0)]
    for _ in range(_LAYERS):
        width, floor = layers[-1]
        floor += area / _LAYERS / width
        layers.append((max(-power * math.log(floor), 0) ** (1 / power), floor))
    return np.array(layers)


_EXPONENTIAL, _NORMAL = _ziggurat(1, 1.008), _ziggurat(2, 1.26)


@kernel
def throw(dice: Any) -> float:
    """The next number of a DICE record, from 0 to under 1."""
    dice.throws += 1
    return uniform(dice.key, dice.throws)


@kernel
def exponential(dice: Any) -> float:
    return abs(_under_curve(dice, _EXPONENTIAL, 1))


@kernel
def normal(dice: Any) -> float:
    return _under_curve(dice, _NORMAL, 2)


@kernel
def _under_curve(dice: Any, layers: FloatArray, power: int) -> float:
    """The x, of either sign, of a point in a random layer. Few need their y."""
    while True:
        dice.throws += 1
        bits = np.int64(hashed(dice.key, dice.throws) >> np.uint64(1))
        layer = index(bits & (_LAYERS - 1))
        x = ((bits >> 10) - 2**52 + 0.5) * (layers[layer, 0] / 2**52)
        if abs(x) < layers[layer + 1, 0]:
            return float(x)
        floor, top = layers[layer, 1], layers[layer + 1, 1]
        if floor + throw(dice) * (top - floor) < math.exp(-(x * x / 2 if power == 2 else abs(x))):
            return float(x)
