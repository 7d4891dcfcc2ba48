"""The leader, and the search among the other arms for its challenger.

Among arms with equal pulls, any sensible index prefers the highest mean, so a search need only look
at the top arm of each rung. Two arms stay off the rungs, because they are the likeliest to be
pulled again: the leader, and the *held* arm, which is the last other one to have changed.
Every arm must have been pulled before the first call to `leader`.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy import float32 as f32

from shprr.core.contract import Tally
from shprr.core.kernel import index, kernel
from shprr.core.records import record
from shprr.policies.support.rungs import Rungs, add, is_vacant, new_rungs, remove, scan_length
from shprr.policies.support.scans import Given, count_up_to, lay_floors, rung_at

SUMMARY = np.dtype(
    [
        ("leader", np.int64),
        ("held", np.int64),  # the same as the leader until the rungs are filled
        ("likely", np.int64),  # the rung that the last search found cheapest
        ("rival", np.int64),  # with rival_mean, a bound that only the leader may outrank
        ("rival_mean", np.float64),
    ]
)


class Ladder(NamedTuple):
    summary: Any
    rungs: Rungs


class Priced(NamedTuple):
    cost: float
    arm: int


def new_ladder(arms: int) -> Ladder:
    summary = record(SUMMARY)
    summary.rival_mean = math.inf
    return Ladder(summary, new_rungs(arms))


@kernel
def leader(ladder: Ladder, tally: Tally) -> int:
    """The first arm with the highest mean."""
    summary = ladder.summary
    former = index(summary.leader)
    if _reaches_rival(ladder, tally, former):
        return former
    if not _is_filled(ladder):
        summary.held = 1
        for arm in range(2, len(tally.mean)):
            add(ladder.rungs, arm, tally.mean[arm], tally.issued[arm])
    rival = cheapest(ladder, tally, _mean_cost, _mean_floor, None)
    summary.rival, summary.rival_mean = rival, tally.mean[rival]
    if not _reaches_rival(ladder, tally, former):
        _hold(ladder, tally, rival)
        summary.leader, summary.held = rival, former
    return index(summary.leader)


@kernel
def held_arm(ladder: Ladder) -> int:
    return index(ladder.summary.held)


@kernel
def move(ladder: Ladder, tally: Tally, arm: int) -> None:
    """Say that an arm's tallies have changed."""
    summary = ladder.summary
    if arm != summary.leader and _is_filled(ladder):
        _hold(ladder, tally, arm)
        if _reaches_rival(ladder, tally, arm):
            summary.rival, summary.rival_mean = arm, tally.mean[arm]


@kernel
def cheapest(
    ladder: Ladder,
    tally: Tally,
    cost: Callable[[Given, Tally, int], float],
    floor: Callable[[Given, Rungs, int], f32],
    given: Given,
) -> int:
    """The first arm with the least cost, other than the leader.

    `floor` is just under the cost of a rung's top arm, and far over any cost if the rung is vacant.
    The held arm or the likely rung mostly wins. Then floors only confirm it, so the processor can
    go on to the pull without waiting for them.
    """
    summary, rungs = ladder.summary, ladder.rungs
    held = held_arm(ladder)
    best = Priced(cost(given, tally, held), held)
    lowest_floor = lay_floors(rungs, floor, given, summary.likely)
    top = _top_of(rungs, tally, cost, given, index(summary.likely))
    best = _cheaper(best, top)
    if top.cost >= lowest_floor:  # another rung may be cheaper, so the guess moves there
        summary.likely = rung_at(rungs, lowest_floor)
        if best.cost >= lowest_floor:  # and cheaper than the held arm
            top = _top_of(rungs, tally, cost, given, index(summary.likely))
            best = _cheaper(best, top)
            if count_up_to(rungs, f32(top.cost)) > 1:  # a near tie, which floors cannot settle
                for rung in range(scan_length(rungs)):
                    if rungs.floor[rung] <= best.cost:
                        best = _cheaper(best, _top_of(rungs, tally, cost, given, rung))
    return index(best.arm)


@kernel
def _is_filled(ladder: Ladder) -> bool:
    return bool(ladder.summary.held != ladder.summary.leader)


@kernel
def _top_of(
    rungs: Rungs, tally: Tally, cost: Callable[[Given, Tally, int], float], given: Given, rung: int
) -> Priced:
    if is_vacant(rungs, rung):
        return Priced(math.inf, len(tally.mean))
    arm = index(rungs.top[rung])
    return Priced(cost(given, tally, arm), arm)


@kernel
def _cheaper(one: Priced, other: Priced) -> Priced:
    if other.cost <= one.cost and (other.cost < one.cost or other.arm < one.arm):
        return other
    return one


@kernel
def _hold(ladder: Ladder, tally: Tally, arm: int) -> None:
    held = held_arm(ladder)
    if arm != held:
        remove(ladder.rungs, arm)
        add(ladder.rungs, held, tally.mean[held], tally.issued[held])
        ladder.summary.held = arm


@kernel
def _reaches_rival(ladder: Ladder, tally: Tally, arm: int) -> bool:
    mean, bound = tally.mean[arm], ladder.summary.rival_mean
    return bool(mean >= bound and (mean > bound or arm <= ladder.summary.rival))


@kernel
def _mean_cost(given: None, tally: Tally, arm: int) -> float:
    return float(-tally.mean[arm])


@kernel
def _mean_floor(given: None, rungs: Rungs, rung: int) -> f32:
    return f32(rungs.mean[rung] * f32(-1 - 2e-7))
