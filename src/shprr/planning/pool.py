"""The problems that a plan is for, and their runs at a budget."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from shprr.arms import ArmTable, FloatArray
from shprr.arms.generated import Generated
from shprr.arms.suite import instances_of
from shprr.loading.algorithm import Algorithm
from shprr.planning.points import Point, Shortfall
from shprr.planning.scenario import Posed
from shprr.planning.trials import Trials
from shprr.problem import Problem, problems_of
from shprr.simulation import Runs

DRAWN_AT_ONCE = 100
FIRST_LOOK = 32


def next_look(done: int, seeds: int) -> int:
    """After how many seeds to ask again whether the rest are needed."""
    return min(done + max(min(done, seeds // 4), FIRST_LOOK), seeds)


def sums_of(runs: Runs) -> FloatArray:
    """What `Pool.point` needs of some runs. Those of more runs can be added."""
    losses = runs.simple_regret, runs.relative_regret
    means = runs.pulls, runs.final_regret, runs.rounds_used, runs.success
    return np.append(len(runs.seed), np.sum([*means, *losses, *np.square(losses)], axis=1))


@dataclass(frozen=True)
class Pool:
    """The problems to plan for. Runs are numbered, and go round the problems a seed at a time."""

    trials: Trials
    problems: Sequence[Problem]
    first_seed: int = 0
    draw: Callable[[int], Problem] | None = None  # a fresh one for each run; `problems` is a sample

    def play(
        self, label: str, algorithm: Algorithm, budgets: list[float], numbers: range, **changes: Any
    ) -> Iterator[tuple[int, Runs]]:
        """Those runs, some at a time, with the place of their budget in the list."""
        label = f"{algorithm.name}, {label}"
        for group, seeds in self._groups(numbers):
            problems = [
                replace(x, regret_budget=each, **changes) for x in group for each in budgets
            ]
            for chunk in self.trials.run(label, algorithm, problems, seeds):
                yield from ((place % len(budgets), runs) for place, runs in enumerate(chunk))

    def _groups(self, numbers: range) -> Iterator[tuple[Sequence[Problem], range]]:
        """Problems that have the same seeds among these runs."""
        start, count = self.first_seed, len(self.problems)
        if self.draw:  # each instance has noise of its own, so one seed serves all
            for first in range(0, len(numbers), DRAWN_AT_ONCE):
                drawn = [self.draw(start + each) for each in numbers[first : first + DRAWN_AT_ONCE]]
                yield drawn, range(start, start + 1)
            return
        ends = numbers.start, numbers.stop
        for first, last in pairwise(sorted({0, count, *(end % count for end in ends)})):
            if seeds := range(*(start - (first - end) // count for end in ends)):
                yield self.problems[first:last], seeds

    def measure(
        self,
        label: str,
        algorithm: Algorithm,
        budget: float,
        numbers: range,
        until: Callable[[Point], bool] | None = None,
        **changes: Any,
    ) -> Point:
        """All those runs, or the first few if `until` holds for them."""
        done, sums = 0, []
        while True:
            stop = next_look(done, len(numbers)) if until else len(numbers)
            played = self.play(label, algorithm, [budget], numbers[done:stop], **changes)
            sums += [sums_of(runs) for _, runs in played]
            done, point = stop, self.point(budget, np.sum(sums, axis=0))
            if done == len(numbers) or (until and until(point)):
                return point

    def point(self, budget: float, sums: FloatArray) -> Point:
        pulls, regret, rounds, sp, *moments = (sums[1:] / sums[0]).tolist()
        loss, share = (
            Shortfall(mean, square / mean if square else worst)
            for mean, square, worst in zip(moments[:2], moments[2:], self._worst, strict=True)
        )
        return Point(budget, int(sums[0]), pulls, regret, rounds, sp, loss, share)

    @cached_property
    def _worst(self) -> tuple[float, float]:
        """The size of a loss, and of its share, where no run has shown one."""
        means = [problem.arms.means for problem in self.problems]
        gaps, bests = np.array([(np.ptp(each), abs(each.max()) or 1) for each in means]).T
        return float(gaps.max()) or 1.0, float((gaps / bests).max()) or 1.0


def pool_of(trials: Trials, posed: Posed, rates: str | None) -> Pool:
    """Unless `rates` is given, those of arms from counts or a log are uncertain."""
    arms, setting = posed.arms, posed.setting
    tables = [each.arms for each in instances_of(arms, setting.seeds(range(DRAWN_AT_ONCE)))]
    random.Random(0).shuffle(tables)  # so that any stretch of runs is a fair sample of a suite
    if rates is None and all(table.trials is not None for table in tables):
        setting = setting._replace(rates="uncertain")

    def problem_of(table: ArmTable) -> Problem:
        return problems_of([setting], table)[0]

    draw = (lambda seed: problem_of(arms.instance(seed))) if isinstance(arms, Generated) else None
    return Pool(trials, list(map(problem_of, tables)), setting.first_seed, draw)
