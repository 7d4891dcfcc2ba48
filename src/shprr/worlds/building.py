"""From an arm table to the arrays that the engine draws from."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from shprr.arms import ArmTable
from shprr.arms.amounts import Amounts
from shprr.core.chance import CERTAIN
from shprr.core.contract import TICKS, FloatArray, IntArray
from shprr.core.records import record
from shprr.core.ticks import RewardRange
from shprr.core.world import RUN, UNIT_GAIN, Changes, Varied, World
from shprr.worlds.aliases import alias_table

_NO_LEVELS, _NO_TRUTHS = np.zeros((0, 0)), np.zeros((0, 0, 2))


def new_world(
    arms: ArmTable,
    units: RewardRange,
    *,
    shuffled: bool = True,
    levels: FloatArray = _NO_LEVELS,
    truths: FloatArray = _NO_TRUTHS,
) -> World:
    """`levels` has a row for each seed that will run, as has `truths` if rates are uncertain."""
    run, varied, changes = record(RUN), None, None
    if arms.amounts is not None or units.low != 0:
        # A reward of 0 may lie outside the range, if no arm pays it.
        [run.nothing] = units.rewards(np.clip([0.0], units.low, units.high))
        gain, offset = np.full(len(arms), UNIT_GAIN), np.zeros(len(arms), np.int64)
        (cells, first, slots), scale = _cells(arms, units), TICKS / (units.high - units.low)
        varied = Varied(cells, first, slots, arms.value, gain, offset, -units.low * scale, scale)
    if levels.shape[1] or truths.shape[1]:
        changes = Changes(levels, truths)
    value = np.zeros((len(arms), 2), np.int64)
    value[:, 1] = 1 if varied else units.rewards(arms.value)
    return World(
        threshold=np.round(arms.probability * CERTAIN).astype(np.uint32),
        value=value,
        probability=arms.probability.copy() if changes else arms.probability,
        paid=arms.value.copy() if changes else arms.value,
        listed=np.zeros(0, np.int64) if shuffled else np.argsort(-arms.means, kind="stable"),
        row=np.arange(len(arms)),
        key=np.zeros(len(arms), np.uint64),
        run=run,
        varied=varied,
        changes=changes,
        log=None,
    )


@lru_cache(maxsize=4)
def _cells(arms: ArmTable, units: RewardRange) -> tuple[NDArray[np.uint32], IntArray, IntArray]:
    """The cells in ticks, each arm's first, and how many it has."""
    ones = np.ones(len(arms), np.int64)
    amounts = arms.amounts or Amounts(
        ones, np.ones(len(arms)), arms.value, arms.value, arms.extremes
    )
    low, high = units.rewards(amounts.low), units.rewards(amounts.high)
    cells = np.empty((len(low), 4), np.uint32)
    cells[:, 0], cells[:, 1] = alias_table(amounts)
    cells[:, 2], cells[:, 3] = low, high - low
    return cells, amounts.first, amounts.cells
