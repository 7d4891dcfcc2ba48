"""A user's own policy: checking it, and running it compiled and as plain Python."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.live_processes import SHPRR
from benchmarks.timing import Row, draw, seconds
from shprr.loading.names import parse_algorithm
from shprr.problem import Problem
from shprr.simulation import simulate
from shprr.sources.environments import arm_table

EXAMPLE = str(Path(__file__).parents[1] / "examples" / "ucb_e.py")


def rows(quick: bool) -> Iterator[Row]:
    check = partial(subprocess.run, [SHPRR, "check", EXAMPLE], check=True, capture_output=True)
    yield Row("shprr check of the example, warm", seconds(check, 2), "s")
    arms = arm_table({"family": "geom", "arms": 256}, None)
    problems, algorithm = (
        [Problem(arms, arms.baseline(0.03), 384, 50_000)],
        parse_algorithm(EXAMPLE),
    )
    for way, compiled, seeds in [("compiled", True, 5 if quick else 50), ("uncompiled", False, 1)]:

        def work(seeds: int = seeds, compiled: bool = compiled) -> int:
            return int(
                simulate(algorithm, problems, range(seeds), compiled=compiled)[0].pulls.sum()
            )

        pulls = work()
        yield Row(f"the example on 256 arms, {way}", seconds(work) / pulls / draw(), "draws a pull")
