"""The highest of one draw from each arm's posterior, without drawing from most of them.

Only draws above a threshold matter, as long as there is one. The few loose arms draw plainly. A
Poisson process on the line hits each of the others independently, and those propose a height.
Proposals are tested from the top down, so most need no test.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from shprr.core.chance import hashed
from shprr.core.contract import FloatArray, IntArray
from shprr.core.kernel import index, kernel
from shprr.core.records import record
from shprr.policies.support.beta import draw_odds
from shprr.policies.support.dice import DICE, exponential
from shprr.policies.support.posteriors import UNIT, Posteriors, threshold_of
from shprr.policies.support.stretches import POINTS, leaf, line_length, locate
from shprr.policies.support.tails import Threshold, accepts, propose


class Race(NamedTuple):
    """Scratch."""

    dice: Any
    points: IntArray
    # By proposal:
    arms: IntArray
    heights: FloatArray


def new_race(arms: int) -> Race:
    points = np.zeros(POINTS, np.int64)
    return Race(record(DICE), points, np.zeros(arms + 1, np.int64), np.zeros(arms + 1))


@kernel
def highest_above(
    race: Race, posteriors: Posteriors, level: int, ceiling: Threshold
) -> tuple[int, float]:
    """The arm with the best draw above the level's threshold, or -1, and that draw.

    It is given that no draw is above the ceiling, so an arm that passes it draws again.
    """
    threshold, line = threshold_of(posteriors, level), posteriors.lines[level]
    winner, highest = _highest_loose(race.dice, posteriors, level, ceiling)
    if highest <= threshold.height:
        winner, highest = -1, threshold.height
    count = _gather_proposals(race, posteriors, level)
    while True:
        arm, height = _take_top(race, count)
        if height <= highest:
            return winner, highest
        beta = posteriors.betas[arm]
        if accepts(race.dice, threshold, beta, line[leaf(line, arm)] / UNIT, height):
            if height <= ceiling.height:
                return arm, height
            height = math.log(1 + draw_odds(race.dice, beta, ceiling.odds_against))
            if height > highest:
                winner, highest = arm, height


@kernel
def _highest_loose(
    dice: Any, posteriors: Posteriors, level: int, ceiling: Threshold
) -> tuple[int, float]:
    """Each arm has a stream of its own, so under a ceiling it repeats the draw that fell short.

    Fresh draws would be rejected until one was as unlucky, which can take minutes.
    """
    key, throws, winner, best_odds = dice.key, dice.throws, -1, 0.0
    for place in range(posteriors.loose_count[level]):
        arm = index(posteriors.loose[level, place])
        dice.key, dice.throws = hashed(hashed(key, 0), arm), 0
        odds = draw_odds(dice, posteriors.betas[arm], ceiling.odds_against)
        throws += dice.throws
        if odds > best_odds:
            winner, best_odds = arm, odds
    dice.key, dice.throws = key, throws
    return winner, math.log(1 + best_odds) if best_odds else 0.0


@kernel
def _gather_proposals(race: Race, posteriors: Posteriors, level: int) -> int:
    """One from each arm that is hit, however often. It returns their number."""
    threshold, line = threshold_of(posteriors, level), posteriors.lines[level]
    point, count, last = _step(race), 0, -1
    while point < line_length(line):
        hits = 0
        while hits < len(race.points) and point < line_length(line):
            race.points[index(hits)] = point
            hits, point = hits + 1, point + _step(race)
        locate(line, race.points)
        for hit in range(hits):
            arm = index(race.points[hit])
            race.arms[index(count)] = arm
            race.heights[index(count)] = propose(race.dice, threshold, posteriors.betas[arm])
            count, last = count + (arm != last), arm
    return count


@kernel
def _step(race: Race) -> int:
    """The distance to the Poisson process's next point."""
    return int(exponential(race.dice) * UNIT)


@kernel
def _take_top(race: Race, count: int) -> tuple[int, float]:
    """The highest proposal left and its arm. The height is 0 if there is none."""
    top, highest = 0, 0.0
    for place in range(count):
        top = place if race.heights[place] > highest else top
        highest = max(highest, race.heights[place])
    race.heights[index(top)] = 0.0
    return index(race.arms[index(top)]), highest
