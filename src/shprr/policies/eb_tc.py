"""A variant of EB-TC (Jourdan, Degenne and Kaufmann 2023): a top-two rule with a slack.

The default slack and the shared counters are our own, and there is no stopping rule.
"""

import math
from typing import NamedTuple

import numpy as np

from shprr.core.contract import FloatArray, IntArray, Plan, Tally, least_pulled, pull
from shprr.core.kernel import index, kernel
from shprr.policies.support.ladder import Ladder, cheapest, leader, move, new_ladder
from shprr.policies.support.ratios import Target, gaussian_floor

RESUMES = True

FIXED_SHARE = 0.5  # beta, the leader's
PAIRS = 256**2  # with more pairs than this, leaders share rows of counters


class State(NamedTuple):
    owed: FloatArray  # by leader and challenger: the challenger's due pulls, less those it had
    epsilon: float
    ids: bool
    ladder: Ladder


def start(arms: int, *, epsilon: float = 0.0, proportions: str = "fixed") -> State:
    if not 0 <= epsilon <= 1:
        raise ValueError("epsilon must be from 0 to 1.")
    if proportions not in ("fixed", "ids"):
        raise ValueError("proportions must be fixed or ids.")
    rows = min(arms, max(1, PAIRS // arms))
    return State(np.zeros((rows, arms)), epsilon, proportions == "ids", new_ladder(arms))


@kernel
def choose(state: State, tally: Tally, arms: IntArray) -> Plan:
    unpulled = least_pulled(tally, arms, 0)
    if unpulled:
        return pull(unpulled)
    best = leader(state.ladder, tally)
    if tally.observed[best] == 0:  # no arm has paid yet, so none has earned the leader's share
        arms[0] = tally.ledger.pulls % len(tally.issued)
        return pull(1)

    challenger = _challenger(state, tally, best)
    share = 1 - FIXED_SHARE
    if state.ids:
        share = tally.issued[best] / (tally.issued[best] + tally.issued[challenger])
    row = index(best % len(state.owed))
    owed = state.owed[row, challenger] + share
    if owed < -1e-9:  # shares that add up to a whole pull may round either way
        state.owed[row, challenger], arms[0] = owed, best
        return pull(1)
    state.owed[row, challenger], arms[0] = owed - 1, challenger
    return pull(1)


@kernel
def observe(state: State, tally: Tally, arm: int) -> None:
    move(state.ladder, tally, arm)


@kernel
def _challenger(state: State, tally: Tally, best: int) -> int:
    """The arm that is cheapest to move above the leader by the slack."""
    # With no slack at all, a challenger that starts badly can starve. So for the exact best arm it
    # shrinks like the smallest gap that the pulls so far could resolve.
    slack = state.epsilon if state.epsilon else 1 / math.sqrt(tally.ledger.pulls)
    target = Target(tally.mean[best] + slack, tally.issued[best])
    return cheapest(state.ladder, tally, _cost, gaussian_floor, target)


@kernel
def _cost(target: Target, tally: Tally, arm: int) -> float:
    cost = (target.mean - tally.mean[arm]) / math.sqrt(1 / target.pulls + 1 / tally.issued[arm])
    return float(cost * cost)  # in the same order, and its floor needs no root
