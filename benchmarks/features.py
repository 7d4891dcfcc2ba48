"""Each kind of input through `compare`, the command and the workflow: tiny, and ten times usual.

Times are CPU seconds with a full compile cache. The workflow also tests and draws.
"""

import json
import resource
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.command_line import python, shprr
from benchmarks.timing import Row
from shprr import compare

ALGORITHMS = ["shprr:alpha=0.5", "banker"]
SETTING = {"baseline_top": 0.5, "budget_share": 0.1, "horizon": 70_000}
COLUMNS = {"arm_column": "Variant", "reward_column": "Revenue"}
EXPORT = {"arm_column": "Variant", "successes_column": "Clicks", "trials_column": "Views"}


def counts(size: int) -> dict[str, Any]:
    random = np.random.default_rng(size)
    return {"successes": random.binomial(3000, random.beta(20, 600, size)), "trials": 3000}


def log(size: int) -> dict[str, Any]:
    random = np.random.default_rng(size)
    revenue = random.lognormal(3.5, 0.8, size).round(2) * (random.random(size) < 0.2)
    return {"Variant": random.choice(list("abcdefgh"), size), "Revenue": revenue}


def export(size: int) -> dict[str, Any]:
    return {"Variant": np.arange(size) % 8, "Clicks": counts(size)["successes"], "Views": 3000}


def ratings(size: int) -> dict[str, Any]:
    votes = np.random.default_rng(size).integers(1, 50, 3 * size)
    return {"arm": np.arange(3 * size) // 3, "reward": [1, 2, 3] * size, "count": votes}


def means(size: int) -> dict[str, Any]:
    return {"mean": np.random.default_rng(size).beta(20, 30, size), "sd": 0.2}


def suite(size: int) -> dict[str, Any]:
    return {"instance": np.arange(4 * size) // 4, "arm": [1, 2, 3, 4] * size, **counts(4 * size)}


# A name; its file; the tiny size and ten times the usual one; its keys.
FEATURES: list[tuple[str, Callable[[int], dict[str, Any]], int, int, dict[str, Any]]] = [
    ("rows of a log", log, 400, 10_000_000, COLUMNS),
    ("rows of an export", export, 16, 100_000, EXPORT),
    ("arms with ratings", ratings, 4, 50_000, {}),
    ("Gaussian arms", means, 4, 2560, {}),
    ("Beta arms", means, 4, 2560, {"distribution": "beta"}),
    ("arms, delay and drift", counts, 4, 2560, {"rounds": 14, "delay": 3, "drift": "weekly"}),
    ("arms, uncertain rates", counts, 4, 2560, {"rates": "uncertain"}),
    ("instances of a suite", suite, 3, 23_000, {"seeds": 1}),
]


def rows(quick: bool) -> Iterator[Row]:
    for name, columns, tiny, large, own in FEATURES[:: 4 if quick else 1]:
        for size in [tiny] if quick else [tiny, large]:
            with tempfile.TemporaryDirectory() as folder:
                pd.DataFrame(columns(size)).to_csv(path := Path(folder, "arms.csv"), index=False)
                keys = {"seeds": 100, **SETTING, **own}
                compare(path, ALGORITHMS, **keys | {"seeds": 1})  # compiles
                api, command, workflow = (cpu(partial(way, path, keys)) for way in WAYS)
            note = f"command {command:.2f} s, workflow {workflow:.1f} s"
            yield Row(f"{size:,} {name}", api, "s from Python", note=note)


def from_python(path: Path, keys: dict[str, Any]) -> None:
    compare(path, ALGORITHMS, **keys)


def by_command(path: Path, keys: dict[str, Any]) -> None:
    options = [f"--{key.replace('_', '-')}={value}" for key, value in keys.items()]
    shprr("compare", path, *options, *(f"--algorithm={each}" for each in ALGORITHMS))


def in_workflow(path: Path, keys: dict[str, Any]) -> None:
    config = {"algorithms": ALGORITHMS, "environments": {"mine": {"file": str(path), **keys}}}
    path.with_name("config.json").write_text(json.dumps(config))
    options = ["--directory", path.parent, "--configfile", path.with_name("config.json")]
    python("from snakemake.cli import main; main()", "mine", "--cores", 2, *options)


WAYS = from_python, by_command, in_workflow


def cpu(work: Callable[[], None]) -> float:
    def spent() -> float:
        both = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(each.ru_utime + each.ru_stime for each in both)

    began = spent()
    work()
    return spent() - began
