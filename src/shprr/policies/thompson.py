"""Thompson sampling: pull the arm with the highest draw from its Beta posterior."""

from typing import Any, NamedTuple

from shprr.core.contract import IntArray, Plan, Tally, pull
from shprr.core.kernel import kernel
from shprr.policies.support.posteriors import Posteriors, new_posteriors, update
from shprr.policies.support.race import Race, new_race
from shprr.policies.support.sampler import draw_arm, new_thresholds, posterior_best

RESUMES = True


class State(NamedTuple):
    thresholds: Any
    posteriors: Posteriors
    race: Race


def start(arms: int) -> State:
    return State(new_thresholds(arms), new_posteriors(arms), new_race(arms))


@kernel
def choose(state: State, tally: Tally, arms: IntArray) -> Plan:
    arms[0] = draw_arm(state.race, state.posteriors, tally, state.thresholds)
    return pull(1)


@kernel
def observe(state: State, tally: Tally, arm: int) -> None:
    update(state.posteriors, tally, arm)


@kernel
def recommend(state: State, tally: Tally) -> int:
    return posterior_best(tally)
