"""Changing a running experiment. A policy takes a change by starting afresh and resuming."""

from dataclasses import replace
from typing import Any

import numpy as np

from shprr.core.contract import IntArray
from shprr.errors import InputError
from shprr.live import rounds
from shprr.live.books import Books
from shprr.live.history import SPENT
from shprr.live.replica import Replica
from shprr.live.runner import can_resume
from shprr.live.settings import Settings, checked_names, rows_named
from shprr.loading.algorithm import Algorithm

_NAMED = 10  # arms in the record of one change


def drop(replica: Replica, arms: list[str]) -> None:
    with replica.writing() as books:
        is_dropped = np.isin(replica.rows, rows_named(arms, books.names))
        if is_dropped.all():
            raise InputError("That would drop every arm. To stop, just ask for no more.")
        if is_dropped.any():
            text = f"Dropped {_spelled(books.names, np.sort(replica.rows[is_dropped]))}."
            _rearrange(replica, books, books.names, replica.rows[~is_dropped], text)


def add(replica: Replica, arms: list[str]) -> None:
    with replica.writing() as books:
        playing = [books.names[row] for row in replica.rows.tolist()]
        if not arms:
            return
        checked_names(playing + arms)
        known = set(books.names)
        names = books.names + [name for name in arms if name not in known]
        added = np.array(rows_named(arms, names))
        text = f"Added {_spelled(names, added)}."
        _rearrange(replica, books, names, np.concatenate([replica.rows, added]), text)


def change(replica: Replica, algorithm: Algorithm | None, given: dict[str, Any]) -> None:
    """`given` has new settings, with the incumbent by name."""
    if algorithm:
        replica.runner_of(algorithm, replica.settings, replica.rows).warm_up()  # before the lock
    with replica.writing() as books:
        old, shown = books.settings, dict(given)
        if "incumbent" in given:
            given = given | {"incumbent": rows_named([given["incumbent"]], books.names)[0]}
        new = replace(old, **given)
        new.check()
        new = replace(new, horizon=new.limits.horizon)
        if _moves_the_end(books, new) and books.file.one("1 FROM totals WHERE told > 0"):
            new = replace(new, replanned=True)
        texts = [
            _changed(name, getattr(old, name), shown[name])
            for name in given
            if getattr(old, name) != getattr(new, name)
        ]
        if algorithm and algorithm.name != old.algorithm.name:
            texts.append(f"Changed the algorithm from {old.algorithm.name} to {algorithm.name}.")
        else:
            algorithm = None
        if not texts:
            return
        _begin_anew(books, " ".join(texts))
        _refuse_too_little(books, new)
        must_resume = new.limits != old.limits and not books.runner.algorithm.policy.anytime
        if algorithm or must_resume:
            _resume(replica, books, algorithm or books.runner.algorithm, new, replica.rows)
        _store(replica, books, new)


def _rearrange(replica: Replica, books: Books, names: list[str], rows: IntArray, text: str) -> None:
    _begin_anew(books, text)
    _resume(replica, books, books.runner.algorithm, books.settings, rows)
    books.file.set_arms(names, rows)
    _store(replica, books, books.settings)


def _begin_anew(books: Books, text: str) -> None:
    books.return_stock()
    rounds.mark_latest(books.file, "is_over")
    record = rounds.begun(books.file), books.now, text
    books.file.execute("INSERT INTO changes VALUES (?, ?, ?)", record)


def _resume(
    replica: Replica, books: Books, algorithm: Algorithm, settings: Settings, rows: IntArray
) -> None:
    if not can_resume(algorithm):
        raise InputError(
            f"{algorithm.name} cannot take this change, since it cannot take up a run midway. "
            "Nothing was changed. Banker can, and keeps all results: switch to it with "
            "`shprr live change --algorithm banker` (algorithm='banker')."
        )
    books.runner = replica.runner_of(algorithm, settings, rows)
    books.resume()


def _store(replica: Replica, books: Books, settings: Settings) -> None:
    books.file.set_fields(books.runner.save())
    books.has_run = False
    replica.pin(books.file, replace(settings, edition=settings.edition + 1), books.runner.algorithm)


def _moves_the_end(books: Books, new: Settings) -> bool:
    """A budget that is raised before it is nearly spent has ended nothing."""
    old, ledger = books.settings, books.runner.run.tally.ledger
    regret = int(ledger.regret) - int(ledger.open) * old.limits.baseline
    was_spent = regret >= SPENT * old.limits.regret_budget
    is_lower, is_higher = (
        new.regret_budget < old.regret_budget,
        new.regret_budget > old.regret_budget,
    )
    return new.horizon != old.horizon or is_lower or (is_higher and was_spent)


def _refuse_too_little(books: Books, new: Settings) -> None:
    old, ledger = books.settings, books.runner.run.tally.ledger
    if old.coarseness:
        raise old.coarseness
    if new.regret_budget != old.regret_budget and new.limits.regret_budget < ledger.regret:
        raise InputError(
            f"The regret budget cannot be {new.regret_budget:g}, since "
            f"{new.reward_range.in_units(ledger.regret):.12g} is already spent or at stake."
        )
    if new.horizon != old.horizon and new.horizon < ledger.pulls:
        raise InputError(f"The horizon cannot be under the {ledger.pulls:,} already handed out.")


def _changed(name: str, old: Any, new: Any) -> str:
    if name == "incumbent":
        return f"Named {new} as the incumbent."
    return f"Changed the {name.replace('_', ' ')} from {old:,.12g} to {new:,.12g}."


def _spelled(names: list[str], rows: IntArray) -> str:
    more = f" and {len(rows) - _NAMED:,} more" if len(rows) > _NAMED else ""
    return ", ".join(names[row] for row in rows[:_NAMED].tolist()) + more
