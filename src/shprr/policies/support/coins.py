"""A stream of `random`, drawn a block ahead.

A branch on chance is missed half the time, and a miss costs less if its number is there already.
"""

from typing import NamedTuple

import numpy as np

from shprr.core.chance import uniform
from shprr.core.contract import FloatArray, IntArray, Tally, stream_key
from shprr.core.kernel import index, kernel

_BLOCK = 128


class Coins(NamedTuple):
    block: IntArray  # which one `draws` holds
    draws: FloatArray


def new_coins() -> Coins:
    return Coins(np.full(1, -1), np.zeros(_BLOCK))


@kernel
def toss(coins: Coins, tally: Tally) -> float:
    """The same as `random(tally, 0)`."""
    pulls = index(tally.ledger.pulls)
    if coins.block[0] != pulls // _BLOCK:
        coins.block[0], key, first = pulls // _BLOCK, stream_key(tally, 0), pulls - pulls % _BLOCK
        for offset in range(len(coins.draws)):
            coins.draws[offset] = uniform(key, first + offset)
    return float(coins.draws[index(pulls % _BLOCK)])
