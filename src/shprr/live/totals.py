"""Totals by round and arm. Every operation is a change to them, for the file and for the policy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shprr.core.contract import TICKS, FloatArray, IntArray
from shprr.core.ledger import POSTING

LOST_TICKS = -1  # in place of a reward that will never come

# `arm` is a row here. The ledger's ticks are exact; the amounts are the rewards as told.
TOTAL = np.dtype(
    (
        np.record,
        [
            *POSTING,
            ("without_squares", np.int64),  # counted as part of a total alone
            ("told_total", np.float64),
            ("total", np.float64),  # of those counted
            ("squares", np.float64),
        ],
    )
)
Totals = NDArray[Any]

_FLOATS = 3  # the last fields
_COUNTED = ["counted", "counted_ticks", "counted_squares", "total", "squares", "without_squares"]


def blank(rounds: ArrayLike, rows: IntArray) -> Totals:
    totals = np.zeros(len(rows), TOTAL)
    totals["round"], totals["arm"] = rounds, rows
    return totals


def served(round: int, counts: IntArray, baseline: int) -> Totals:
    """`counts` is by row."""
    totals = blank(round, np.flatnonzero(counts))
    totals["served"] = counts[totals["arm"]]
    totals["charge"] = totals["served"] * baseline
    return totals


def closed(
    rounds: ArrayLike, rows: IntArray, ticks: IntArray, baselines: ArrayLike, amounts: Any = 0.0
) -> Totals:
    """One for each result, told and counted. A write-off has LOST_TICKS."""
    totals, is_paid = blank(rounds, rows), ticks != LOST_TICKS
    ticks, paid = ticks * is_paid, np.where(is_paid, amounts, 0.0)
    totals["written_off"] = ~is_paid
    totals["told"] = totals["counted"] = is_paid
    totals["told_ticks"] = totals["counted_ticks"] = ticks
    totals["told_squares"] = totals["counted_squares"] = ticks * ticks // TICKS
    totals["up_to_baseline"] = np.minimum(ticks, baselines)
    totals["told_total"] = totals["total"] = paid
    totals["squares"] = paid * paid
    return totals


def counted_part(totals: Totals) -> Totals:
    """What goes into the arms' means, without what refunds the budget."""
    part = blank(totals["round"], totals["arm"])
    part[_COUNTED] = totals[_COUNTED]
    return part


def negated(totals: Totals) -> Totals:
    opposite = totals.copy()
    for amounts in _amounts(opposite):
        amounts *= -1
    return opposite


def summed(*parts: Totals) -> Totals:
    """One for each round and row, in rising rounds."""
    every = np.concatenate([part.view(np.int64) for part in parts]).view(TOTAL)
    keys = (every["round"] << 32) + every["arm"]
    order = np.argsort(keys, kind="stable")
    every, starts = every.take(order), np.flatnonzero(np.diff(keys[order], prepend=-2))
    sums = every.take(starts)
    for amounts, into in zip(_amounts(every), _amounts(sums), strict=True):
        np.add.reduceat(amounts, starts, out=into)
    return sums


def open_in(totals: Totals | dict[str, Any]) -> Any:
    return totals["served"] - totals["told"] - totals["written_off"]


def _amounts(totals: Totals) -> tuple[IntArray, FloatArray]:
    """Views of all but the round and the row. NumPy is slow field by field."""
    words = totals.view(np.int64).reshape(-1, TOTAL.itemsize // 8)
    return words[:, 2:-_FLOATS], words[:, -_FLOATS:].view(np.float64)
