"""A live experiment: hand out assignments, take their rewards, and never pass the regret budget."""

import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from shprr.core.ticks import MAX_HORIZON
from shprr.errors import InputError
from shprr.live import changing, counts, opening, pinning, rounds
from shprr.live.history import History
from shprr.live.replica import Replica
from shprr.live.reports import (
    Allocation,
    ArmResult,
    Assignment,
    Batch,
    Receipt,
    Status,
    UserReceipt,
)
from shprr.live.results import (
    LOST,
    Options,
    RefusedError,
    Results,
    Reward,
    new_results,
    numbers_of,
    split,
)
from shprr.live.runner import ASKING, Runner, arm_order
from shprr.live.settings import Settings, checked_names, listed, new_tag, rows_named
from shprr.live.settling import settle
from shprr.live.standing import Standing
from shprr.live.users import Desk, User, numbers_of_users
from shprr.loading.names import AnyAlgorithm, parse_algorithm
from shprr.loading.policy import Policy

DEFAULT_ALGORITHM = "banker"
MAX_BATCH = 1_000_000

AnyPath = str | os.PathLike[str]


class Experiment:
    """Each call is one transaction on the file, which threads and processes may share."""

    def __init__(self, path: AnyPath, *, compiled: bool = True) -> None:
        self.path = Path(path).absolute()
        self._replica = Replica(self.path, compiled)
        self._desk = Desk(self._replica)

    @classmethod
    def open(cls, path: AnyPath, *, compiled: bool = True) -> "Experiment":
        """Open one, and migrate its file if that has an older format. There is nothing to shut."""
        return cls(path, compiled=compiled)

    @classmethod
    def create(
        cls,
        path: AnyPath,
        arms: Iterable[str],
        *,
        baseline: float,
        regret_budget: float,
        horizon: int,
        algorithm: AnyAlgorithm = DEFAULT_ALGORITHM,
        reward_range: tuple[float, float] = (0.0, 1.0),
        incumbent: str | None = None,
        tolerance: float = 0.0,
        seed: int = 0,
        compiled: bool = True,
    ) -> "Experiment":
        """Begin one in a new file. `baseline` is the incumbent's mean reward.

        `incumbent` names it if it is one of the arms. An arm whose mean is within `tolerance` of
        the best, in the rewards' units, is good enough to adopt.
        """
        path, names = Path(path), checked_names(arms)
        opening.refuse_existing(path)
        algorithm = parse_algorithm(algorithm)
        pinned, sources = pinning.pin(algorithm, path)
        low, high = map(float, reward_range)
        amounts = float(baseline), float(regret_budget), horizon, low, high
        row = None if incumbent is None else rows_named([incumbent], names)[0]
        seed = operator.index(seed)
        settings = Settings(new_tag(), *amounts, seed, pinned, row, float(tolerance))
        settings.check()
        runner = Runner(algorithm, arm_order(len(names), seed), settings.limits, seed, compiled)
        runner.warm_up()  # a policy that cannot start leaves no file
        if runner.state(0) == "finished":
            raise InputError(
                f"No assignment is affordable for {algorithm.name}, whose share of the budgets for "
                "each step is too small. Raise the horizon or the regret budget."
            )
        pinned, sources = pinning.pin(algorithm, path)  # with all that `start` has read
        settings = replace(settings, horizon=settings.limits.horizon, algorithm=pinned)
        with opening.created(path) as file:
            file.set_settings(settings.to_json(), sources)
            file.set_arms(names, runner.rows)
            file.set_fields(runner.save())
        return cls(path, compiled=compiled)

    @property
    def arms(self) -> list[str]:
        """Their names in the order given, dropped ones included."""
        with self._replica.reading():
            return list(self._replica.names)

    def ask(self, n: int = 1) -> Batch:
        """Up to `n` assignments in random order: as many as are safe if all pay the least."""
        if not isinstance(n, int | np.integer) or n < 1:
            raise InputError(f"Ask for a whole number of assignments, 1 or more, not {n!r}.")
        with self._replica.writing(ASKING) as books:
            books.return_stock()
            request: rounds.Request = "batch" if n > 1 else "single"
            round = rounds.serving(books.file, books.settings, request, books.now)
            rows = books.draw(min(n, MAX_BATCH), round)
            if not len(rows):
                return Batch([], books.state())
            first = books.hand_out(rows, round.number, books.now)
            # Before the commit, so that an interruption here hands out nothing.
            return Batch(self._assignments(enumerate(rows.tolist(), first)), "ready")

    def tell(
        self,
        results: Results,
        *,
        ignore_late: bool = False,
        correct: bool = False,
        cap: bool = False,
    ) -> Receipt:
        """Record rewards by id, all or none. LOST in place of a reward writes it off.

        A result that differs from the stored one is refused, unless `correct`, which replaces it
        and keeps the old one in the record. `ignore_late` skips rewards that follow a write-off.
        `cap` counts a reward above the range as the highest.
        """
        ids, told = split(results)
        with self._replica.writing() as books:
            numbers = numbers_of(ids, books.settings.tag, books.file)
            options = Options(ignore_late, correct, cap)
            new = new_results(ids, numbers, told, books.settings, books.file, options)
            settle(books, new.numbers, new.rewards)
        return new.receipt

    def assign(self, user_id: User) -> str | None:
        """The arm to serve this user, or None for the incumbent. It is the same every time.

        Only if their arm is dropped does the answer change, to None.
        """
        return self._desk.assign(user_id)

    def tell_users(
        self,
        results: Mapping[str, Reward] | Mapping[int, Reward] | Iterable[tuple[User, Reward]],
        *,
        ignore_late: bool = False,
        correct: bool = False,
        cap: bool = False,
    ) -> UserReceipt:
        """As `tell`, by the ids that `assign` was given. Users who got no arm are skipped."""
        users, told = split(results, "user")
        with self._replica.writing() as books:
            numbers = numbers_of_users(books, users)
            known = np.flatnonzero(numbers).tolist()
            ids, told = [users[at] for at in known], [told[at] for at in known]
            options = Options(ignore_late, correct, cap)
            try:
                new = new_results(ids, numbers[known], told, books.settings, books.file, options)
            except RefusedError as error:
                error.position = known[error.position]
                raise
            settle(books, new.numbers, new.rewards)
        return UserReceipt(*new.receipt, len(users) - len(known))

    def allocate(self, visitors: int) -> Allocation:
        """Split a round of this many visitors among the arms, as far as is safe.

        The budget keeps room for a split by weights to overshoot by chance. The rest are
        INCUMBENT's, and outside the budget and the horizon. Once its totals have been told, it
        gets at least a quarter, unless it is among the arms.
        """
        if not isinstance(visitors, int | np.integer) or not 1 <= visitors <= MAX_HORIZON:
            raise InputError(f"Give 1 to {MAX_HORIZON:,} whole visitors, not {visitors!r}.")
        with self._replica.writing(ASKING) as books:
            return counts.allocate(books, int(visitors))

    def tell_totals(
        self,
        round: int,
        totals: Mapping[str, counts.Told],
        *,
        early: bool = False,
        correct: bool = False,
    ) -> Receipt:
        """Record a round of `allocate` as {arm: (visitors, total reward)}, all or none.

        Give the visitors that each really had. For amounts, a third number, the sum of the squared
        rewards, narrows the intervals. `early` totals are those so far: they refund the budget,
        and count in no mean until the last are told.
        """
        rows = zip(*split(totals, "arm", "(visitors, total)"), strict=True)
        return self.tell_rounds([(round, *row) for row in rows], early=early, correct=correct)

    def tell_rounds(
        self,
        rows: Iterable[tuple[int, str, counts.Told]],
        *,
        early: bool = False,
        correct: bool = False,
    ) -> Receipt:
        """As `tell_totals`, for rows of (round, arm, (visitors, total)) from several rounds."""
        rows = list(rows)
        with self._replica.writing() as books:
            return counts.tell(books, rows, early, correct)

    def write_off(self, ids: Iterable[str | Assignment]) -> Receipt:
        """Give up on rewards. The budget keeps their worst case; their arms' means do not."""
        given = [ids] if isinstance(ids, str | Assignment) else ids
        return self.tell([(x.id if isinstance(x, Assignment) else x, LOST) for x in given])

    def close(self, older_than: timedelta) -> int:
        """Give the lowest reward to all that has been open for this long, and say how many."""
        if not isinstance(older_than, timedelta) or older_than < timedelta(0):
            raise InputError(f"Give a window such as timedelta(days=3), not {older_than!r}.")
        with self._replica.writing() as books:
            by = books.now - older_than.total_seconds()
            numbers = np.array([number for number, _ in books.file.open_assignments(by)], np.int64)
            settle(books, numbers, np.full(len(numbers), books.settings.lowest_reward))
            return len(numbers) + counts.close(books, by)

    def begin_round(self) -> None:
        """Say that the traffic from now on may differ, as when a sale starts."""
        with self._replica.writing() as books:
            books.return_stock()
            rounds.mark_latest(books.file, "is_over")

    def drop(self, arms: str | Iterable[str]) -> None:
        """Serve these no more. Their open assignments stay charged, and still take results."""
        changing.drop(self._replica, listed(arms))

    def add(self, arms: str | Iterable[str]) -> None:
        """Add new arms, or bring dropped ones back with their results."""
        changing.add(self._replica, listed(arms))

    def change(
        self,
        *,
        baseline: float | None = None,
        regret_budget: float | None = None,
        horizon: int | None = None,
        algorithm: AnyAlgorithm | None = None,
        incumbent: str | None = None,
        tolerance: float | None = None,
    ) -> None:
        """Change settings from now on. What was handed out stays charged at its own baseline."""
        amounts = {"baseline": baseline, "regret_budget": regret_budget, "tolerance": tolerance}
        given = {name: float(amount) for name, amount in amounts.items() if amount is not None}
        others = {"horizon": horizon, "incumbent": incumbent}
        changing.change(
            self._replica,
            None if algorithm is None else parse_algorithm(algorithm),
            given | {name: value for name, value in others.items() if value is not None},
        )

    def recommend(self) -> str | None:
        """The arm to pick if the experiment ended now, or None if none is above the baseline."""
        return self.status().recommendation

    def status(self) -> Status:
        """The verdict, the counts and the regret."""
        return self._standing().status()

    def arm_results(self) -> list[ArmResult]:
        """What each arm has shown so far, in the order that they were given."""
        return self._standing().arm_results()

    def history(self) -> History:
        """The totals by round and arm, and the changes made."""
        return self._standing().history

    def report(self, path: AnyPath) -> None:
        """Write one self-contained HTML page with the verdict, for a manager."""
        from shprr.live.page import write_page

        page = Path(path)
        if page.suffix.lower() not in (".html", ".htm") or page.resolve() == self._replica.path:
            raise InputError(f"The report needs a name of its own in .html, unlike {path}.")
        try:
            write_page(self.history(), page)
        except OSError as error:
            raise InputError(f"Cannot write the report to {path} ({error}).") from error

    def open_assignments(self) -> list[Assignment]:
        """Those handed out and neither told nor written off, oldest first."""
        self._replica.enter_log()
        with self._replica.reading() as file:
            return self._assignments(file.open_assignments())

    def open_allocations(self) -> list[Allocation]:
        """The rounds of `allocate` that still lack some arm's totals, oldest first."""
        with self._replica.reading() as file:
            return counts.open_allocations(file, self._replica.names)

    def arms_of(self, ids: Iterable[str]) -> list[str]:
        """The arm that each of these assignments was for."""
        with self._replica.reading() as file:
            _, rows = file.places_of(numbers_of(list(ids), self._replica.settings.tag, file))
        return [self._replica.names[row] for row in rows.tolist()]

    def use_policy(self, path: AnyPath) -> None:
        """Go on with a policy file that was moved or edited.

        Its state must keep its layout, unless it says RESUMES.
        """
        self._replica.adopt(Policy.at(str(path), Path(path)))

    def save_policy(self, folder: AnyPath) -> list[Path]:
        """Write out the experiment's copy of its policy file and helpers."""
        with self._replica.reading() as file:
            return pinning.restore(file.sources(), Path(folder))

    def _standing(self) -> Standing:
        with self._replica.looking() as books:
            return Standing(books, self.path.stem)

    def _assignments(self, numbered_rows: Iterable[tuple[int, int]]) -> list[Assignment]:
        tag, names = self._replica.settings.tag, self._replica.names
        return [Assignment(f"{tag}-{number}", names[row]) for number, row in numbered_rows]
