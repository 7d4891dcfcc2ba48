"""A tournament of arms: the lowest score wins, and the first arm among equals.

An entry is one integer, the score above the arm, so that a match is a `min` with no branch.
"""

import numpy as np

from shprr.arms import MAX_ARMS
from shprr.core.contract import UNLIMITED, IntArray
from shprr.core.kernel import index, kernel

ABSENT = UNLIMITED  # the entry of an arm that takes no part
ARM_ROOM = 1 << MAX_ARMS.bit_length()

_STEPS = 2.0**16  # scores are rounded towards 0, to this many steps a unit
_HIGHEST = 2.0**20


def new_tournament(arms: int) -> IntArray:
    """Node n holds the winner of nodes 2n and 2n + 1. The second half holds the arms' entries."""
    return np.full(2 * arms, ABSENT, np.int64)


@kernel
def entry(score: float, arm: int) -> int:
    return whole_entry(int(min(score, _HIGHEST) * _STEPS), arm)


@kernel
def whole_entry(score: int, arm: int) -> int:
    return score * ARM_ROOM + arm


@kernel
def whole_score(nodes: IntArray, arm: int) -> int:
    return int(nodes[index(len(nodes) // 2 + arm)] // ARM_ROOM)


@kernel
def winner(nodes: IntArray) -> int:
    """The winning arm, or -1 if all are absent."""
    return arm_of(nodes[1])


@kernel
def runner_up(nodes: IntArray) -> int:
    """The best of those that the winner beat, or -1 if all others are absent."""
    node, best = len(nodes) // 2 + winner(nodes), ABSENT
    while node > 1:
        best = min(best, nodes[index(node ^ 1)])
        node >>= 1
    return arm_of(best)


@kernel
def arm_of(packed: int) -> int:
    return -1 if packed == ABSENT else int(packed & (ARM_ROOM - 1))


@kernel
def enter(nodes: IntArray, arm: int, new: int) -> None:
    """Set an arm's entry and play no match. `play_all` must follow."""
    nodes[np.uint64(len(nodes) // 2 + arm)] = new  # a 32-bit index would stop vectorising


@kernel
def play_all(nodes: IntArray) -> None:
    for node in range(len(nodes) // 2 - 1, 0, -1):
        nodes[index(node)] = min(nodes[index(2 * node)], nodes[index(2 * node + 1)])


@kernel
def replay(nodes: IntArray, arm: int, new: int) -> None:
    """Change an arm's entry and play its matches again."""
    node = len(nodes) // 2 + arm
    if nodes[index(node)] == new:
        return
    nodes[index(node)] = new
    while node > 1:
        new = min(new, nodes[index(node ^ 1)])
        node >>= 1
        nodes[index(node)] = new
