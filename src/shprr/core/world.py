"""The simulated arms, which the engine draws from and a policy never sees.

A pull succeeds with its arm's probability, and then pays an amount: a fixed one, or one drawn from
the arm's cells. `shprr.worlds` turns every kind of reward into this.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from shprr.core.chance import ARM_ORDER, CERTAIN, REWARDS, STEP, hashed, pays, seed_key, shuffle
from shprr.core.contract import TICKS, FloatArray, IntArray
from shprr.core.kernel import index, kernel

RUN = np.dtype(
    [
        ("peak_regret", np.int64),
        ("nothing", np.int64),  # what a failure pays
        ("is_called_off", np.int64),
        ("this_round", np.int64),  # `round` is a method of NumPy's records
        ("logged", np.int64),
    ]
)

_GAIN_BITS = 30
UNIT_GAIN = 2**_GAIN_BITS
_LOW_HALF = u64(2**32 - 1)


class Varied(NamedTuple):
    """Needed unless every success pays its arm's value, and a failure the lowest reward."""

    cells: NDArray[np.uint32]  # a row each: its cut, its alias, its lowest amount and its width
    first: IntArray
    slots: IntArray
    usual: FloatArray  # the mean of the arm's cells, in the user's units
    gain: IntArray  # with `offset`, moves that mean and stays within the range
    offset: IntArray
    ticks_of_zero: float
    ticks_per_unit: float


class Changes(NamedTuple):
    """Needed if rates differ by seed or by round. Either array may be empty."""

    levels: FloatArray  # by seed and round
    truths: FloatArray  # by seed and row: the world's `probability` and `paid`


class Log(NamedTuple):
    """Needed to trace one run."""

    pulls: IntArray  # a row each: the arm's row, its reward and its round
    last_phase: IntArray  # by row, from 1


class World(NamedTuple):
    """Arrays follow the arm table. A policy's arm `a` is the table's row `row[a]`.

    Numba leaves out the code for a part that is None, if a function takes it as an argument.
    """

    threshold: NDArray[np.uint32]
    value: IntArray  # two a row: 0, and what a success pays in ticks, or 1 if amounts vary
    probability: FloatArray  # this seed's, at a level of 1
    paid: FloatArray  # and the mean amount of a success, in the user's units
    listed: IntArray  # the rows in their order, or empty to shuffle them
    row: IntArray
    key: NDArray[np.uint64]  # by arm: the source of its rewards in this run
    run: Any  # a RUN record
    varied: Varied | None
    changes: Changes | None
    log: Log | None


@kernel
def reseed(world: World, changes: Changes | None, seed: int, number: int) -> None:
    """Begin the run of a seed, which has row `number` of the changes."""
    reward_key, world.run.peak_regret = seed_key(seed, REWARDS), 0
    for arm in range(len(world.row)):
        world.row[arm] = world.listed[arm] if len(world.listed) else arm
    if not len(world.listed):
        shuffle(world.row, seed_key(seed, ARM_ORDER))
    for arm in range(len(world.row)):
        world.key[arm] = hashed(reward_key, world.row[arm])
    if changes is not None:
        for row in range(changes.truths.shape[1]):
            world.probability[row] = changes.truths[number, row, 0]
            world.paid[row] = changes.truths[number, row, 1]
        set_level(world, world.varied, 1.0)


@kernel
def begin_round(world: World, changes: Changes | None, number: int, round: int) -> None:
    world.run.this_round = round
    if changes is not None:  # noqa: SIM102 (Numba prunes only a test that stands alone)
        if changes.levels.shape[1]:
            set_level(world, world.varied, changes.levels[number, round])


@kernel
def set_level(world: World, varied: Varied | None, level: float) -> None:
    """Multiply every arm's rate. Where a pull always succeeds, its amounts take the change."""
    for row in range(len(world.row)):
        rate = world.probability[row] * level
        probability = min(rate, 1.0)
        if varied is not None:
            if world.probability[row] == 1:
                probability = 1.0
            paid = world.paid[row] * (rate if probability == 1 else 1.0)
            usual = varied.ticks_of_zero + varied.usual[row] * varied.ticks_per_unit
            wanted = min(max(varied.ticks_of_zero + paid * varied.ticks_per_unit, 0.0), TICKS)
            end = TICKS if wanted > usual else 0  # amounts are drawn towards it
            gain = (wanted - end) / (usual - end) if usual != end else 1.0
            varied.gain[row], varied.offset[row] = int(gain * UNIT_GAIN), int(end * (1 - gain))
        world.threshold[row] = np.uint32(np.rint(probability * CERTAIN))


@kernel
def counter_and_salt(world: World, arm: int, pull: int) -> tuple[np.uint32, np.uint32]:
    key = world.key[arm]
    return np.uint32((key + u64(pull)) * STEP), np.uint32(key >> u64(32))


@kernel
def reward(world: World, varied: Varied | None, arm: int, pull: int) -> int:
    """What an arm's `pull`-th pull pays, counting from 0, whichever policy makes it."""
    row = index(world.row[arm])
    counter, salt = counter_and_salt(world, arm, pull)
    paid = payment(world, varied, row, counter, salt)
    _log_pull(world.log, world.run, row, paid)
    return paid


@kernel
def payment(world: World, varied: Varied | None, row: int, counter: Any, salt: Any) -> int:
    succeeds = pays(counter, salt, world.threshold[row])
    if varied is not None:
        return amount(varied, row, counter, salt) if succeeds else int(world.run.nothing)
    return int(world.value[row, index(succeeds)])  # a product would become a branch on chance


@kernel
def _log_pull(log: Log | None, run: Any, row: int, paid: int) -> None:
    if log is not None:
        entry = log.pulls[run.logged]
        entry[0], entry[1], entry[2] = row, paid, run.this_round
        run.logged += 1


@kernel
def log_phase(log: Log | None, row: int, phase: int) -> None:
    if log is not None:
        log.last_phase[row] = phase + 1


@kernel
def amount(varied: Varied, row: int, counter: Any, salt: Any) -> int:
    """What the pull with this counter pays if it succeeds."""
    bits = hashed((u64(salt) << u64(32)) | u64(counter), 0)
    spread = (bits >> u64(32)) * u64(varied.slots[row])
    slot = u64(varied.first[row]) + (spread >> u64(32))
    alias = u64(varied.cells[slot, 1])
    cell = alias ^ ((alias ^ slot) * u64((spread & _LOW_HALF) < varied.cells[slot, 0]))  # no branch
    drawn = u64(varied.cells[cell, 2]) + (((bits & _LOW_HALF) * varied.cells[cell, 3]) >> u64(32))
    return int(varied.offset[row] + (np.int64(drawn) * varied.gain[row] >> _GAIN_BITS))


@kernel
def lag(world: World, arm: int, pull: int, delay: int) -> int:
    """How many rounds late this pull's success is told: from 0 to `delay`, all alike."""
    counter, salt = counter_and_salt(world, arm, pull)
    bits = hashed((u64(salt) << u64(32)) | u64(counter), 1)
    return index(((bits >> u64(32)) * u64(delay + 1)) >> u64(32))
