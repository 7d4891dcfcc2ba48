"""The workflow from nothing, with an empty compile cache, on two cores."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import Row, draw, seconds

PROJECT = Path(__file__).parent.parent


class Spent(NamedTuple):
    wall: float
    cpu: float  # seconds of Snakemake and of all its jobs
    gigabytes: float  # the most that any one process held


def rows(quick: bool) -> Iterator[Row]:
    """With SHPRR_MIRROR, the whole paper and then `extended`. Without, the synthetic part."""
    mirror, seeds = os.environ.get("SHPRR_MIRROR"), 20 if quick else 500
    what, target = ("whole paper", "paper") if mirror else ("synthetic part", "synthetic")
    config = ["--config", f"seeds={seeds}"]
    config += [f"mirror={Path(mirror).resolve()}"] if mirror else []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from run_rows(f"{what}, {seeds} seeds", folder, [target, *config])
        yield from rerun_rows(folder, [target, *config])
        if mirror and not quick:
            yield from run_rows("extended, after the paper", folder, ["extended", *config])


def run_rows(work: str, folder: Path, arguments: list[str]) -> Iterator[Row]:
    spent, unit = snakemake(PROJECT, folder, arguments), draw()
    yield Row(f"{work}: wall time", spent.wall / unit, "draws", note=f"{spent.wall:.0f} s")
    yield Row(f"{work}: CPU time", spent.cpu / unit, "draws", note=f"{spent.cpu:.0f} s")
    yield Row(f"{work}: the largest job", spent.gigabytes, "GB")
    files = (path for path in (folder / "results").rglob("*") if path.is_file())
    yield Row(f"{work}: all of results/", sum(x.stat().st_size for x in files) / 1e6, "MB")


def rerun_rows(folder: Path, arguments: list[str]) -> Iterator[Row]:
    tiny = folder / "tiny"
    tiny.mkdir()
    (tiny / "Snakefile").write_text('rule one:\n    output: "one"\n    shell: "touch {output}"\n')

    def one_rule() -> None:
        (tiny / "one").unlink(missing_ok=True)
        snakemake(tiny, tiny, [])

    def redraw() -> None:
        (folder / "figures" / "figure2.png").unlink()
        snakemake(PROJECT, folder, ["figure2", *arguments[1:]])

    unit = seconds(one_rule)
    idle = seconds(lambda: snakemake(PROJECT, folder, arguments))
    yield Row("nothing to do", idle / unit, "x one rule", note=f"{idle:.1f} s")
    spent = seconds(redraw)
    yield Row("redrawing Figure 2", spent / unit, "x one rule", note=f"{spent:.1f} s")


def snakemake(project: Path, folder: Path, arguments: list[str]) -> Spent:
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--directory", folder, *arguments]
    environment = os.environ | {"SHPRR_CACHE": str(folder / "cache")}
    with (folder / "snakemake.log").open("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=project, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(log.read())
    cpu = usage.ru_utime + usage.ru_stime
    return Spent(time.perf_counter() - began, cpu, usage.ru_maxrss / 2**20)
