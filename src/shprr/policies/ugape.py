"""UGapE for a fixed budget (Gabillon, Ghavamzadeh and Lazaric 2012), for the one best arm.

An arm's bounds are its mean -+ sqrt(a / pulls), and its *gap* is the highest upper bound among the
others less its own lower bound. Of the arm with the least gap and the other arm with the highest
upper bound, the one with fewer pulls is pulled. The pick is the arm that had the least gap at any
step. The pulls are checked against `UGapEB` of Xuedong Shang's BestArm.jl, which picks by the last
step alone.

Our choices: the paper sets `a` from the true gaps, which no policy may see, so here it is a
constant, by default the best of six from 0.03 to 2 on generated arms; bounds are rounded down to
ticks; and ties go to the first arm and the latest step.
"""

import math
from typing import NamedTuple

import numpy as np

from shprr.core.contract import (
    TICKS,
    UNLIMITED,
    IntArray,
    Plan,
    Tally,
    empirical_best,
    least_pulled,
    pull,
)
from shprr.core.kernel import kernel
from shprr.policies.support.tournament import (
    new_tournament,
    replay,
    runner_up,
    whole_entry,
    whole_score,
    winner,
)

RESUMES = True


class Bounds(NamedTuple):
    upper: IntArray  # tournaments, which the highest bound wins
    lower: IntArray


class State(NamedTuple):
    least_gap: IntArray  # at any step with no pull open
    pick: IntArray  # the arm that had it
    a: float
    bounds: Bounds


def start(arms: int, *, a: float = 0.5) -> State:
    if not 0 < a <= 1000:
        raise ValueError("a must be over 0 and at most 1000.")
    bounds = Bounds(new_tournament(arms), new_tournament(arms))
    return State(np.full(1, UNLIMITED), np.zeros(1, np.int64), a, bounds)


@kernel
def choose(state: State, tally: Tally, arms: IntArray) -> Plan:
    unpulled = least_pulled(tally, arms, 0)
    if unpulled:
        return pull(unpulled)
    gap, best, rival = _top_two(state, tally)
    if gap <= state.least_gap[0] and not tally.ledger.open:
        state.least_gap[0], state.pick[0] = gap, best
    arms[0] = best if tally.issued[best] <= tally.issued[rival] else rival
    return pull(1)


@kernel
def observe(state: State, tally: Tally, arm: int) -> None:
    if winner(state.bounds.upper) >= 0:
        _set_bounds(state, tally, arm)


@kernel
def recommend(state: State, tally: Tally) -> int:
    gap, best, _ = _top_two(state, tally)
    if gap > state.least_gap[0] and not tally.ledger.open:
        return int(state.pick[0])
    return best if tally.observed[best] else empirical_best(tally)


@kernel
def _top_two(state: State, tally: Tally) -> tuple[int, int, int]:
    """The least gap, its arm, and the other arm with the highest upper bound."""
    upper, lower = state.bounds
    if winner(upper) < 0:
        for arm in range(len(tally.mean)):
            _set_bounds(state, tally, arm)
    # The least gap is that of the arm with the highest upper bound, or with the highest lower one.
    bold, second, safe = winner(upper), runner_up(upper), winner(lower)
    safe_gap = _bound(upper, bold) - _bound(lower, safe)
    bold_gap = _bound(upper, second) - _bound(lower, bold)
    if bold == safe or whole_entry(bold_gap, bold) < whole_entry(safe_gap, safe):
        return bold_gap, bold, second
    return safe_gap, safe, bold


@kernel
def _set_bounds(state: State, tally: Tally, arm: int) -> None:
    """Open pulls bring the upper bound down, which spreads a batch, and do not raise the lower."""
    mean = int(tally.mean[arm] * TICKS)
    upper = mean + _radius(state, tally.issued[arm])
    lower = mean - _radius(state, tally.observed[arm])
    replay(state.bounds.upper, arm, whole_entry(-upper, arm))
    replay(state.bounds.lower, arm, whole_entry(-lower, arm))


@kernel
def _bound(tournament: IntArray, arm: int) -> int:
    return -whole_score(tournament, arm)


@kernel
def _radius(state: State, pulls: int) -> int:
    return int(math.sqrt(state.a / max(pulls, 1)) * TICKS)
