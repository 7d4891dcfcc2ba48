"""Rounds for a feature-flag system: counts by arm go out, and totals by arm come back."""

import math
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from shprr.core.contract import TICKS
from shprr.core.ticks import MAX_HORIZON, RewardRange
from shprr.errors import InputError
from shprr.live import rounds, totals
from shprr.live.books import Books
from shprr.live.history import REMAINDER
from shprr.live.reports import INCUMBENT, Allocation, Receipt
from shprr.live.results import LOST, USE_CORRECT, RefusedError, number_of, spelled
from shprr.live.store import Store

# An arm's visitors, the total of their rewards and perhaps the sum of their squares; or LOST.
Told = Sequence[float] | str
# One row of the totals. NumPy would be slow on each alone.
Account = dict[str, Any]

_EMPTY: Account = dict.fromkeys(totals.TOTAL.names or (), 0)
_AT_ONCE = 1_000_000  # pulls, which bounds the memory
_HELD_OUT = 4  # one visitor in so many, once the verdict rests on the remainder's results
_DEVIATIONS = 3  # by which chance may send the arms more visitors than their counts
_ROUNDING = 1e-9  # of a sum that someone else has added up


def allocate(books: Books, visitors: int) -> Allocation:
    books.return_stock()
    round = rounds.serving(books.file, books.settings, "counts", books.now)
    counts, left = np.zeros(len(books.names), np.int64), _for_arms(books, visitors)
    while left and len(rows := books.draw(min(left, _AT_ONCE), round)):
        counts += np.bincount(rows, minlength=len(counts))
        left -= len(rows)
    if not counts.any():
        return Allocation(None, {INCUMBENT: visitors}, books.state())
    remainder = totals.blank(round.number, np.array([REMAINDER]))
    remainder["served"] = visitors - counts.sum()
    books.file.add_totals(totals.served(round.number, counts, books.settings.limits.baseline))
    books.file.add_totals(remainder)
    return _allocation(books.file, books.names, round.number)


def open_allocations(file: Store, names: list[str]) -> list[Allocation]:
    return [_allocation(file, names, round) for round in _open_rounds(file, math.inf)]


def tell(
    books: Books, told: Iterable[tuple[int, str, Told]], early: bool, correct: bool
) -> Receipt:
    rows = {name: row for row, name in enumerate(books.names)} | {INCUMBENT: REMAINDER}
    stored, span = cache(partial(_stored, books)), books.settings.reward_range
    changes, seen, skipped = [], set(), 0
    for position, (round, name, given) in enumerate(told):
        try:
            if name not in rows:
                raise InputError(f"is not an arm. The incumbent's remainder is {INCUMBENT!r}.")
            if (round, name) in seen:
                raise InputError("is told twice. Add up its rows.")
            seen.add((round, name))
            accounts, baseline = stored(round)
            if (old := accounts.get(rows[name])) is None:
                if _checked(given, span)[0]:
                    raise InputError("was given no visitors in it. Is this another round's?")
            elif early and (old["counted"] or old["written_off"]):
                skipped += 1
            elif not _is_same(old, new := _told(old, given, span, baseline, early)):
                _withdraw(books, old, correct)
                changes.append((old, new))
        except InputError as error:
            message = f"{name!r:.80} in round {round!r:.20} {error} Nothing was recorded."
            raise RefusedError(message, position) from error
    _post(books, changes)
    lost = sum(bool(new["written_off"]) for _, new in changes)
    return Receipt(len(changes) - lost, lost, len(seen) - len(changes) - skipped, skipped)


def close(books: Books, handed_out_by: float) -> int:
    """Give the lowest reward to the arms' visitors that are still open, and count them."""
    closed, changes, span = 0, [], books.settings.reward_range
    for round in _open_rounds(books.file, handed_out_by):
        accounts, baseline = _stored(books, round)
        for row, old in accounts.items():
            # The remainder holds nothing up, and zeros that nobody told would flatter the arms.
            if row != REMAINDER and old["served"] > old["counted"] + old["written_off"]:
                still_open = totals.open_in(old)
                given = old["served"], old["told_total"] + still_open * span.low
                changes.append((old, _told(old, given, span, baseline, early=False)))
                closed += still_open
    _post(books, changes)
    return closed


def _for_arms(books: Books, visitors: int) -> int:
    """The most of these visitors that the arms may have."""
    limits = books.settings.limits
    # CROSS makes SQLite go by the rounds, and not through all the totals.
    is_told = f"1 FROM rounds CROSS JOIN totals USING (round) WHERE row = {REMAINDER} AND counted"
    if not _serves_incumbent(books) and books.file.one(is_told):
        visitors -= visitors // _HELD_OUT
    # A flag system splits by chance, so the budget must cover somewhat more than the counts.
    balance = max(limits.regret_budget - int(books.runner.run.tally.ledger.regret), 0)
    safe, half = balance / max(limits.baseline, 1e-9), _DEVIATIONS / 2
    root = math.sqrt(safe + half * half) - half  # of the n for which n + 3 sqrt(n) is safe
    return min(visitors, max(int(root * root), 1))


def _serves_incumbent(books: Books) -> bool:
    return books.settings.incumbent is not None and books.settings.incumbent in books.runner.rows


def _stored(books: Books, round: int) -> tuple[dict[int, Account], int]:
    """The round's accounts by row, and its baseline in ticks."""
    is_number = isinstance(round, int | np.integer) and 0 <= round < 2**31
    found = rounds.find(books.file, int(round)) if is_number else None
    if not found or not found.by_counts:
        raise InputError("cannot be told, since `allocate` gave no such round.")
    stored = books.file.totals(found.number).tolist()
    accounts = (dict(zip(_EMPTY, each, strict=True)) for each in stored)
    baseline = rounds.baseline_in_ticks(books.settings, found.baseline)
    return {each["arm"]: each for each in accounts}, baseline


def _post(books: Books, changes: list[tuple[Account, Account]]) -> None:
    """Each is an account as it was, and as it now stands."""
    if changes:
        olds, news = (
            np.array([tuple(each.values()) for each in side], totals.TOTAL)
            for side in zip(*changes, strict=True)
        )
        books.post(news, totals.negated(olds))


def _allocation(file: Store, names: list[str], round: int) -> Allocation:
    served = dict(file.totals(round, ["served"])[["arm", "served"]].tolist())
    remainder = {INCUMBENT: served.pop(REMAINDER)}
    return Allocation(round, {names[row]: n for row, n in served.items()} | remainder, "ready")


def _open_rounds(file: Store, handed_out_by: float) -> list[int]:
    query = (
        "SELECT round FROM rounds WHERE by_counts AND time <= ? AND EXISTS (SELECT 1 FROM totals "
        "WHERE round = rounds.round AND row >= 0 AND served > counted + written_off) ORDER BY round"
    )
    return [round for (round,) in file.execute(query, [handed_out_by])]


def _told(old: Account, given: Any, span: RewardRange, baseline: int, early: bool) -> Account:
    """The arm's totals for the round, as they now stand."""
    new = _EMPTY | {"round": old["round"], "arm": old["arm"]}
    is_lost = isinstance(given, str) and given == LOST
    visitors, total, squares = (0, 0.0, 0.0) if is_lost else _checked(given, span)
    new["served"] = max(visitors, old["served"]) if early or is_lost else visitors
    new["charge"] = new["served"] * baseline
    new["written_off"] = new["served"] * is_lost
    above_lowest = (total - visitors * span.low) / (span.high - span.low)
    ticks = min(max(math.floor(round(above_lowest * TICKS, 5)), 0), visitors * TICKS)
    # With nothing more known, the rewards are as unequal as they can be: all or nothing.
    new["told_ticks"] = new["told_squares"] = ticks
    new["up_to_baseline"] = ticks * baseline // TICKS
    new["told"] = -(-ticks // TICKS) if early else visitors
    new["told_total"] = total - (visitors - new["told"]) * span.low
    if not early:
        if squares is not None:
            from_lowest = squares - span.low * (2 * total - visitors * span.low)
            rescaled = from_lowest / (span.high - span.low) ** 2
            new["told_squares"] = min(max(int(rescaled * TICKS), 0), ticks)
        new["counted"], new["counted_ticks"] = visitors, ticks
        new["counted_squares"], new["total"] = new["told_squares"], total
        new["squares"], new["without_squares"] = squares or 0, visitors * (squares is None)
    return new


def _checked(given: Any, span: RewardRange) -> tuple[int, float, float | None]:
    low, high = span.low, span.high
    if not isinstance(given, tuple | list | np.ndarray) or len(given) not in (2, 3):
        raise InputError(f"needs (visitors, total), perhaps with the sum of squares, or {LOST!r}.")
    visitors, total, *squares = map(number_of, given)
    if not 0 <= visitors <= MAX_HORIZON or visitors % 1:
        raise InputError(f"needs a whole number of visitors, 0 to {MAX_HORIZON:,}, not {given[0]}.")
    slack = _ROUNDING * visitors * max(abs(low), abs(high))
    if not visitors * low - slack <= total <= visitors * high + slack:
        raise InputError(
            f"has the total {given[1]}, which {visitors:,.0f} rewards from {spelled(low)} to "
            f"{spelled(high)} cannot make."
        )
    # A report may have rounded both sums.
    least, most = total**2 / max(visitors, 1), (low + high) * total - visitors * low * high
    if squares and not least * 0.999 <= squares[0] <= most * 1.001 + slack:
        raise InputError(f"has {given[2]} as its sum of squares, not {least:g} to {most:g}.")
    return int(visitors), total, squares[0] if squares else None


def _is_same(old: Account, new: Account) -> bool:
    """After a correction, the stored amounts carry the rounding of a difference."""
    pairs = zip(old.values(), new.values(), strict=True)
    return all(a == b if isinstance(a, int) else math.isclose(a, b) for a, b in pairs)


def _withdraw(books: Books, was: Account, correct: bool) -> None:
    """Keep totals that were final in the record of corrections."""
    if was["counted"] or was["written_off"]:
        if not correct:
            before = f"{was['counted']:,} visitors with the total {spelled(was['total'])}"
            raise InputError(
                f"was told as {LOST if was['written_off'] else before}. {USE_CORRECT}."
            )
        total = None if was["written_off"] else was["total"]
        record = books.now, was["round"], was["arm"], was["counted"], total
        books.file.execute("INSERT INTO corrections VALUES (?, ?, ?, NULL, ?, ?)", record)
