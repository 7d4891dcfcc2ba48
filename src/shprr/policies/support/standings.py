"""Arms in order of their means, to eleven decimals, for picking one that is as good as another.

An entry is one integer, as in a tournament, so that a step of a search is one comparison.
Refiling an arm shifts the entries that it passes, so many arms are dealt into several leagues.
"""

import math
from typing import NamedTuple

import numpy as np

from shprr.core.contract import IntArray, Tally
from shprr.core.kernel import index, kernel
from shprr.policies.support.ranking import Ranking, new_ranking, rank_top
from shprr.policies.support.tournament import ARM_ROOM, arm_of, whole_entry

_STEPS = 2**62 // ARM_ROOM
_VACANT = 2**62
_SEARCH = 2000  # one more league to search costs as much as so many more arms in one to shift


class Standings(NamedTuple):
    entries: IntArray  # by league: rising, then vacant ones up to a power of two
    filed: IntArray  # each arm's entry; vacant until they are sorted
    counts: IntArray  # scratch, by league
    ranking: Ranking


def new_standings(arms: int) -> Standings:
    leagues = max(1, math.isqrt(arms // _SEARCH))
    size = -(-arms // leagues)
    entries = np.full((leagues, 1 << size.bit_length()), _VACANT)
    return Standings(
        entries, np.full(arms, _VACANT), np.zeros(leagues, np.int64), new_ranking(size)
    )


@kernel
def as_good_as(standings: Standings, tally: Tally, arm: int, chance: float) -> int:
    """One of the other arms with this arm's mean or a higher one, by a uniform `chance`; or -1."""
    entries, filed, counts, _ = standings
    if filed[0] == _VACANT:
        _sort(standings, tally)
    others = -1
    for league in range(len(entries)):
        counts[league] = _place(entries[league], _entry(tally.mean[arm], ARM_ROOM))
        others += counts[league]
    if others == 0:
        return -1
    picked = _arm_at(standings, int(chance * others))
    return _arm_at(standings, others) if picked == arm else picked


@kernel
def refile(standings: Standings, tally: Tally, arm: int) -> None:
    """Put an arm where its mean now says."""
    filed, entry = standings.filed, _entry(tally.mean[arm], arm)
    if filed[0] == _VACANT or filed[arm] == entry:
        return
    entries = standings.entries[index(arm) % index(len(standings.entries))]
    old, new = _place(entries, filed[arm]), _place(entries, entry)
    new -= new > old  # it counted itself
    for step in range(new - old):
        entries[np.uint64(old + step)] = entries[np.uint64(old + step + 1)]
    for step in range(old - new):
        entries[np.uint64(old - step)] = entries[np.uint64(old - step - 1)]
    entries[new] = filed[arm] = entry


@kernel
def _sort(standings: Standings, tally: Tally) -> None:
    entries, filed, _, ranking = standings
    for league in range(len(entries)):
        size = 0
        for arm in range(league, len(filed), len(entries)):
            filed[arm] = entries[league, size] = _entry(tally.mean[arm], arm)
            ranking.score[size] = int(tally.mean[arm] * _STEPS)
            size += 1
        rank_top(ranking, entries[league, :size], size)


@kernel
def _arm_at(standings: Standings, place: int) -> int:
    """Among the first `counts` of each league."""
    league = 0
    while place >= standings.counts[index(league)]:
        league, place = league + 1, place - standings.counts[index(league)]
    return arm_of(standings.entries[index(league), index(place)])


@kernel
def _entry(mean: float, arm: int) -> int:
    return whole_entry(-int(mean * _STEPS), arm)


@kernel
def _place(entries: IntArray, entry: int) -> int:
    """How many entries are under this one. Bisection, with no branch to miss."""
    under, step = 0, len(entries) >> 1
    while step:
        under += step * (entries[np.uint64(under + step - 1)] < entry)
        step >>= 1
    return int(under)
