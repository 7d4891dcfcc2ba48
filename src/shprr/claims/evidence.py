"""Finding, in our tables, the cells that the paper speaks of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import pandas as pd

from shprr.arms import ArmTable
from shprr.claims.catalogue import ClaimedCell, Paper
from shprr.figures.labels import environment_label, setting_label
from shprr.figures.names import algorithm_label
from shprr.sources.environments import identity
from shprr.sources.manifest import Source
from shprr.statistics.combine import stack
from shprr.statistics.intervals import t_quantile
from shprr.tables import SETTING, USUAL, ExperimentTables, matching, with_usual


class NotRunError(LookupError):
    """The tables lack something that a claim needs. The message says what."""


class Difference(NamedTuple):
    mean: float
    standard_error: float
    seeds: int


@dataclass(frozen=True)
class Evidence:
    """Tables like summary.csv and paired_t_tests.csv, and the arms of each environment.

    Where a cell appears twice the first counts. The environments named in `redefined` were run,
    but are not the paper's.
    """

    summary: pd.DataFrame
    tests: pd.DataFrame
    arms: Mapping[str, ArmTable]
    redefined: Sequence[str] = ()
    _found: dict[str, list[Any]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, experiments: Sequence[ExperimentTables], paper: Paper) -> "Evidence":
        owners = {name: each for each in experiments for name in each.environments}
        ours = {name: owners[name] for name in paper.environments if name in owners}
        redefined = [
            name
            for name, each in ours.items()
            if _identity(each.environments[name]) != _identity(paper.environments[name])
        ]
        return cls(
            stack([each.summary for each in experiments]),
            stack([each.tests for each in experiments]),
            {name: each.arms(name) for name, each in ours.items()},
            redefined,
        )

    def arms_of(self, environment: str) -> ArmTable:
        if environment in self.redefined:
            raise NotRunError(f"The environment {environment} is not defined as the paper's is.")
        if environment not in self.arms:
            raise NotRunError(f"{environment_label(environment)} was not run.")
        return self.arms[environment]

    def setting(self, cell: ClaimedCell, paper: Paper) -> dict[str, Any]:
        """The cell's whole setting, as our tables spell it."""
        arms = self.arms_of(cell["environment"])
        given = {"delta": 0, **paper.environments[cell["environment"]], **cell}
        if "budget_per_arm" in given:
            given["regret_budget"] = given.pop("budget_per_arm") * len(arms)
        return USUAL | {name: given[name] for name in [*SETTING, "phase"] if name in given}

    def row(self, setting: Mapping[str, Any], algorithm: str) -> Any:
        """The algorithm's row of the summary."""
        for row in self._rows("summary", setting):
            if row.algorithm == algorithm:
                return row
        raise _missing(setting, algorithm_label(algorithm))

    def difference(
        self, setting: Mapping[str, Any], metric: str, algorithm: str, rival: str
    ) -> Difference:
        """The algorithm's mean less the rival's, paired by seed."""
        for test in self._rows("tests", {**setting, "metric": metric}):
            if {test.algorithm, test.reference} == {algorithm, rival}:
                # A constant difference has no interval.
                half = 0.0 if pd.isna(test.t) else test.difference_high - test.difference
                # A suite's test is paired by instance.
                count = int(test.instances) if getattr(test, "instances", 1) > 1 else test.seeds
                error = half / t_quantile(count) if half else 0.0
                sign = 1 if test.algorithm == algorithm else -1
                return Difference(sign * test.difference, error, count)
        raise _missing(setting, f"{algorithm_label(algorithm)} against {algorithm_label(rival)}")

    @cached_property
    def _tables(self) -> dict[str, tuple[dict[str, Any], list[Any]]]:
        """By column and by row, out of pandas, which is slow at hundreds of small searches."""
        frames = {"summary": with_usual(self.summary), "tests": with_usual(self.tests)}
        return {
            table: ({name: frame[name].to_numpy() for name in frame}, list(frame.itertuples()))
            for table, frame in frames.items()
        }

    def _rows(self, table: str, wanted: Mapping[str, Any]) -> list[Any]:
        key = f"{table} {wanted}"
        if key not in self._found:
            columns, rows = self._tables[table]
            self._found[key] = list(compress(rows, matching(columns, len(rows), wanted)))
        return self._found[key]


def _identity(environment: Source) -> tuple[Any, ...]:
    # The arms of the other sources pay 0 or 1, so that is their range unless they declare one.
    usual = None if "criteo_min_impressions" in environment else [0, 1]
    return identity(environment), environment.get("reward_range", usual)


def _missing(setting: Mapping[str, Any], what: str) -> NotRunError:
    where = setting_label(setting, [name for name in SETTING if name not in USUAL])
    return NotRunError(f"{what} was not run in the paper's setting ({where}).")
