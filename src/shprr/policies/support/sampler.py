"""Thompson sampling's choice of an arm, with thresholds that follow the winning draws.

A high threshold is cheap but may have no draw above it. A low one then follows, and sinks until it
has one. Thresholds decide a choice's cost and which random numbers it uses, but not its odds.
"""

import math
from typing import Any

import numpy as np

from shprr.core.chance import hashed
from shprr.core.contract import Tally, stream_key
from shprr.core.kernel import index, kernel
from shprr.core.records import record
from shprr.policies.support.posteriors import LEVELS, Posteriors, set_threshold, shape, threshold_of
from shprr.policies.support.race import Race, highest_above
from shprr.policies.support.tails import Threshold

_HIGH, _LOW = range(LEVELS)
_RECENT = 32
_STEP_DOWN = 0.7  # of the way from the mean winning draw to the high threshold, in logarithms
# New thresholds cost a pass over all arms, so they wait for this many throws of the dice.
_THROWS_AN_ARM, _MORE_THROWS = 3, 2000

THRESHOLDS = np.dtype(
    [
        ("heights", np.float64, LEVELS),
        ("throws", np.int64),  # since they were set
        ("recent", np.float64, _RECENT),  # winning draws
    ]
)


def new_thresholds(arms: int) -> Any:
    """They suit the prior, under which the winning draw is about ln(arms)."""
    thresholds = record(THRESHOLDS)
    thresholds.heights, thresholds.recent = np.log1p([arms / 2, arms / 8]), math.log1p(arms)
    return thresholds


@kernel
def draw_arm(race: Race, posteriors: Posteriors, tally: Tally, thresholds: Any) -> int:
    pulls, dice = tally.ledger.pulls, race.dice
    dice.key, dice.throws = hashed(stream_key(tally, 0), pulls), 0
    arm, height = highest_draw(race, posteriors, tally, thresholds.heights)
    thresholds.recent[index(pulls) % _RECENT] = height
    thresholds.throws += dice.throws
    if thresholds.throws > _THROWS_AN_ARM * len(tally.total) + _MORE_THROWS:
        _follow(thresholds)
    return index(arm)


@kernel
def highest_draw(
    race: Race, posteriors: Posteriors, tally: Tally, heights: Any
) -> tuple[int, float]:
    """The arm with the highest draw, and that draw. The two `heights` are falling and over 0."""
    level, ceiling = index(_HIGH), Threshold(math.inf, 0.0, 0.0)
    while True:
        set_threshold(posteriors, tally, level, heights[level])
        arm, height = highest_above(race, posteriors, level, ceiling)
        if arm >= 0:
            return arm, height
        ceiling = threshold_of(posteriors, level)
        if level == _LOW:
            heights[_LOW] *= heights[_LOW] / heights[_HIGH]
        level = _LOW


@kernel
def _follow(thresholds: Any) -> None:
    """Put the high one under about 15 of 16 winning draws, and the low one a step further."""
    even, odd, total = math.inf, math.inf, 0.0  # the least of each alternate half of the draws
    for height in thresholds.recent:
        even, odd, total = odd, min(even, height), total + height
    high = (even + odd) / 2
    thresholds.heights[_HIGH], thresholds.throws = high, 0
    thresholds.heights[_LOW] = high * min(high * _RECENT / total, 1 - 1e-9) ** _STEP_DOWN


@kernel
def posterior_best(tally: Tally) -> int:
    """The first arm with the highest posterior mean, among those that have a reward."""
    best, highest = 0, 0.0
    for arm in range(len(tally.total)):
        a, b = shape(tally, arm)
        if a / (a + b) > highest and tally.observed[arm] > 0:
            best, highest = arm, a / (a + b)
    return best
