"""Each arm's Beta posterior, and for each of two thresholds its stretch of a line.

An arm whose draw may well pass a threshold is *loose*: it has no stretch, and is on a list instead.
All of this is a function of the tally and the thresholds, to the last bit.
"""

from typing import Any, NamedTuple

import numpy as np

from shprr.core.contract import TICKS, FloatArray, IntArray, Tally
from shprr.core.kernel import index, kernel
from shprr.policies.support.beta import set_shape, uniform_betas
from shprr.policies.support.stretches import add_up, leaf, new_lines, set_stretch
from shprr.policies.support.tails import LOOSE, Threshold, stretch, threshold_at

LEVELS = 2
UNIT = 2**39  # lengths are whole numbers of this many to 1: sums are exact, and fit for MAX_ARMS


class Posteriors(NamedTuple):
    betas: Any  # by arm
    # By level:
    thresholds: FloatArray  # a Threshold, all 0 until its line is built
    lines: IntArray
    loose: IntArray  # rising
    loose_count: IntArray


def new_posteriors(arms: int) -> Posteriors:
    return Posteriors(
        betas=uniform_betas(arms),
        thresholds=np.zeros((LEVELS, 3)),
        lines=new_lines(LEVELS, arms),
        loose=np.zeros((LEVELS, arms), np.int64),
        loose_count=np.zeros(LEVELS, np.int64),
    )


@kernel
def shape(tally: Tally, arm: int) -> tuple[float, float]:
    """Its Beta's parameters. The prior is uniform, and a reward r is r of a success."""
    successes = tally.total[arm] / TICKS
    return 1 + successes, 1 + (tally.observed[arm] - successes)


@kernel
def threshold_of(posteriors: Posteriors, level: int) -> Threshold:
    thresholds = posteriors.thresholds
    return Threshold(thresholds[level, 0], thresholds[level, 1], thresholds[level, 2])


@kernel
def update(posteriors: Posteriors, tally: Tally, arm: int) -> None:
    """Bring an arm in line with its tallies."""
    if not set_shape(posteriors.betas[arm], *shape(tally, arm)):
        return
    for level in range(LEVELS):
        threshold, line = threshold_of(posteriors, level), posteriors.lines[level]
        if threshold.height:
            length = stretch(threshold, posteriors.betas[arm])
            if length == LOOSE or line[leaf(line, arm)] == 0:
                _relist(posteriors, level, arm, length == LOOSE)
            set_stretch(line, arm, _in_units(length))


@kernel
def set_threshold(posteriors: Posteriors, tally: Tally, level: int, height: float) -> None:
    """A new height costs a pass over all arms."""
    kept, line, arms = posteriors.thresholds[level], posteriors.lines[level], len(tally.total)
    if kept[0] == height:
        return
    if not kept[0]:  # after a load, `update` has not seen them all
        for arm in range(arms):
            set_shape(posteriors.betas[arm], *shape(tally, arm))
    kept[0], kept[1], kept[2] = threshold = threshold_at(height)
    lengths, count = line[leaf(line, 0) :], 0
    for arm in range(arms):
        length = stretch(threshold, posteriors.betas[arm])
        lengths[arm] = -1 if length == LOOSE else _in_units(length)
    for arm in range(arms):  # apart, so that the loop above is vector code
        if lengths[arm] < 0:
            lengths[arm], posteriors.loose[level, count] = 0, arm
            count += 1
    posteriors.loose_count[level] = count
    add_up(line)


@kernel
def _relist(posteriors: Posteriors, level: int, arm: int, is_loose: bool) -> None:
    loose, count = posteriors.loose[level], 0
    for other in loose[: posteriors.loose_count[level]]:
        loose[index(count)] = other
        count += other != arm
    posteriors.loose_count[level] = count + is_loose
    if is_loose:
        while count and loose[index(count - 1)] > arm:
            loose[index(count)] = loose[index(count - 1)]
            count -= 1
        loose[index(count)] = arm


@kernel
def _in_units(length: float) -> int:
    return int(0.5 + max(length, 0.0) * UNIT)
