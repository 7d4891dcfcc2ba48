"""Stretches of a line, one for each arm, in a tree that finds the arms at some points.

Node n has the children 2n and 2n + 1, and holds the length of the first. The root is node 1, and
node 0 holds its length. The arms begin the second half, and hold their own.
"""

import numpy as np

from shprr.core.contract import IntArray
from shprr.core.kernel import index, kernel

POINTS = 4  # that `locate` takes


def new_lines(lines: int, arms: int) -> IntArray:
    return np.zeros((lines, 2 << (arms - 1).bit_length()), np.int64)


@kernel
def line_length(line: IntArray) -> int:
    return int(line[0])


@kernel
def leaf(line: IntArray, arm: int) -> int:
    """The node that holds the arm's length. After writing there, call `add_up`."""
    return index(len(line) >> 1) + index(arm)


@kernel
def add_up(line: IntArray) -> None:
    for node in range(leaf(line, 0) - 1, 0, -1):
        line[index(node)] = line[2 * index(node)] + line[2 * index(node) + 1]
    for node in range(leaf(line, 0)):
        line[node] = line[max(2 * node, 1)]


@kernel
def set_stretch(line: IntArray, arm: int, length: int) -> None:
    node = leaf(line, arm)
    change, line[node] = length - line[node], length
    line[0] += change
    while node > 1:
        line[node >> 1] += 0 if node & 1 else change
        node >>= 1


@kernel
def locate(line: IntArray, points: IntArray) -> None:
    """Replace each point by its arm. Side by side, four searches take little longer than one."""
    p, q, r, s = (1, points[0]), (1, points[1]), (1, points[2]), (1, points[3])
    zero = leaf(line, 0)
    while p[0] < zero:
        p, q, r, s = _down(line, *p), _down(line, *q), _down(line, *r), _down(line, *s)
    points[0], points[1], points[2], points[3] = p[0] - zero, q[0] - zero, r[0] - zero, s[0] - zero


@kernel
def _down(line: IntArray, node: int, point: int) -> tuple[int, int]:
    """The child that holds a point, and the point within it. It has no branch to miss."""
    first, place = np.uint64(line[np.uint64(node)]), np.uint64(point)
    return 2 * node + int(place >= first), int(np.int64(min(place, place - first)))
