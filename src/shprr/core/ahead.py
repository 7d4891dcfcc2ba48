"""Simulating a long plan: draw a block of rewards at once, and drop those past the first limit.

The plan's arms are repeated to fill a row of lanes, so that even two arms draw as vectors.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shprr.core.chance import STEP, pays
from shprr.core.contract import TICKS, IntArray, Limits, Sums, Tally
from shprr.core.cursor import Cursor
from shprr.core.kernel import index, kernel
from shprr.core.ledger import charge, settle, sums_of
from shprr.core.world import Varied, World, amount, counter_and_salt, payment

BLOCK = 256
MIN_PULLS = 32  # shorter plans are quicker a pull at a time

WordArray = NDArray[np.uint32]


class Lanes(NamedTuple):
    arm: IntArray
    counter: WordArray
    stride: WordArray  # a STEP for each lane that pulls this lane's arm
    salt: WordArray
    threshold: WordArray
    value: WordArray
    wins: WordArray
    lanes_of: WordArray  # by arm; all 0 between plans
    paid: WordArray  # the current block's rewards
    regret: IntArray  # after each of them
    sums: IntArray  # where amounts vary: each lane's total, squares and total up to the baseline


def new_lanes(plan_room: int, is_varied: bool) -> Lanes:
    room = max(plan_room, BLOCK)
    counter, stride, salt, threshold, value, wins, lanes_of = np.zeros((7, room), np.uint32)
    arm, paid, regret = (
        np.zeros(room, np.int64),
        np.zeros(BLOCK, np.uint32),
        np.zeros(BLOCK, np.int64),
    )
    return Lanes(
        arm,
        counter,
        stride,
        salt,
        threshold,
        value,
        wins,
        lanes_of,
        paid,
        regret,
        np.zeros((3, room * is_varied), np.int64),
    )


@kernel
def pull_ahead(
    lanes: Lanes, world: World, varied: Varied | None, cursor: Cursor, tally: Tally, limits: Limits
) -> int:
    """Follow the plan to its first limit. The arms pulled are the first so many of `lanes.arm`."""
    place, ledger = cursor.place, tally.ledger
    pulls = min(place.pull_limit, limits.horizon) - ledger.pulls
    ceiling = min(place.regret_limit, limits.regret_budget) - limits.margin
    width = min(place.length * max(1, BLOCK // place.length), pulls)
    _fill(lanes, world, cursor, tally, width)

    made, first, sweep, regret = 0, 0, 0, ledger.regret
    while made < pulls and regret <= ceiling:
        size = min(BLOCK, width - first, pulls - made)
        _draw(lanes, first, size)
        if varied is not None:
            _vary(lanes, world, varied, first, size)
        if regret + size * limits.baseline <= min(ceiling, world.run.peak_regret):
            regret += size * limits.baseline - _total(lanes, size)  # their order cannot matter
        else:
            peak = _scan(lanes, size, limits.baseline, regret)
            if peak > ceiling:
                size = _cut(lanes, first, size, ceiling)
                peak = lanes.regret[size - 1]
            world.run.peak_regret, regret = max(world.run.peak_regret, peak), lanes.regret[size - 1]
        if varied is not None:
            _gather(lanes, first, size, limits.baseline)
        made, first = made + size, first + size
        if first == width:
            first, sweep = 0, sweep + 1

    for lane in range(min(made, width)):
        arm, count = index(lanes.arm[lane]), sweep + (lane < first)
        charge(tally, limits, arm, count)
        sums = sums_of(limits, count, index(lanes.wins[lane]), index(lanes.value[lane]))
        if varied is not None:
            sums = Sums(count, lanes.sums[0, lane], lanes.sums[1, lane], lanes.sums[2, lane])
            lanes.sums[0, lane] = lanes.sums[1, lane] = lanes.sums[2, lane] = 0
        settle(tally, arm, sums)
    place.position, place.idle_plans = (place.position + made) % place.length, 0
    return int(min(made, width, place.length))


@kernel
def pull_one_arm(
    world: World, varied: Varied | None, cursor: Cursor, tally: Tally, limits: Limits
) -> int:
    """The same for a plan of one arm, which it returns. Lanes would cost more than its pulls."""
    place, ledger, arm = cursor.place, tally.ledger, index(cursor.arms[0])
    pulls = min(place.pull_limit, limits.horizon) - ledger.pulls
    ceiling = min(place.regret_limit, limits.regret_budget) - limits.margin
    row, regret, peak = index(world.row[arm]), ledger.regret, world.run.peak_regret
    counter, salt = counter_and_salt(world, arm, tally.issued[arm])
    made = wins = 0
    sums = Sums(0, 0, 0, 0)
    while made < pulls and regret <= ceiling:
        made += 1
        if varied is not None:
            paid = sums_of(limits, 1, 1, payment(world, varied, row, counter, salt))
            total, squares = sums.total + paid.total, sums.squares + paid.squares
            sums = Sums(made, total, squares, sums.up_to_baseline + paid.up_to_baseline)
        else:  # counting takes no branch on chance
            wins += pays(counter, salt, world.threshold[row])
            sums = sums_of(limits, made, wins, world.value[row, 1])
        regret = ledger.regret + made * limits.baseline - sums.total
        counter, peak = np.uint32(counter + STEP), max(peak, regret)
    world.run.peak_regret, place.idle_plans = peak, 0
    charge(tally, limits, arm, made)
    settle(tally, arm, sums)
    return arm


@kernel
def _fill(lanes: Lanes, world: World, cursor: Cursor, tally: Tally, width: int) -> None:
    position, length = cursor.place.position, cursor.place.length
    for lane in range(width):
        arm = index(cursor.arms[index(position)])
        position = position + 1 if position + 1 < length else 0
        row, pull = index(world.row[arm]), tally.issued[arm] + lanes.lanes_of[arm]
        lanes.lanes_of[arm] += 1
        lanes.arm[lane], lanes.wins[lane] = arm, 0
        lanes.counter[lane], lanes.salt[lane] = counter_and_salt(world, arm, pull)
        lanes.threshold[lane], lanes.value[lane] = world.threshold[row], world.value[row, 1]
    for lane in range(width):
        lanes.stride[lane] = lanes.lanes_of[index(lanes.arm[lane])] * STEP
    for lane in range(width):
        lanes.lanes_of[index(lanes.arm[lane])] = 0


@kernel
def _draw(lanes: Lanes, first: int, size: int) -> None:
    # A vector loop first checks what it writes against all its other arrays, so each has few.
    for offset in range(size):
        lane = index(first) + offset
        won = np.uint32(pays(lanes.counter[lane], lanes.salt[lane], lanes.threshold[lane]))
        lanes.paid[offset] = lanes.value[lane] * won
    for offset in range(size):
        lane = index(first) + offset
        lanes.counter[lane] += lanes.stride[lane]
        lanes.wins[lane] += np.uint32(lanes.paid[offset] > 0)


@kernel
def _vary(lanes: Lanes, world: World, varied: Varied, first: int, size: int) -> None:
    """Turn the block's successes and failures into amounts."""
    nothing = world.run.nothing
    for offset in range(size):
        lane = index(first) + offset
        row, counter = index(world.row[index(lanes.arm[lane])]), lanes.counter[lane]
        won = amount(varied, row, np.uint32(counter - lanes.stride[lane]), lanes.salt[lane])
        lanes.paid[offset] = nothing + (won - nothing) * index(lanes.paid[offset])


@kernel
def _gather(lanes: Lanes, first: int, size: int, baseline: int) -> None:
    for offset in range(size):
        lane, paid = index(first) + offset, np.uint64(lanes.paid[offset])
        lanes.sums[0, lane] += np.int64(paid)
        lanes.sums[1, lane] += np.int64(paid * paid // np.uint64(TICKS))
        lanes.sums[2, lane] += min(np.int64(paid), baseline)


@kernel
def _total(lanes: Lanes, size: int) -> int:
    total = 0
    for offset in range(size):
        total += index(lanes.paid[offset])
    return total


@kernel
def _scan(lanes: Lanes, size: int, baseline: int, regret: int) -> int:
    """Sum up the block's regret, and return its peak."""
    peak = regret
    for offset in range(size):
        regret += baseline - index(lanes.paid[offset])
        lanes.regret[offset] = regret
    for offset in range(size):  # on its own this loop is vector code, with no branch to miss
        peak = max(peak, lanes.regret[offset])
    return peak


@kernel
def _cut(lanes: Lanes, first: int, size: int, ceiling: int) -> int:
    """Keep a block up to the pull that passes the ceiling, and say how many that is."""
    kept = 1
    while lanes.regret[kept - 1] <= ceiling:
        kept += 1
    for offset in range(kept, size):
        lanes.wins[first + offset] -= np.uint32(lanes.paid[offset] > 0)
    return kept
