"""Entering the results of assignments.

A conversion is often told at once, and its visitors' zeros much later. It refunds the budget at
once, but is *early*, and counts in no mean, until a failure at least as recent has been told or
its round is as good as closed.
"""

import numpy as np

from shprr.core.contract import FloatArray, IntArray
from shprr.live import rounds, totals
from shprr.live.books import Books
from shprr.live.store import DISAGREES, OPEN
from shprr.live.totals import Totals
from shprr.live.transaction import damaged_unless

FORGOTTEN = 0.05  # the share of a round that may stay open, if its rewards have no failures


def settle(books: Books, numbers: IntArray, rewards: FloatArray) -> None:
    """Enter new results and corrections, by rising number. A write-off's reward is NaN."""
    if not len(numbers):
        return
    file, new = books.file, _closed(books, numbers, rewards)
    corrected, withdrawn, was_counted = _withdraw(books, numbers)
    file.add_results(numbers, rewards, books.now)
    rounds.mark_latest(file, "has_results")

    # A refund says nothing about whether the zeros around it are in.
    is_failure = rewards <= max(books.settings.lowest_reward, 0)
    is_failure[corrected] = False
    latest = max(file.one("latest_failure FROM experiment"), numbers[is_failure].max(initial=0))
    file.execute("UPDATE experiment SET latest_failure = ?", [int(latest)])

    change = totals.summed(new, withdrawn)
    by_round = np.split(change, np.flatnonzero(np.diff(change["round"])) + 1)
    ripe = [int(each["round"][0]) for each in by_round if _is_ripe(books, each, latest)]
    is_early = (numbers > latest) & ~np.isnan(rewards) & ~np.isin(new["round"], ripe)
    is_early[was_counted] = False
    released = _release(books, int(latest), ripe)
    early = zip(numbers[is_early].tolist(), new["round"][is_early].tolist(), strict=True)
    file.execute_many("INSERT INTO early VALUES (?, ?)", early)
    books.post(change, released, totals.negated(totals.counted_part(new[is_early])))
    tally = books.runner.run.tally
    damaged_unless((tally.observed <= tally.issued).all(), DISAGREES)


def _closed(books: Books, numbers: IntArray, rewards: FloatArray) -> Totals:
    round, row = books.file.places_of(numbers)
    ticks, is_paid = np.full(len(numbers), totals.LOST_TICKS), ~np.isnan(rewards)
    ticks[is_paid] = books.settings.reward_range.rewards(rewards[is_paid])
    baselines = rounds.baselines_of(books.file, books.settings, round)
    return totals.closed(round, row, ticks, baselines, rewards)


def _withdraw(books: Books, numbers: IntArray) -> tuple[IntArray, Totals, IntArray]:
    """Move the results that these have into the record of corrections.

    Returns their places in `numbers`, the change to the totals, and the places that had counted.
    """
    file = books.file
    places, rewards = file.results_of(numbers)
    if not len(places):
        return places, totals.blank(0, places), places
    old = _closed(books, numbers[places], rewards)
    columns = old["round"], old["arm"], numbers[places], old["told"], rewards
    record = zip(*(column.tolist() for column in columns), strict=True)
    file.execute_many(f"INSERT INTO corrections VALUES ({books.now!r}, ?, ?, ?, ?, ?)", record)
    query = "DELETE FROM early WHERE number IN (SELECT value FROM json_each(?)) RETURNING number"
    was_early = np.isin(numbers[places], file.among(query, numbers[places]).fetchall())
    change = totals.summed(totals.negated(old), totals.counted_part(old[was_early]))
    return places, change, places[~was_early & ~np.isnan(rewards)]


def _is_ripe(books: Books, change: Totals, latest_failure: int) -> bool:
    """Whether so little of a round stays open after its `change` that waiting would not help."""
    query = (
        f"SELECT first, total(served), total({OPEN}) FROM rounds JOIN totals USING (round) "
        "WHERE round = ?"
    )
    first, served, was_open = next(books.file.execute(query, [int(change["round"][0])]))
    still_open = was_open + totals.open_in(change).sum()
    damaged_unless(first and still_open >= 0, DISAGREES)
    allowed = 0 if latest_failure >= first else FORGOTTEN * served
    return bool(still_open <= max(allowed, 1))


def _release(books: Books, latest_failure: int, ripe: list[int]) -> Totals:
    """The early conversions that now count."""
    file = books.file
    query = "DELETE FROM early WHERE number <= ? RETURNING number"
    found = file.execute(query, [latest_failure]).fetchall()
    query = "DELETE FROM early WHERE round IN (SELECT value FROM json_each(?)) RETURNING number"
    found += file.among(query, np.array(ripe, np.int64)).fetchall()
    numbers = np.sort(np.array(found, np.int64).ravel())
    if not len(numbers):
        return totals.blank(0, numbers)
    return totals.counted_part(_closed(books, numbers, file.results_of(numbers)[1]))
