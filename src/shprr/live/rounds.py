"""Rounds: stretches of like traffic, within which arms are compared."""

from typing import Literal, NamedTuple

import numpy as np

from shprr.core.contract import IntArray
from shprr.live.settings import Settings
from shprr.live.store import Store

ROUND_SECONDS = 4 * 3600

Request = Literal["single", "batch", "counts"]


class Round(NamedTuple):
    number: int
    first: int  # the number of its first assignment
    time: float | None
    baseline: float
    budget: float
    by_counts: bool  # it has no assignments, and its results come as totals
    has_results: bool  # some were told, for any round, since it began
    is_over: bool


def latest(file: Store) -> Round | None:
    return find(file, begun(file) - 1)


def find(file: Store, number: int) -> Round | None:
    found = file.execute("SELECT * FROM rounds WHERE round = ?", [number]).fetchone()
    return Round(*found) if found else None


def begun(file: Store) -> int:
    return int(file.one("ifnull(max(round) + 1, 0) FROM rounds"))


def serving(file: Store, settings: Settings, request: Request, now: float) -> Round:
    """The round that takes this request. If it is a new one, `begin` stores it."""
    last, by_counts = latest(file), request == "counts"
    if last and not (
        by_counts
        or last.by_counts
        or last.is_over
        or now - (last.time or 0) >= ROUND_SECONDS
        or (request == "batch" and last.has_results)
    ):
        return last
    amounts = settings.baseline, settings.regret_budget
    return Round(begun(file), file.assigned() + 1, now, *amounts, by_counts, False, False)


def begin(file: Store, round: Round) -> None:
    file.execute("INSERT OR IGNORE INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", round)


def mark_latest(file: Store, fact: Literal["has_results", "is_over"]) -> None:
    file.execute(f"UPDATE rounds SET {fact} = 1 WHERE round = ?", [begun(file) - 1])


def baseline_in_ticks(settings: Settings, baseline: float) -> int:
    return settings.reward_range.limits(baseline, 0, 0).baseline


def baselines_of(file: Store, settings: Settings, rounds: IntArray) -> IntArray:
    """In ticks, as they were when each round was handed out."""
    distinct, inverse = np.unique(rounds, return_inverse=True)
    query = "SELECT baseline FROM json_each(?) CROSS JOIN rounds ON round = value"
    amounts = [amount for (amount,) in file.among(query, distinct)]
    ticks = {each: baseline_in_ticks(settings, each) for each in set(amounts)}
    return np.array([ticks[each] for each in amounts], np.int64)[inverse]
