"""Processes that share one file, and that die in the middle of a write."""

import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager

import pytest
from test_format import restored, rows

from shprr.live import Experiment

pytestmark = pytest.mark.slow

# Uncompiled, to start quickly.
WORKER = """
import sys
from shprr.live import Experiment
live = Experiment.open(sys.argv[1], compiled=False)
live.status()
print("ready", flush=True)
input()
for _ in range(40):
    batch = live.ask(3)
    live.tell({each.id: 1 for each in batch})
    print(*(each.id for each in batch))
"""

# A small cache makes SQLite write to the file before the commit, so that there is harm to undo.
VICTIM = """
import os, signal, sqlite3, sys
from shprr.live import Experiment
connect = sqlite3.connect
def doomed(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")
    connection.set_trace_callback(
        lambda sql: sql == "COMMIT" and connection.total_changes
        and os.kill(os.getpid(), signal.SIGKILL)
    )
    return connection
sqlite3.connect = doomed
live = Experiment.open(sys.argv[1], compiled=False)
"""


@pytest.fixture
def live(tmp_path):
    path = tmp_path / "live.db"
    return Experiment.create(path, list("abcd"), baseline=0.5, regret_budget=10**5, horizon=10**6)


def test_two_processes_share_an_experiment(live):
    command = [sys.executable, "-c", WORKER, live.path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        assert one.stdout.readline() == other.stdout.readline() == "ready\n"
        for worker in (one, other):
            print(file=worker.stdin, flush=True)
        ids = Counter(one.stdout.read().split() + other.stdout.read().split())
    status = live.status()
    assert set(ids.values()) == {1}
    assert (len(ids), status.rewarded, status.open, status.regret) == (240, 240, 0, -120)


@pytest.mark.parametrize(
    "call", ["live.ask(5000)", "live.tell({each.id: 1 for each in live.open_assignments()})"]
)
def test_a_kill_in_the_middle_of_a_write_loses_nothing(live, call):
    batch = live.ask(5000)
    status, whole = live.status(), live.path.read_bytes()
    victim = subprocess.run([sys.executable, "-c", VICTIM + call, live.path])
    assert victim.returncode == -signal.SIGKILL
    assert live.path.read_bytes() != whole

    reopened = Experiment.open(live.path)
    assert (reopened.status(), reopened.open_assignments()) == (status, batch)
    assert reopened.tell({each.id: 1 for each in batch}).recorded == 5000


def asking(live, *arguments):
    command = [sys.executable, "-c", "from shprr.cli.main import main; main()", "live", "ask"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*command, live.path, *arguments], **pipes)


@contextmanager
def locked(live):
    with closing(sqlite3.connect(live.path)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def wait_for_claim(out, process):
    claim = out.with_name(f"{out.name}.unfinished")
    while not (claim.exists() and claim.read_text()):
        assert process.poll() is None
        time.sleep(0.01)
    return claim


def test_of_two_asks_for_one_file_the_second_hands_out_nothing(live, tmp_path):
    out = tmp_path / "same.csv"
    with locked(live):
        first = asking(live, "5", "--out", out)
        wait_for_claim(out, first)
        with asking(live, "7", "--out", out) as second:
            assert "Nothing was handed out" in second.stderr.read()
    first.communicate()
    assert (first.returncode, second.returncode) == (0, 1)
    assert out.read_text().splitlines()[1:] == list(map(",".join, live.open_assignments()))
    assert live.status().open == 5
    assert set(tmp_path.iterdir()) == {live.path, out}


def test_ctrl_c_stops_a_wait_for_the_lock(live, tmp_path):
    with locked(live), asking(live, "5", "--out", tmp_path / "out.csv") as process:
        wait_for_claim(tmp_path / "out.csv", process)
        time.sleep(2)  # to load the policy and reach the lock
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=30)[1]  # the lock would be waited on for 60 s
    assert process.returncode == 130
    assert "shprr live open" in said and "Traceback" not in said
    assert list(tmp_path.iterdir()) == [live.path]


def test_a_killed_ask_leaves_word_in_place_of_its_file(live, tmp_path):
    with locked(live), asking(live, "5", "--out", tmp_path / "out.csv") as process:
        claim = wait_for_claim(tmp_path / "out.csv", process)
        process.kill()
    assert "shprr live open" in claim.read_text()
    assert not (tmp_path / "out.csv").exists()


def test_an_ask_killed_while_it_prints_has_said_what_is_open(live):
    with asking(live, "20000") as process:  # more than a pipe holds
        process.stdout.readline()
        process.kill()
        assert "Handed out 20,000. `shprr live open`" in process.stderr.read()
    assert live.status().open == 20000


def test_a_kill_in_the_middle_of_a_migration_leaves_the_old_format_whole(tmp_path):
    path = restored(tmp_path / "old.db", "format_1/shprr")
    whole = path.read_bytes()
    assert subprocess.run([sys.executable, "-c", VICTIM, path]).returncode == -signal.SIGKILL
    assert path.read_bytes() != whole
    assert rows(path, "PRAGMA user_version") == [(1,)]
    assert path.read_bytes() == whole
    assert Experiment.open(path).status().open == 2


WEB_WORKER = """
import os, signal, sys
from shprr.live import Experiment
live = Experiment.open(sys.argv[1], compiled=False)
live.status()
print("ready", flush=True)
input()
print(*(live.assign(user) for user in range(700)), flush=True)
if sys.argv[2:]:
    live.assign("last")
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.parametrize("killed", [[], ["yes"]], ids=["they end", "they are killed"])
def test_workers_agree_on_each_users_arm(begin, tmp_path, killed):
    live = begin(regret_budget=300.5)
    command = [sys.executable, "-c", WEB_WORKER, live.path, *killed]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [subprocess.Popen(command, **pipes) for _ in range(3)]
    assert {worker.stdout.readline() for worker in workers} == {"ready\n"}
    for worker in workers:
        print(file=worker.stdin, flush=True)
    (answers,) = {worker.communicate()[0] for worker in workers}
    assert killed or list(tmp_path.iterdir()) == [live.path]
    assert answers.split() == [str(live.assign(user)) for user in range(700)]
    assert Counter(answers.split()) == dict.fromkeys("ABCD", 150) | {"None": 100}
    assert (live.status().assigned, live.status().written_off) == (600, 0)


@pytest.mark.parametrize(
    ("command", "unused"),
    [(["open"], ["numba", "pandas"]), (["ask", "3"], ["pandas"]), (["status"], ["pandas"])],
)
def test_a_command_imports_no_library_that_it_has_no_use_for(live, command, unused):
    program = f"import sys; sys.modules.update(dict.fromkeys({unused}));"  # an import then fails
    program += "from shprr.cli.main import main; main()"
    line = [sys.executable, "-c", program, "live", command[0], live.path, *command[1:]]
    assert "arm" in subprocess.check_output(line, text=True)
