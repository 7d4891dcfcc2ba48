"""Arms grouped into rungs by their number of pulls, each rung a heap with its best mean on top.

T pulls make about sqrt(2 T) rungs at most, however many arms there are.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from shprr.core.chance import GOLDEN
from shprr.core.kernel import index, kernel
from shprr.core.records import record
from shprr.policies.support.heaps import (
    OUT,
    attach,
    is_above,
    meld,
    meld_children,
    new_nodes,
    none,
    replace,
)

_BLOCK = 32  # scans run over a multiple of this many rungs, so that they are all vector code
_MAX_LISTED = 2**15
_MAX_RUNGS = 2**16  # more than the longest horizon can make
_HASH_BITS = 10
_TOP_OF_RUNG = 2**31  # a top arm's `previous` is this plus its rung
_VACANT_MEAN = -1e6  # loses every scan

ROOM = np.dtype([("blocks", np.int64), ("vacant", np.int64)])

ShortFloats = NDArray[np.float32]


class Rungs(NamedTuple):
    nodes: Any
    room: Any  # a ROOM record: how far a scan must go, and the first vacant rung
    # By rung, in no order. Single precision is enough to prune.
    top: NDArray[np.uint32]  # of a vacant rung, the next such
    pulls: NDArray[np.int32]
    mean: ShortFloats
    inverse_pulls: ShortFloats
    inverse_root: ShortFloats
    floor: ShortFloats  # scratch for `scans`
    # Guesses, which are checked before use.
    with_pulls: NDArray[np.uint16]  # the rung for so many pulls
    latest: NDArray[np.uint32]  # by a hash of pulls and mean: the last such arm to be added


def new_rungs(arms: int) -> Rungs:
    room = min(arms, _MAX_RUNGS) + _BLOCK
    return Rungs(
        nodes=new_nodes(arms),
        room=record(ROOM),
        top=np.arange(1, room + 1, dtype=np.uint32),
        pulls=np.full(room, -1, np.int32),
        mean=np.full(room, _VACANT_MEAN, np.float32),
        inverse_pulls=np.ones(room, np.float32),
        inverse_root=np.ones(room, np.float32),
        floor=np.zeros(room, np.float32),
        with_pulls=np.zeros(min(8 * arms, _MAX_LISTED), np.uint16),
        latest=np.zeros(2**_HASH_BITS, np.uint32),
    )


@kernel
def add(rungs: Rungs, arm: int, mean: float, pulls: int) -> None:
    nodes = rungs.nodes
    nodes[arm].estimate, nodes[arm].pulls, nodes[arm].child = mean, pulls, none(nodes)
    # Equal arms mostly come in order. They then form a chain, the cheapest heap to empty.
    slot = (np.float64(mean).view(u64) + u64(pulls)) * GOLDEN >> u64(64 - _HASH_BITS)
    twin, rungs.latest[slot] = index(rungs.latest[slot]), arm
    if (nodes[twin].pulls == pulls) & is_above(nodes, twin, arm):
        attach(nodes, twin, arm)
        return
    # Arms with more pulls than are listed are few, so it does no harm if each has its own rung.
    listed = index(min(pulls, len(rungs.with_pulls) - 1))
    rung = index(rungs.with_pulls[listed])
    if rungs.pulls[rung] == pulls:
        arm = meld(nodes, index(rungs.top[rung]), arm)
    else:
        rung = rungs.with_pulls[listed] = _open(rungs, pulls)
    _set_top(rungs, rung, arm)


@kernel
def remove(rungs: Rungs, arm: int) -> None:
    nodes = rungs.nodes
    nodes[arm].pulls = OUT
    heir, previous = meld_children(nodes, arm), index(nodes[arm].previous)
    if previous < _TOP_OF_RUNG:
        replace(nodes, arm, heir)
        return
    rung = index(previous - _TOP_OF_RUNG)
    if heir != none(nodes):
        _set_top(rungs, rung, heir)
    else:
        rungs.top[rung], rungs.room.vacant = rungs.room.vacant, rung
        rungs.pulls[rung], rungs.mean[rung] = -1, _VACANT_MEAN


@kernel
def _open(rungs: Rungs, pulls: int) -> int:
    room, rung = rungs.room, index(rungs.room.vacant)
    room.vacant, room.blocks = rungs.top[rung], max(room.blocks, rung // _BLOCK + 1)
    inverse = 1 / max(float(pulls), 0.5)  # a write-off can leave an arm without pulls for a moment
    rungs.pulls[rung], rungs.inverse_pulls[rung] = pulls, inverse
    rungs.inverse_root[rung] = math.sqrt(inverse)
    return rung


@kernel
def is_vacant(rungs: Rungs, rung: int) -> bool:
    return bool(rungs.pulls[rung] < 0)


@kernel
def scan_length(rungs: Rungs) -> int:
    return index(rungs.room.blocks) * _BLOCK


@kernel
def _set_top(rungs: Rungs, rung: int, arm: int) -> None:
    rungs.top[rung], rungs.mean[rung] = arm, rungs.nodes[arm].estimate
    rungs.nodes[arm].previous = _TOP_OF_RUNG + rung
