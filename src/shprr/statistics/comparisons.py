"""Runs and phases to paired_t_tests.csv: which algorithms are compared, and on what."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from shprr.statistics.intervals import instance_means
from shprr.statistics.paired import PairedTest, holm, paired_test
from shprr.tables import SETTING, USUAL, BySetting, without_usual

# Each metric's column in the runs.
METRICS = {"sp": "success", "nsr": "nsr", "budget_used": "budget_used"}
PHASE_METRIC = "phase_mean"
# Phase 1 holds every arm whatever alpha is, and the paper's last phase is 9.
FIRST_PHASE, LAST_PHASE = 2, 9
BENCHMARKS = ["sh-rr", "at-lucb", "ttsprt"]
COLUMNS = ["experiment", *SETTING, "metric", "phase", "algorithm", "reference", *PairedTest._fields]


def compare(runs: BySetting, phases: BySetting, experiment: str) -> pd.DataFrame:
    """Every pair of algorithms in each setting, and each alpha against alpha 0 in each phase.

    Holm's family is all of the experiment's tests on one metric.
    """
    rows = [
        {"experiment": experiment, **USUAL, **setting, **test}
        for settings, tests_of in [(runs, _run_tests), (phases, _phase_tests)]
        for setting, frame in settings
        for test in tests_of(frame)
    ]
    tests = pd.DataFrame(rows, columns=[*COLUMNS, "instances"])
    tests.insert(COLUMNS.index("p") + 1, "p_holm", tests.groupby("metric")["p"].transform(holm))
    exact = tests["p_exact"].dropna()
    return without_usual(tests.assign(p_exact_holm=pd.Series(holm(exact), exact.index)))


def _standing(algorithm: str) -> int:
    """Of two algorithms, the one that stands lower is the reference."""
    if algorithm in BENCHMARKS:
        return 0
    return {"shprr": 1, "banker": 3}.get(algorithm.partition(":")[0], 2)


def _run_tests(runs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    algorithms = sorted(runs["algorithm"].unique(), key=_standing)
    pairs = [(later, earlier) for earlier, later in combinations(algorithms, 2)]
    by_algorithm = _by_algorithm(runs)
    for metric, column in METRICS.items():
        for test in _tests(by_algorithm, column, pairs):
            yield {"metric": metric, **test}


def _phase_tests(phases: pd.DataFrame) -> Iterator[dict[str, Any]]:
    algorithms = list(phases["algorithm"].unique())
    reference = "sh-rr" if "sh-rr" in algorithms else algorithms[0]
    pairs = [(algorithm, reference) for algorithm in algorithms if algorithm != reference]
    for phase in range(FIRST_PHASE, min(LAST_PHASE, phases["phase"].max()) + 1):
        present = _by_algorithm(phases[phases["phase"] == phase])
        # Some algorithms may have ended before this phase.
        for test in _tests(present, "mean", [pair for pair in pairs if present.keys() >= {*pair}]):
            yield {"metric": PHASE_METRIC, "phase": phase, **test}


def _by_algorithm(rows: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Each algorithm's columns as arrays in the order of the seeds, which all must share."""
    ordered = rows.sort_values("seed", kind="stable")
    if "instance" in ordered:
        ordered = ordered.assign(instance=pd.factorize(ordered["instance"])[0])
    numbers = {name: ordered[name].to_numpy() for name in ordered if name != "algorithm"}
    return {
        algorithm: {name: column[places] for name, column in numbers.items()}
        for algorithm, places in ordered.groupby("algorithm").indices.items()
    }


def _tests(
    by_algorithm: dict[str, dict[str, Any]], column: str, pairs: list[tuple[str, str]]
) -> Iterator[dict[str, Any]]:
    for algorithm, reference in pairs:
        first, second = by_algorithm[algorithm], by_algorithm[reference]
        if not all(np.array_equal(first[x], second[x]) for x in ("seed", "instance") if x in first):
            raise ValueError(f"{algorithm} and {reference} did not run on the same seeds.")
        samples = [first[column], second[column]]
        count = int(first["instance"].max()) + 1 if "instance" in first else 1
        # An instance's runs are alike, so it counts once. With one run each they already do.
        if 1 < count < len(first["seed"]):
            samples = [instance_means(sample, first["instance"]) for sample in samples]
        seeds = 1 + int(np.count_nonzero(np.diff(first["seed"])))  # they come sorted
        test = paired_test(*samples)._replace(seeds=seeds)
        yield {"algorithm": algorithm, "reference": reference, "instances": count, **test._asdict()}
