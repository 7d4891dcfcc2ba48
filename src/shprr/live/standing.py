"""Where an experiment stands: its history, and what the verdict makes of that."""

import math
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shprr.core.contract import FloatArray
from shprr.live import rounds, totals
from shprr.live.books import Books
from shprr.live.history import REMAINDER, Change, Entries, History, Judgement, Rounds
from shprr.live.reports import ArmResult, Status
from shprr.live.store import Store
from shprr.live.verdict import judge

# The amounts of the totals that are read. The others are for the policy alone.
_AMOUNTS = (
    *("served", "charge", "written_off", "told", "told_ticks", "told_total"),
    *("counted", "total", "squares", "without_squares"),
)


class Standing:
    """All is read from the books at once, so that judging holds no lock."""

    def __init__(self, books: Books, title: str) -> None:
        file, settings, runner = books.file, books.settings, books.runner
        self._settings, self._names, self._state = settings, books.names, books.state()
        every = file.totals(amounts=_AMOUNTS)
        self._totals = arms = every[every["arm"] != REMAINDER]
        counted = self._by_arm(arms["counted"])
        self._means = self._by_arm(arms["total"]) / np.where(counted > 0, counted, np.nan)
        has_rewards = runner.run.tally.observed.any()
        self._pick = runner.recommend(rounds.begun(file)) if has_rewards else None

        query = "SELECT time, baseline, budget FROM rounds ORDER BY round"
        time, baseline, budget = np.array(file.execute(query).fetchall(), float).reshape(-1, 3).T
        baselines = baseline[arms["round"]]
        self._worst_cases = baselines - settings.lowest_reward
        lost = arms["counted"] * baselines - arms["total"] + arms["written_off"] * self._worst_cases
        regret = np.bincount(arms["round"], lost, len(time)).cumsum(dtype=float)
        early = arms["told"] - arms["counted"]
        early_gains = (arms["told_total"] - arms["total"] - early * baselines)[early > 0]
        self.history = History(
            books.names,
            _entries(every[every["served"] > 0]),
            Rounds(time, baseline, budget, regret),
            settings.baseline,
            settings.regret_budget,
            settings.horizon,
            (settings.lowest_reward, settings.highest_reward),
            settings.tolerance,
            settings.incumbent,
            tuple(np.flatnonzero(runner.arms_of(np.arange(len(books.names))) < 0).tolist()),
            self._state == "finished",
            _changes(file),
            title,
            settings.replanned,
            float(early_gains.sum()),
        )

    @cached_property
    def _judgement(self) -> Judgement:
        judged = judge(self.history)
        if self._settings.coarseness and self._pick is not None:  # ticks would hide the leader
            leader = int(np.nanargmax(self._means))
            under = bool(self._means[leader] < self.history.baseline)
            return judged._replace(leader=leader, under_baseline=under)
        return judged

    def status(self) -> Status:
        arms, settings, judged = self._totals, self._settings, self._judgement
        regret, worst_case = self._regret()
        return Status(
            state=self._state,
            recommendation=self._name(self._recommended()),
            algorithm=settings.algorithm.name,
            arms=len(self._names) - len(self.history.dropped),
            assigned=int(arms["served"].sum()),
            rewarded=int(arms["told"].sum()),
            open=int(totals.open_in(arms).sum()),
            written_off=int(arms["written_off"].sum()),
            horizon=settings.horizon,
            regret=regret,
            worst_case_regret=worst_case,
            regret_budget=settings.regret_budget,
            baseline=settings.baseline,
            leader=self._name(self._pick if judged.leader is None else judged.leader),
            verdict=judged.verdict,
            reason=judged.reason,
            stop=judged.stop,
            remark=judged.remark,
            rounds=len(self.history.rounds.time),
            early=int((arms["told"] - arms["counted"]).sum()),
        )

    def arm_results(self) -> list[ArmResult]:
        arms, dropped = self._totals, set(self.history.dropped)
        counts = np.column_stack([self._by_arm(arms["told"]), self._by_arm(totals.open_in(arms))])
        amounts = np.column_stack([self._means, *self._judgement.estimates])
        known = np.where(np.isfinite(amounts), amounts.astype(object), np.array(None))
        rows = zip(self._names, counts.astype(int).tolist(), known.tolist(), strict=True)
        return [
            ArmResult._make([name, *counts, *amounts, row in dropped])
            for row, (name, counts, amounts) in enumerate(rows)
        ]

    def _recommended(self) -> int | None:
        """The policy's own pick, as in simulation, unless the results speak against it."""
        judged, pick = self._judgement, self._pick
        if judged.verdict == "keep":
            is_playing = self.history.incumbent not in self.history.dropped
            return self.history.incumbent if is_playing and not judged.under_baseline else None
        if judged.under_baseline:
            return None
        if judged.verdict == "adopt" or pick is None or self._settings.coarseness:
            return judged.leader
        estimate = np.nan_to_num(judged.estimates.mean[pick], nan=self._means[pick])
        return judged.leader if estimate < self.history.baseline else pick

    def _by_arm(self, column: NDArray[Any]) -> FloatArray:
        return np.bincount(self._totals["arm"], column, len(self._names)).astype(np.float64)

    def _regret(self) -> tuple[float, float]:
        """Without the open assignments, and with them at their worst."""
        arms, still_open = self._totals, totals.open_in(self._totals)
        if self._settings.coarseness:
            regret = self.history.regret
            return regret, regret + float(still_open @ self._worst_cases)
        worst_case = int((arms["charge"] - arms["told_ticks"]).sum())
        at_stake = int(still_open @ (arms["charge"] // np.maximum(arms["served"], 1)))
        in_units = self._settings.reward_range.in_units
        return in_units(worst_case - at_stake), in_units(worst_case)

    def _name(self, row: int | None) -> str | None:
        return None if row is None else self._names[row]


def _entries(served: totals.Totals) -> Entries:
    """An early conversion is still open here, so that it biases no estimate."""
    return Entries(
        served["round"],
        served["arm"],
        served["served"],
        served["counted"],
        served["total"],
        np.where(served["without_squares"] > 0, math.nan, served["squares"]),
        served["written_off"],
        served["served"] - served["counted"] - served["written_off"],
    )


def _changes(file: Store) -> tuple[Change, ...]:
    changes = file.execute("SELECT round, time, text FROM changes ORDER BY rowid").fetchall()
    query = "SELECT rowid, time FROM corrections ORDER BY rowid DESC LIMIT 1"
    for count, time in file.execute(query).fetchall():
        text = "Corrected a result." if count == 1 else f"Corrected the last of {count:,} results."
        changes.append((file.one("count(*) FROM rounds WHERE time <= ?", time), time, text))
    return tuple(
        Change(round, datetime.fromtimestamp(time, UTC), text)
        for round, time, text in sorted(changes, key=lambda change: change[1])
    )
