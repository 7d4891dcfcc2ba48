"""Pairing heaps of arms, the highest mean on top and the first arm among equals.

Each arm is in at most one heap, so all heaps share one array of nodes. A spare last node stands for
"none": it takes the writes that would otherwise each need a branch.
"""

from typing import Any

import numpy as np

from shprr.core.kernel import index, kernel

OUT = -1  # the `pulls` of an arm that is in no heap

NODE = np.dtype(
    [
        ("estimate", np.float64),  # the arm's mean; records already have a method of that name
        ("pulls", np.int32),
        ("child", np.uint32),
        ("next", np.uint32),
        # The previous sibling, or a first child's parent. A root's is for the heap's owner to use.
        ("previous", np.uint32),
    ],
    align=True,
)


def new_nodes(arms: int) -> Any:
    nodes = np.zeros(arms + 1, (np.record, NODE))
    nodes["pulls"] = OUT
    return nodes


@kernel
def none(nodes: Any) -> int:
    return index(len(nodes) - 1)


@kernel
def is_above(nodes: Any, one: int, other: int) -> bool:
    """Means are never negative, so their bits sort as they do, and a tie needs no branch."""
    bits = np.float64(nodes[one].estimate).view(np.int64) + (one < other)
    return bool(bits > np.float64(nodes[other].estimate).view(np.int64))


@kernel
def attach(nodes: Any, parent: int, root: int) -> None:
    """Put a heap under an arm that is above its root."""
    sibling = nodes[parent].child
    nodes[root].next, nodes[root].previous = sibling, parent
    nodes[sibling].previous = root
    nodes[parent].child = root


@kernel
def meld(nodes: Any, one: int, other: int) -> int:
    """Join two heaps and return the root, whose `next` and `previous` the caller sets."""
    swap = (one ^ other) * is_above(nodes, one, other)
    top = index(other ^ swap)
    attach(nodes, top, index(one ^ swap))
    return top


@kernel
def meld_children(nodes: Any, arm: int) -> int:
    """Join an arm's children into one heap, in pairs and then from the last; or none."""
    end = none(nodes)
    child, pairs = index(nodes[arm].child), end
    while child != end:
        partner, following = index(nodes[child].next), end
        if partner != end:
            following = index(nodes[partner].next)
            child = meld(nodes, child, partner)
        nodes[child].next = pairs
        child, pairs = following, child
    root = pairs
    pairs = end if root == end else index(nodes[root].next)
    while pairs != end:
        following = index(nodes[pairs].next)
        root, pairs = meld(nodes, root, pairs), following
    return root


@kernel
def replace(nodes: Any, arm: int, heir: int) -> None:
    """Put the heap `heir`, or none, in the place of an arm that is not a root."""
    previous, following = index(nodes[arm].previous), index(nodes[arm].next)
    if heir == none(nodes):
        heir, nodes[following].previous = following, previous
    else:
        nodes[heir].previous, nodes[heir].next = previous, following
        nodes[following].previous = heir
    if nodes[previous].child == arm:
        nodes[previous].child = heir
    else:
        nodes[previous].next = heir
