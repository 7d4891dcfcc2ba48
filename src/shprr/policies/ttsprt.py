"""TTSPRT (Mukherjee and Tajer 2023): a top-two rule on generalised likelihood ratios.

After t pulls, an arm with at most ceil(sqrt(t / K)) is pulled first. `ceiling=false` leaves the
root as it is, as the public MATLAB code of the robust variant, rTT-SPRT, does.
"""

import math
from typing import NamedTuple

from shprr.core.contract import DONE, WAIT, IntArray, Plan, Tally, least_pulled, pull
from shprr.core.kernel import kernel
from shprr.policies.support.coins import Coins, new_coins, toss
from shprr.policies.support.ladder import Ladder, held_arm, leader, move, new_ladder
from shprr.policies.support.ratios import VARIANCE, hardest_to_tell, ratio

RESUMES = True

RISK = 0.01  # delta
LEADER_SHARE = 0.5  # beta


class State(NamedTuple):
    forced: bool
    ceiling: bool
    bernoulli: bool
    first_threshold: float
    ladder: Ladder
    coins: Coins


def start(
    arms: int, *, forced: bool = True, likelihood: str = "gaussian", ceiling: bool = True
) -> State:
    if likelihood not in ("gaussian", "bernoulli"):
        raise ValueError("likelihood must be gaussian or bernoulli.")
    bernoulli = likelihood == "bernoulli"
    return State(forced, ceiling, bernoulli, _threshold(arms, arms), new_ladder(arms), new_coins())


@kernel
def choose(state: State, tally: Tally, arms: IntArray) -> Plan:
    pulls, count = tally.ledger.pulls, len(tally.issued)
    if max(tally.ledger.fewest - 1, 0) ** 2 * count <= pulls:  # else none is within the quota
        root = math.sqrt(pulls / count) if state.forced else 0.0
        neglected = least_pulled(tally, arms, math.ceil(root) if state.ceiling else int(root))
        if neglected:
            return pull(neglected)

    leaders_turn = toss(state.coins, tally) < LEADER_SHARE
    best = leader(state.ladder, tally)
    # Any one arm under the threshold rules out stopping, so the leader's turn needs no search.
    other = held_arm(state.ladder)
    if not leaders_turn or _is_settled(state, tally, best, other):
        other = hardest_to_tell(state.ladder, tally, best, state.bernoulli)
        if _is_settled(state, tally, best, other):
            return WAIT if tally.ledger.open else DONE  # open pulls are no evidence yet
    arms[0] = best if leaders_turn else other
    return pull(1)


@kernel
def observe(state: State, tally: Tally, arm: int) -> None:
    move(state.ladder, tally, arm)


@kernel
def _threshold(arms: int, pulls: int) -> float:
    return math.log(2 * pulls * max(arms - 1, 1) / RISK)


@kernel
def _is_settled(state: State, tally: Tally, best: int, arm: int) -> bool:
    # The threshold only rises, and Z is under its value for a leader that is known exactly, which
    # is at most pulls gap^2 / spread. That spares nearly every step the ratio and the logarithm.
    mean, gap = tally.mean[best], tally.mean[best] - tally.mean[arm]
    spread = mean * (1 - mean) if state.bernoulli else 2 * VARIANCE
    if gap * gap * tally.issued[arm] <= state.first_threshold * spread:
        return False
    evidence = ratio(tally, best, arm, state.bernoulli)
    return evidence > _threshold(len(tally.issued), tally.ledger.pulls)
