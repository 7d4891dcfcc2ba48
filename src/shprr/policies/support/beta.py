"""One Beta distribution, whose a and b are both 1 or more: its draws and its normaliser."""

import math
from typing import Any

import numpy as np

from shprr.core.draws import gamma_or_zero
from shprr.core.kernel import index, kernel
from shprr.policies.support.dice import normal, throw

BETA = np.dtype([("a", np.float64), ("b", np.float64), ("log_normaliser", np.float64)])

_WHOLE_LOG_GAMMAS = np.array([math.inf, *map(math.lgamma, range(1, 512))])
_STIRLING_FROM = 16  # where four terms of the series are right to 1e-13
_LOG_ROOT_2_PI = math.log(2 * math.pi) / 2


def uniform_betas(count: int) -> Any:
    betas = np.zeros(count, (np.record, BETA))
    betas["a"] = betas["b"] = 1
    return betas


@kernel
def set_shape(beta: Any, a: float, b: float) -> bool:
    """Whether that changes the BETA record."""
    if a == beta.a and b == beta.b:
        return False
    beta.a, beta.b, beta.log_normaliser = a, b, _log_gamma(a) + _log_gamma(b) - _log_gamma(a + b)
    return True


@kernel
def draw_odds(dice: Any, beta: Any, least_against: float) -> float:
    """x / (1 - x) of a draw x, given that the odds against it are `least_against` or more."""
    while True:
        odds = _gamma(dice, beta.a) / _gamma(dice, beta.b)
        if odds * least_against <= 1:
            return odds


@kernel
def _gamma(dice: Any, shape: float) -> float:
    while True:
        draw = gamma_or_zero(shape, normal(dice), throw(dice))
        if draw:
            return draw


@kernel
def _log_gamma(x: float) -> float:
    """`math.lgamma`, which is slow, with two short cuts."""
    if x < len(_WHOLE_LOG_GAMMAS) and x == int(x):
        return float(_WHOLE_LOG_GAMMAS[index(int(x))])
    if x < _STIRLING_FROM:
        return math.lgamma(x)
    y = 1 / (x * x)
    series = (1 / 12 - y * (1 / 360 - y * (1 / 1260 - y * (1 / 1680)))) / x
    return (x - 0.5) * math.log(x) - x + _LOG_ROOT_2_PI + series
