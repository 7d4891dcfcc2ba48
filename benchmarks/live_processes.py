"""A live experiment through its commands, and `assign` in several processes at once."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory
from threading import Barrier
from time import perf_counter, sleep

import numpy as np

from benchmarks.live import SIZES, Size, played
from benchmarks.timing import Row
from shprr.live import Experiment

WORKERS = 4
SHPRR = shutil.which("shprr", path=Path(sys.executable).parent) or "shprr"

IMPORTS = ["numpy, typer", "numba, typer", "numba, typer, pandas"]
# In order, since some read what an earlier one printed.
COMMANDS = [
    "init new.db arms.csv --baseline-mean 0.1 --regret-budget 1e6 --horizon 1000000",
    "ask live.db {visitors}",
    "open live.db",
    "write-off live.db lost.csv",
    "tell live.db rewards.csv",
    "tell live.db corrected.csv --correct",
    "close live.db --hours 0",
    "allocate live.db {visitors}",
    "tell-totals live.db totals.csv",
    "assign live.db someone",
    "begin-round live.db",
    "status live.db",
    "status live.db --arms",
    "report live.db",
    "add live.db another",
    "drop live.db another",
    "change live.db --baseline-mean 0.11",
]


def rows(quick: bool) -> Iterator[Row]:
    for names in IMPORTS:
        took = min(_run([sys.executable, "-c", f"import {names}"])[0] for _ in range(3))
        yield Row(f"importing {names}", took, "CPU s")
    others = ["tiny"] if quick else ["tiny", "10x visitors", "2,000 arms"]
    times = {name: _commands(SIZES[name]) for name in others}
    if not quick:
        times["empty cache"] = _commands(SIZES["usual"], cold=True)
    for at, usual in enumerate(_commands(SIZES["usual"])):
        words = COMMANDS[at].split()
        work = " ".join([words[0], *(x for x in words if x in ("--arms", "--correct"))])
        note = "; ".join(f"{name} {each[at]:.2f}" for name, each in times.items())
        yield Row(f"shprr live {work}", usual, "CPU s", note=note)
    with TemporaryDirectory() as folder:
        yield from _assigning(Path(folder))


def _run(command: list[str], folder: Path | None = None, **variables: str) -> tuple[float, str]:
    """Its CPU time, and what it printed."""
    before, env = sum(getrusage(RUSAGE_CHILDREN)[:2]), os.environ | variables
    done = subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True, text=True)
    return sum(getrusage(RUSAGE_CHILDREN)[:2]) - before, done.stdout


def _commands(size: Size, cold: bool = False) -> list[float]:
    times = []
    with TemporaryDirectory() as name:
        folder = played(Path(name, "live.db"), size).parent
        (folder / "arms.csv").write_text("\n".join(["arm", *map(str, range(size.arms))]))
        for at, line in enumerate(COMMANDS):
            words = line.format(visitors=size.visitors).split()
            cache = {"SHPRR_CACHE": f"{folder}/cache{at}"} if cold else {}
            took, printed = _run([SHPRR, "live", *words], folder, **cache)
            times.append(took)
            for file, lines in _answers(words[0], printed.splitlines()[1:]).items():
                (folder / file).write_text("\n".join(lines))
    return times


def _answers(command: str, printed: list[str]) -> dict[str, list[str]]:
    """The files that answer what a command has handed out."""
    if command == "allocate":
        totals = (f"{line.rpartition(',')[0]},0" for line in printed)
        return {"totals.csv": ["round,arm,visitors,total", *totals]}
    if command != "ask":
        return {}
    return {"lost.csv": ["id,arm", *printed[:5]]} | {
        file: ["id,arm,reward", *(f"{line},{reward}" for line in printed[10:])]
        for file, reward in [("rewards.csv", 0), ("corrected.csv", 1)]
    }


def _serve(path: Path, worker: int, pause: float, buyers: int, start: Barrier) -> list[float]:
    live, times = Experiment.open(path), []
    live.status()
    start.wait()
    for number in range(1000 if pause else 5000):
        began = perf_counter()
        live.assign(user := f"{worker}-{number}")
        times.append(perf_counter() - began)
        if number % 100 < buyers:
            live.tell_users({user: 1})
        sleep(pause)
    return times


def _assigning(folder: Path) -> Iterator[Row]:
    cases = [("flat out", 0, 0), ("5 ms apart", 0.005, 0), ("1 in 100 told at once", 0.005, 1)]
    for number, (case, pause, buyers) in enumerate(cases):
        path = played(folder / f"web{number}.db", SIZES["usual"])
        with multiprocessing.Manager() as manager, multiprocessing.Pool(WORKERS) as pool:
            start = manager.Barrier(WORKERS)
            work = [(path, worker, pause, buyers, start) for worker in range(WORKERS)]
            median, tail = np.percentile(pool.starmap(_serve, work, 1), [50, 99]) * 1e3
        yield Row(f"assign in {WORKERS} processes, {case}, median", median, "ms", 1)
        yield Row(f"assign in {WORKERS} processes, {case}, p99", tail, "ms", 20)
