"""A job that starts from a warm process behaves as one that starts afresh."""

import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from tiny_project import ROOT

from shprr.study.planned import snapshot, write_plan
from shprr.study.warm import keeping_warm

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs fork")]

PROBE = """\
import os, signal, sys, time
import helper
from shprr.errors import InputError

def main(path, do):
    helper.jobs += 1
    print(path, os.environ["WORD"], helper.jobs, helper.TEXT, helper.PID != os.getpid())
    print("aside", file=sys.stderr)
    exec(do)
"""
HELPER = "import os\njobs, TEXT, PID = 0, 'planned', os.getpid()\n"


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    for name in ("launch.py", "keep_warm.py"):
        shutil.copy(ROOT / "scripts" / name, tmp_path)
    (tmp_path / "probe.py").write_text(PROBE)
    (tmp_path / "helper.py").write_text(HELPER)
    monkeypatch.chdir(tmp_path)
    write_plan(snapshot(tmp_path, []))
    return tmp_path


def start(do="", word="one"):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-B", "launch.py", "probe", "a é.csv"]
    job = subprocess.Popen(command, env=os.environ | {"WORD": word}, text=True, **pipes)
    job.stdin.write(json.dumps({"do": do}))
    job.stdin.close()
    return job


def run(*arguments):
    with start(*arguments) as job:
        return job.stdout.read().splitlines()[1:], job.stderr.read(), job.wait()


def warm(scripts):
    return keeping_warm(scripts / "keep_warm.py", ["probe"])


def test_each_job_has_its_own_streams_variables_and_globals(scripts):
    with warm(scripts):
        for word in ("one", "two"):
            assert run("", word) == ([f"a é.csv {word} 1 planned True"], "aside\n", 0)
    assert run() == (["a é.csv one 1 planned False"], "aside\n", 0)


@pytest.mark.parametrize(
    ("do", "status", "said"),
    [
        ("raise InputError('No such arm.')", 1, "No such arm."),
        ("1 / 0", 1, "ZeroDivisionError"),
        ("sys.exit(3)", 3, ""),
        ("os.kill(os.getpid(), signal.SIGKILL)", 137, "stopped by a signal: Killed"),
        ("signal.raise_signal(signal.SIGINT)", 130, "Interrupted."),
    ],
)
def test_a_failure_reaches_its_own_caller_alone(scripts, do, status, said):
    with warm(scripts):
        lines, errors, ended = run(do)
        assert ended == status and said in "".join([*lines, errors])
        assert run()[::2] == (["a é.csv one 1 planned True"], 0)


def test_a_job_ends_with_its_caller(scripts):
    with warm(scripts), start("print(os.getpid(), flush=True); time.sleep(600)") as caller:
        job = psutil.Process(int([caller.stdout.readline() for _ in range(3)][-1]))
        caller.send_signal(signal.SIGTERM)
        job.wait(60)
        assert not job.is_running()


def test_an_edit_that_was_undone_does_not_live_on(scripts):
    (scripts / "helper.py").write_text(HELPER.replace("planned", "edited"))
    with warm(scripts):
        lines, _, status = run()
        assert status == 1 and "helper.py has changed since this run began" in lines[0]
        (scripts / "helper.py").write_text(HELPER)
        assert run()[0] == ["a é.csv one 1 planned False"]


def test_jobs_run_where_no_socket_can_be_made(scripts, monkeypatch):
    (deep := scripts / ("deep" * 40)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(deep))
    with warm(scripts):
        assert run()[0] == ["a é.csv one 1 planned False"]
