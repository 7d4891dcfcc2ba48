"""Testing what the search found on seeds that it never saw."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from shprr.planning.goal import Goal
from shprr.planning.points import Point
from shprr.planning.search import Curve, cheapest, summit

VERDICTS = CONFIRMED, SEARCH_ONLY, TOO_CLOSE, NO_CHEAPER, OUT_OF_REACH = (
    "confirmed",
    "search only",
    "too close to call",
    "no cheaper",
    "out of reach",
)
# Rungs above the search's budget to try in turn. Each try is one more chance of a lucky pass.
RAISES = (0, 2, 5, 12)


class Finding(NamedTuple):
    curve: Curve
    verdict: str
    point: Point | None  # None if the algorithm never had to run


def fresh_seeds(seeds: int, goal: Goal) -> Iterator[range]:
    """Blocks of seeds that follow the search's, each used once."""
    return (range(first, first + goal.fresh) for first in count(seeds, goal.fresh))


def judge(curves: Sequence[Curve], goal: Goal, blocks: Iterator[range]) -> list[Finding]:
    """Each algorithm's verdict and its evidence. The first is the one to run, at its budget.

    Fresh seeds are spent only on a budget that would become the answer.
    """
    tried: dict[Curve, Point] = {}
    ceiling = rungs = len(curves[0].ladder)

    def attempt(curve: Curve, rung: int) -> None:
        nonlocal ceiling
        if rung < ceiling:
            tried[curve] = _afresh(curve, rung, blocks, until=goal.is_falling_short)
            ceiling = rung if goal.is_met(tried[curve]) else ceiling

    while found := cheapest([each for each in curves if each not in tried], goal, ceiling):
        for rung in sorted({min(found[1] + steps, rungs - 1) for steps in RAISES}):
            attempt(found[0], rung)
    if ceiling == rungs:  # as a last resort, a peak that is near the goal may pass
        best = summit(curves, goal)
        peaks = {curve: curve.best_rung(goal) for curve in curves if curve not in tried}
        for curve in sorted(peaks, key=peaks.__getitem__):
            if curve.is_whole(peaks[curve]) and not goal.is_ruled_out(curve.points[peaks[curve]]):
                attempt(curve, peaks[curve])

    findings = [_finding(curve, goal, tried.get(curve), ceiling < rungs) for curve in curves]
    findings.sort(key=lambda finding: _rank(finding, goal))
    if ceiling == rungs and best[0].points[best[1]].pulls:
        curve, rung = _knee(curves, goal, *best)
        [first] = [each for each in findings if each.curve is curve]
        findings.remove(first)
        fresh = _finding(curve, goal, _afresh(curve, rung, blocks), is_answered=False)
        # Falling short below the peak says nothing of the peak.
        findings.insert(
            0, fresh._replace(verdict=min(first.verdict, fresh.verdict, key=VERDICTS.index))
        )
    return findings


def _knee(curves: Sequence[Curve], goal: Goal, curve: Curve, rung: int) -> tuple[Curve, int]:
    """The last of a peak is dear, so settle for the least budget that is as good within noise.

    Runs that go broke early cost little SP but pick badly, so the loss must be as good too.
    """
    eased = (each.eased_to(curve.points[rung]) for each in (goal, replace(goal, metric="loss")))
    knees = (cheapest(curves, each, rung) or (curve, rung) for each in eased)
    return max(knees, key=lambda knee: knee[1])


def _afresh(
    curve: Curve, rung: int, blocks: Iterator[range], until: Callable[[Point], bool] | None = None
) -> Point:
    label = f"budget {curve.ladder[rung]:g} on fresh seeds"
    return curve.pool.measure(label, curve.algorithm, curve.ladder[rung], next(blocks), until)


def _finding(curve: Curve, goal: Goal, fresh: Point | None, is_answered: bool) -> Finding:
    if fresh and goal.is_met(fresh):
        return Finding(curve, CONFIRMED, fresh)
    if not curve.points:
        return Finding(curve, NO_CHEAPER, None)
    peak = curve.points[curve.best_rung(goal)]
    if fresh:
        is_out = goal.is_ruled_out(fresh) and not goal.is_likely(peak)
        return Finding(curve, OUT_OF_REACH if is_out else TOO_CLOSE, fresh)
    if not is_answered:
        return Finding(curve, OUT_OF_REACH if goal.is_ruled_out(peak) else TOO_CLOSE, peak)
    if reached := [point for point in curve.points.values() if goal.is_likely(point)]:
        return Finding(curve, SEARCH_ONLY, min(reached))
    return Finding(curve, NO_CHEAPER, peak)


def _rank(finding: Finding, goal: Goal) -> tuple[int, float, float]:
    _, verdict, point = finding
    cost = point.regret_budget if point and verdict in (CONFIRMED, SEARCH_ONLY) else 0
    return VERDICTS.index(verdict), cost, goal.miss(point).value if point else math.inf
