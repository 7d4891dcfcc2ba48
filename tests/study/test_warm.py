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
        return job.stdout.read().splitlines(), job.stderr.read(), job.wait()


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
        job = psutil.Process(int([caller.stdout.readline() for _ in range(2)][-1]))
        caller.send_signal(signal.SIGTERM)
        job.wait(60)
        assert not job.is_running()


def test_a_job_exits_as_python_does(scripts):
    (scripts / "users.py").write_text(
        "import atexit, tempfile\natexit.register(print, 'bye')\nfile = open('left', 'w')\n"
        "file.write('open')\nfolder = tempfile.TemporaryDirectory('-job', dir='.')\n"
    )
    with warm(scripts):
        assert run("import users")[0] == ["a é.csv one 1 planned True", "bye"]
    assert (scripts / "left").read_text() == "open" and not any(scripts.glob("*-job"))


def test_a_folder_that_a_library_made_on_import_lasts_as_long_as_the_jobs(scripts):
    made = "import atexit, shutil\nos.mkdir('cache')\natexit.register(shutil.rmtree, 'cache')\n"
    (scripts / "helper.py").write_text(HELPER + made)
    write_plan(snapshot(scripts, []))
    with warm(scripts):
        assert [run("os.listdir('cache')")[2] for _ in range(2)] == [0, 0]
    assert not (scripts / "cache").exists()


def test_a_job_that_cannot_be_forked_starts_afresh_and_harms_no_other(scripts):
    waiting = "print(os.getppid(), flush=True)\nwhile not os.path.exists('go'): time.sleep(0.01)"
    with warm(scripts), start(waiting) as first:
        server = psutil.Process(int([first.stdout.readline() for _ in range(2)][-1]))
        server.rlimit(psutil.RLIMIT_NOFILE, (server.num_fds() + 2,) * 2)
        second = run()
        (scripts / "go").touch()
        assert first.wait() == 0
    assert second[::2] == (["a é.csv one 1 planned False"], 0)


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
