"""The algorithms' results against the budget, measured only where and as far as it matters."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from shprr.arms import FloatArray
from shprr.loading.algorithm import Algorithm
from shprr.planning.goal import Goal
from shprr.planning.points import Point
from shprr.planning.pool import Pool, next_look, sums_of
from shprr.planning.trials import least_budget
from shprr.problem import Problem
from shprr.simulation import shares_trajectory

STEPS_PER_DECADE = 32  # about 7% apart
NEAR_HORIZON = 0.75  # the share of it that runs use on average
STRIDE = 8  # steps that the first, coarse walk takes at once


def budget_ladder(problems: Sequence[Problem]) -> list[float]:
    """Budgets of two digits, from the least that buys a pull to one that cannot run out."""
    least = min(filter(None, map(least_budget, problems)), default=0)
    if least == 0:
        return [0.0]
    ample = max(map(_ample_budget, problems))
    first, last = (math.floor(STEPS_PER_DECADE * math.log10(end)) for end in (least, ample))
    rungs = {float(f"{10 ** (step / STEPS_PER_DECADE):.2g}") for step in range(first, last + 3)}
    return sorted(rung for rung in rungs if rung >= least)


def _ample_budget(problem: Problem) -> float:
    """Every pull may pay the least, and each of halving's phases keeps a margin."""
    margins = len(problem.arms).bit_length() * problem.units.in_units(problem.limits.margin)
    return float(problem.horizon * (problem.baseline - problem.units.low) + margins)


@dataclass(eq=False)
class Curve:
    """One algorithm's points. Every budget meets the same seeds, so neighbours differ little."""

    pool: Pool
    algorithm: Algorithm
    ladder: list[float]
    points: dict[int, Point] = field(default_factory=dict)  # by rung: those that were looked at
    _sums: dict[int, FloatArray] = field(default_factory=dict)

    def reaches(self, goal: Goal, rung: int) -> bool:
        if rung in self._sums:
            self._look(rung)
        else:
            self.add_seeds(rung)
        while not goal.is_decided(self.points[rung], self.pool.trials.seeds):
            self.add_seeds(rung)
        return goal.is_likely(self.points[rung])

    def is_level(self, goal: Goal, rung: int, lower: int) -> bool:
        """Whether the budget no longer binds: the same runs come of these two and the largest."""
        top, point = len(self.ladder) - 1, self.points[rung]
        if not point.pulls or lower not in self.points or point[1:] != self.points[lower][1:]:
            return False
        self.reaches(goal, top)
        return point[1:] == self.points[top][1:]

    def seeds_at(self, rung: int) -> int:
        return int(self._sums[rung][0]) if rung in self._sums else 0

    def is_whole(self, rung: int) -> bool:
        return self.seeds_at(rung) == self.pool.trials.seeds

    def add_seeds(self, rung: int) -> None:
        done, rungs = self.seeds_at(rung), [rung]
        if shares_trajectory(self.algorithm, self.pool.problems[0]):
            rungs += [each for each in self._free_with(rung) if self.seeds_at(each) == done]
        budgets, label = [self.ladder[each] for each in rungs], f"budget {self.ladder[rung]:g}"
        more = range(done, next_look(done, self.pool.trials.seeds))
        for place, runs in self.pool.play(label, self.algorithm, budgets, more):
            self._sums[rungs[place]] = self._sums.get(rungs[place], 0) + sums_of(runs)
        for each in {rung} | (self.points.keys() & rungs):
            self._look(each)

    def _free_with(self, rung: int) -> list[int]:
        """Lower budgets come free. So nearly do higher ones, once runs end near the horizon."""
        pulls = max((self.points[each].pulls for each in self.points if each <= rung), default=0)
        top = len(self.ladder) if pulls > NEAR_HORIZON * self.pool.problems[0].horizon else rung
        return [
            each
            for each in range(top)
            if each != rung
            and (each % STRIDE == 0 or rung - STRIDE < each < rung or each == top - 1)
        ]

    def _look(self, rung: int) -> None:
        self.points[rung] = self.pool.point(self.ladder[rung], self._sums[rung])

    def best_rung(self, goal: Goal) -> int:
        """Where most is known to be reached, which a lucky first look is not."""
        return min(sorted(self.points), key=lambda rung: goal.miss(self.points[rung]).high)


def cheapest(curves: Sequence[Curve], goal: Goal, ceiling: int) -> tuple[Curve, int] | None:
    """The lowest rung found under `ceiling` at which a curve reaches the goal.

    More budget can do worse, so all walk upward together. Once one has reached the goal, the
    others are asked only whether they do so for less.
    """
    walking, below, found = list(curves), -1, None
    for stride in [*range(0, ceiling - 1, STRIDE), ceiling - 1]:
        rung = stride
        for curve in walking:
            if rung > below and curve.reaches(goal, rung):
                rung = bisect_left(range(rung), True, below + 1, key=partial(curve.reaches, goal))
                found, rung = (curve, rung), rung - 1
        if found or stride < 0:
            break
        walking = [curve for curve in walking if not curve.is_level(goal, stride, below)]
        walking.sort(key=lambda curve: goal.miss(curve.points[stride]).value)
        below = stride
    return found


def summit(curves: Sequence[Curve], goal: Goal) -> tuple[Curve, int]:
    """The best of all points, after more seeds for each that might be."""
    places = [(curve, rung) for curve in curves for rung in sorted(curve.points)]

    def hope(place: tuple[Curve, int]) -> float:
        curve, rung = place
        miss = goal.miss(curve.points[rung])
        return miss.low if not curve.is_whole(rung) else miss.value

    while True:
        curve, rung = min(places, key=hope)
        if curve.is_whole(rung):
            return curve, rung
        curve.add_seeds(rung)
