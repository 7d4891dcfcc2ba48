"""A Beta's heights above a threshold, by rejection from an exponential curve that covers them.

A draw x has the *height* -ln(1 - x), which keeps the order and tells apart draws near 1. Heights
have the density x^(a - 1) (1 - x)^b / B(a, b).

An arm makes a proposal when a Poisson process hits its stretch of a line. With the chance of that
hit, `propose` and `accepts` give each height above the threshold as often as the Beta itself does.
So a stretch need only be long enough, and its length can be reckoned roughly.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from shprr.core.kernel import kernel
from shprr.policies.support.dice import exponential

LOOSE = -1.0  # in place of a stretch, where the curve is no good or has a mass of 1/2 or more
SLACK = 0.07  # the logarithm of the most by which the chance of a hit exceeds the curve's mass


class Threshold(NamedTuple):
    height: float
    log: float  # of its x
    odds_against: float  # (1 - x) / x


@kernel
def threshold_at(height: float) -> Threshold:
    x = -math.expm1(-height)
    return Threshold(height, math.log(x), math.exp(-height) / x)


@kernel
def stretch(threshold: Threshold, beta: Any) -> float:
    """A length just over -ln(1 - mass), or LOOSE. With no call in it, many make vector code."""
    a, b, log_normaliser = beta.a, beta.b, beta.log_normaliser
    density = _just_over_exp((a - 1) * threshold.log - b * threshold.height - log_normaliser)
    rate = _decay(threshold, beta)
    if rate <= 2 * density:
        return LOOSE
    mass = density / rate
    return mass * (1 + mass * (0.5 + 0.55 * mass))


@kernel
def propose(dice: Any, threshold: Threshold, beta: Any) -> float:
    return threshold.height + exponential(dice) / _decay(threshold, beta)


@kernel
def accepts(dice: Any, threshold: Threshold, beta: Any, length: float, height: float) -> bool:
    """With the ratio of the Beta's density to that of proposals from a stretch of this length."""
    a, b, log_normaliser = beta.a, beta.b, beta.log_normaliser
    excess, odds, allowance = height - threshold.height, threshold.odds_against, exponential(dice)
    # The log density bends most at the threshold, which settles most cases with no logarithm.
    if SLACK + (a - 1) * odds * (1 + odds) * excess * excess / 2 <= allowance:
        return True
    rate = _decay(threshold, beta)
    proposed = math.log((1 - math.exp(-length)) * rate) - rate * excess
    wanted = (a - 1) * math.log(1 - math.exp(-height)) - b * height - log_normaliser
    return bool(proposed - wanted <= allowance)


@kernel
def _decay(threshold: Threshold, beta: Any) -> float:
    """The curve's rate. The log density falls at least this fast, since it is concave."""
    return float(beta.b - (beta.a - 1) * threshold.odds_against)


@kernel
def _just_over_exp(x: float) -> float:
    """By up to 6.2%: a float's bits join the powers of two with straight lines."""
    bits = max(x, -700.0) * (2**52 / math.log(2)) + 1023 * 2.0**52
    return float(np.int64(bits).view(np.float64))
