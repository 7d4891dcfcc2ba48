"""What a run prints, and how it ends."""

import os
import pty
import signal
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest
from tiny_project import full_log

pytestmark = pytest.mark.workflow

LOOPING = """\
from shprr.core.contract import UNLIMITED, cycle


def start(arms):
    return ()


def choose(state, tally, arms):
    arms[0] = 0
    return cycle(1, UNLIMITED)


while "{script}" in __import__("sys").argv:
    __import__("pathlib").Path("looping").touch()
"""


def test_a_run_says_little_and_its_log_says_all(clean_run):
    assert len(clean_run.output.splitlines()) <= 20
    assert "rule simulate" not in clean_run.output
    assert full_log(clean_run.output).count("rule simulate") == 12


def test_even_with_nothing_to_do_a_run_ends_with_the_verdict(finished):
    claims = {
        "kind": ["number"] * 4 + ["statement"] * 2,
        "ours": [0.5] * 4 + [None, 0.1],
        "verdict": ["differs", *["reproduced"] * 3, "not run", "inconclusive"],
    }
    path = finished.out / "results/claims.csv"
    made = path.stat()
    pd.DataFrame(claims).to_csv(path)
    os.utime(path, ns=(made.st_atime_ns, made.st_mtime_ns))
    assert finished.make().splitlines()[-3:] == [
        "The paper's numbers: 3 reproduced, 1 different.",
        "The paper's statements: 1 inconclusive, 1 not run.",
        f"Report: {finished.out}/results/report.html",
    ]


def test_a_terminal_gets_a_bar_and_errors_in_full(fresh, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    fresh.out.mkdir()
    (fresh.out / "bad.csv").write_text("arm,probability\na,7\n")
    config = {"environments": {"shop": {"file": "bad.csv"}}}
    targets = ("data/arms/shop.parquet", "data/arms/small.parquet", "--cores", "1")
    ours, theirs = pty.openpty()
    shown = b""
    with fresh.start(*targets, config=config, stdout=theirs) as process, suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert process.returncode == 1
    assert "1 of 2 jobs" in shown.decode() and "━" in shown.decode()
    assert (fresh.out / "logs/arms/shop.log").read_text().splitlines()[-1] in shown.decode()


@pytest.mark.parametrize("send", [os.killpg, os.kill])
@pytest.mark.parametrize("script", ["compile_policy", "simulate_shard"])  # afresh, and warm
def test_ctrl_c_stops_the_jobs_and_leaves_no_lock_or_traceback(fresh, send, script):
    fresh.out.mkdir()
    (fresh.out / "looping.py").write_text(LOOPING.format(script=script))
    options = {"config": {"algorithms": ["looping.py"]}, "start_new_session": True}
    with fresh.start("shop", "--cores", "2", **options) as process:
        while not (fresh.out / "looping").exists():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.02)
        jobs = psutil.Process(process.pid).children(recursive=True)
        send(process.pid, signal.SIGINT)
        try:
            output = process.communicate(timeout=120)[0]
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 130
    assert output.endswith("Interrupted.\n") and "Error" not in output
    assert not any(job.is_running() for job in jobs)
    assert not any("Traceback" in log.read_text() for log in fresh.out.glob("logs/*/*.log"))
    assert not list(fresh.out.glob(".snakemake/locks/*"))
