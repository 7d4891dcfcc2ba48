"""AT-LUCB (Jun and Nowak 2016), with the parameters of Li and Cheung (2024)."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32 as f32

from shprr.core.contract import IntArray, Plan, Tally, least_pulled, pull
from shprr.core.kernel import kernel
from shprr.policies.support.ladder import Ladder, cheapest, leader, move, new_ladder
from shprr.policies.support.rungs import Rungs

RESUMES = True

FIRST_RISK = 0.5  # delta_1
LOG_RISK_DECAY = math.log(0.99)  # a stage's risk would underflow without the logarithm


class State(NamedTuple):
    round: IntArray
    stage: IntArray
    log_scale: float
    ladder: Ladder


def start(arms: int) -> State:
    return State(
        round=np.zeros(1, np.int64),
        stage=np.ones(1, np.int64),
        log_scale=math.log(1.25 * arms / FIRST_RISK),
        ladder=new_ladder(arms),
    )


@kernel
def choose(state: State, tally: Tally, arms: IntArray) -> Plan:
    unpulled = least_pulled(tally, arms, 0)
    if unpulled:
        return pull(unpulled)
    state.round[0] += 1
    first_level = state.log_scale + 4 * math.log(state.round[0])
    best = leader(state.ladder, tally)
    # Bounds that are apart at a stage are apart at all before it, so the stage may rise in leaps.
    leap = 0
    while True:
        stage = state.stage[0] + leap // 2
        level = first_level - (stage - 1) * LOG_RISK_DECAY  # ln(1.25 K t^4 / risk)
        challenger = cheapest(state.ladder, tally, _cost, _floor, level)
        upper = -_cost(level, tally, challenger)
        if upper < tally.mean[best] - _radius(level, tally.issued[best]):
            state.stage[0], leap = stage + 1, 2 * leap + 1
        elif stage > state.stage[0]:
            leap //= 4
        else:
            break
    arms[0], arms[1] = best, challenger
    return pull(2)


@kernel
def observe(state: State, tally: Tally, arm: int) -> None:
    move(state.ladder, tally, arm)


@kernel
def _radius(level: float, pulls: int) -> float:
    return math.sqrt(level / (2 * pulls))


@kernel
def _cost(level: float, tally: Tally, arm: int) -> float:
    """The higher an arm's upper bound, the less it costs."""
    return float(-(tally.mean[arm] + _radius(level, tally.issued[arm])))


@kernel
def _floor(level: float, rungs: Rungs, rung: int) -> f32:
    bound = rungs.mean[rung] + f32(_radius(level, 1)) * rungs.inverse_root[rung]
    return f32(bound * f32(-1 - 5e-7))  # more than its few roundings add up to
