"""T3C (Shang, de Heide, Menard, Kaufmann and Valko 2020), for Bernoulli rewards.

The leader is Thompson sampling's arm. A fair coin picks it or the challenger, the arm with the
lowest transportation cost: 0 for a mean as high as the leader's, and otherwise the likelihood
ratio against the two being equal.

The first pass, the uniform prior, the coin and the ratio are checked against `t3c` of the first
author's BestArm.jl. That takes the cost between posterior draws. We take it between means, and
choose at random among the arms that cost 0, as does `T3CPolicy` of the library AI-Toolbox.

Our choices: there is no stopping rule but the budgets, the pick is the highest posterior mean, and
the first arm wins a tie at a cost over 0.
"""

from typing import Any, NamedTuple

from shprr.core.contract import IntArray, Plan, Tally, least_pulled, pull, random
from shprr.core.kernel import kernel
from shprr.policies.support.ladder import Ladder, leader, move, new_ladder
from shprr.policies.support.posteriors import Posteriors, new_posteriors, update
from shprr.policies.support.race import Race, new_race
from shprr.policies.support.ratios import hardest_to_tell
from shprr.policies.support.sampler import draw_arm, new_thresholds, posterior_best
from shprr.policies.support.standings import Standings, as_good_as, new_standings, refile

RESUMES = True

LEADER_SHARE = 0.5  # beta


class State(NamedTuple):
    thresholds: Any
    posteriors: Posteriors
    race: Race
    standings: Standings
    ladder: Ladder


def start(arms: int) -> State:
    return State(
        new_thresholds(arms),
        new_posteriors(arms),
        new_race(arms),
        new_standings(arms),
        new_ladder(arms),
    )


@kernel
def choose(state: State, tally: Tally, arms: IntArray) -> Plan:
    unpulled = least_pulled(tally, arms, 0)
    if unpulled:
        return pull(unpulled)
    drawn = draw_arm(state.race, state.posteriors, tally, state.thresholds)
    arms[0] = drawn if random(tally, 1) < LEADER_SHARE else _challenger(state, tally, drawn)
    return pull(1)


@kernel
def observe(state: State, tally: Tally, arm: int) -> None:
    update(state.posteriors, tally, arm)
    refile(state.standings, tally, arm)
    move(state.ladder, tally, arm)


@kernel
def recommend(state: State, tally: Tally) -> int:
    return posterior_best(tally)


@kernel
def _challenger(state: State, tally: Tally, drawn: int) -> int:
    free = as_good_as(state.standings, tally, drawn, random(tally, 2))
    if free >= 0:
        return free
    return hardest_to_tell(state.ladder, tally, leader(state.ladder, tally), True)
