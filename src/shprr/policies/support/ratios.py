"""Z, the log-likelihood ratio against two arms having the same mean, and the arm with the least."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32 as f32

from shprr.core.contract import Tally
from shprr.core.kernel import kernel
from shprr.policies.support.ladder import Ladder, cheapest
from shprr.policies.support.rungs import Rungs

VARIANCE = 0.25  # the most that a reward in [0, 1] can have


class Target(NamedTuple):
    """The leader, as other arms are measured against it."""

    mean: float
    pulls: int


@kernel
def hardest_to_tell(ladder: Ladder, tally: Tally, best: int, bernoulli: bool) -> int:
    """The arm with the least Z against the ladder's leader, and the first among equals."""
    target = Target(tally.mean[best], tally.issued[best])
    if bernoulli:
        return cheapest(ladder, tally, _bernoulli, _bernoulli_floor, target)
    return cheapest(ladder, tally, _gaussian, gaussian_floor, target)


@kernel
def ratio(tally: Tally, best: int, arm: int, bernoulli: bool) -> float:
    target = Target(tally.mean[best], tally.issued[best])
    if bernoulli:
        return _bernoulli(target, tally, arm)
    return _gaussian(target, tally, arm) / (2 * VARIANCE)


@kernel
def _gaussian(target: Target, tally: Tally, arm: int) -> float:
    gap = target.mean - tally.mean[arm]
    return float(gap * gap / (1 / target.pulls + 1 / tally.issued[arm]))


@kernel
def gaussian_floor(target: Target, rungs: Rungs, rung: int) -> f32:
    """Just under `_gaussian`: the gap shrinks by more than rounding or underflow can add."""
    gap = f32(target.mean * (1 - 5e-7) - 1e-18) - rungs.mean[rung]
    gap = gap if gap > 0 else f32(0)
    return f32(gap * gap / (f32(1 / target.pulls) + rungs.inverse_pulls[rung]))


@kernel
def _bernoulli(target: Target, tally: Tally, arm: int) -> float:
    mean, pulls = tally.mean[arm], tally.issued[arm]
    if mean == target.mean:
        return 0.0
    pooled = (target.pulls * target.mean + pulls * mean) / (target.pulls + pulls)
    return float(
        target.pulls * _divergence(target.mean, pooled) + pulls * _divergence(mean, pooled)
    )


@kernel
def _bernoulli_floor(target: Target, rungs: Rungs, rung: int) -> f32:
    """Each arm adds its divergence from the pooled mean.

    The leader's is mostly small, so a Gaussian one at a variance that is too high will do.
    """
    # Each mean is rounded towards the other, which can only lower the ratio.
    high, inverse = f32(target.mean * (1 - 2e-7)), f32(1 / target.pulls)
    low = min(max(rungs.mean[rung] * f32(1 + 3e-7), f32(0)), high)
    pulls = f32(max(rungs.pulls[rung], np.int32(1)))
    excess = (high - low) / (inverse + rungs.inverse_pulls[rung])
    drop = excess * inverse  # from the leader's mean to the pooled one
    floor = (
        excess * drop / (f32(2) * high * (f32(1) - high + drop) + f32(1e-30))
        + _deviance(pulls * low, -excess)
        + _deviance(pulls * (f32(1) - low), excess)
    )
    if_vacant = f32(-1e6) * min(rungs.mean[rung], f32(0))
    return f32(floor * f32(0.9999) - f32(1e-6) + if_vacant)


@kernel
def _deviance(count: f32, excess: f32) -> f32:
    """count ln(count / expected) - excess, by a series for the logarithm that never exceeds it."""
    roots = np.sqrt(count) + np.sqrt(max(count - excess, f32(0)))
    w = excess / (roots * roots + f32(1e-30))  # the logarithm is 4 atanh(w)
    rise, square = f32(1) + w, w * w
    series = rise * (f32(1 / 3) + square * f32(1 / 5)) + square * square * f32(1 / 7)
    return f32(excess * w * (f32(1) + rise * (f32(1) + w * series)))


@kernel
def _divergence(mean: float, other: float) -> float:
    """Between two Bernoulli distributions."""
    wins = mean * math.log(mean / other) if mean > 0 else 0.0
    losses = (1 - mean) * math.log((1 - mean) / (1 - other)) if mean < 1 else 0.0
    return wins + losses
