"""What a budget needs besides, to keep a goal: rounds of feedback, or a tolerance."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

import numpy as np

from shprr.planning.goal import Goal
from shprr.planning.points import Point
from shprr.planning.search import Curve


def rounds_needed(curve: Curve, point: Point, goal: Goal, blocks: Iterator[range]) -> int:
    """The fewest rounds, of 1, 2, 5, 10, 20 and so on, at which this budget keeps the goal."""
    problem = curve.pool.problems[0]
    if problem.rounds:
        return problem.rounds
    seeds = next(blocks)[: curve.pool.trials.seeds]

    measure = partial(
        curve.pool.measure, algorithm=curve.algorithm, budget=point.regret_budget, numbers=seeds
    )
    # A change on the same seeds has less noise than either side. It may take half of the margin.
    most = goal.miss(measure("feedback after every pull")).value
    most += (goal.allowed - goal.miss(point).value) / 2
    decided = partial(goal.is_decided, seeds=len(seeds), limit=most)

    def is_enough(rounds: int) -> bool:
        return goal.miss(measure(f"{rounds:,} rounds", until=decided, rounds=rounds)).value <= most

    steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    # As many rounds as pulls is feedback after every pull, which is what was confirmed.
    ladder = [*(rounds for rounds in steps if rounds < problem.horizon), problem.horizon]
    enough = bisect_left(ladder, True, hi=len(ladder) - 1, key=is_enough)
    return ladder[enough]


def tolerance_needed(curve: Curve, point: Point, goal: Goal, blocks: Iterator[range]) -> float:
    """A tolerance, of two digits, with which this budget meets a target SP on fresh seeds.

    SP only rises with the tolerance, so one block of seeds both finds and confirms it. It has
    twice the margin that this takes, so that a plan which is given it can confirm it in turn.
    """
    label = "the tolerance on fresh seeds"
    played = curve.pool.play(label, curve.algorithm, [point.regret_budget], next(blocks))
    losses = np.concatenate([runs.simple_regret for _, runs in played])
    failing = max(2 * goal.aim() - goal.allowed, 0)
    least = float(np.quantile(losses, 1 - failing, method="higher"))
    step = 10 ** (math.floor(math.log10(least or 1)) - 1)
    return float(f"{math.ceil(least / step - 1e-9) * step:.2g}")
