"""Warm processes. Each imports one script's modules once, and forks a process for each of its jobs.

Most jobs would take longer to import than to run. One that finds no warm process starts afresh.
"""

import atexit
import gc
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from json import JSONDecodeError
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple

from shprr.study.handover import FOLDER, STARTED, receive
from shprr.study.planned import refuse_unplanned
from shprr.study.script import load

# Snakemake gives each job these, and the libraries read them as they are imported.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}
_STDIN = 0


@contextmanager
def keeping_warm(server: Path, scripts: Iterable[str]) -> Iterator[None]:
    """Within the block, jobs of these scripts start from warm processes."""
    with tempfile.TemporaryDirectory(prefix="shprr-") as folder, ExitStack() as running:
        # Elsewhere, system libraries can crash in a forked process.
        for script in scripts if sys.platform == "linux" else ():
            with suppress(OSError):  # such as a folder whose name is too long for a socket
                running.enter_context(_start(server, script, f"{folder}/{script}"))
        os.environ[FOLDER] = folder
        running.callback(os.environ.pop, FOLDER)
        yield


def _start(server: Path, script: str, address: str) -> subprocess.Popen[bytes]:
    """The socket listens already, so a job that comes early waits for the imports."""
    with socket.create_server(address, family=socket.AF_UNIX, backlog=socket.SOMAXCONN) as listener:
        return subprocess.Popen(
            [sys.executable, server, script, str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=os.environ | _ONE_THREAD,
        )


class _Job(NamedTuple):
    process: int
    line: socket.socket  # to its caller, and readable once that has gone
    pulse: int  # a pipe, readable once the process has ended


def serve(script: Path, listener: socket.socket) -> list[str] | None:
    """Fork jobs until stdin ends, as it does however Snakemake ends. No job outlives its caller.

    In each forked process this returns the job's arguments, so that it runs and exits as usual.
    """
    _warm_up(script)
    on_ctrl_c = signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs: list[_Job] = []
    while True:
        ready = wait([_STDIN, listener, *(x.line for x in jobs), *(x.pulse for x in jobs)])
        for job in jobs.copy():
            is_abandoned = _STDIN in ready or job.line in ready
            if is_abandoned or job.pulse in ready:
                jobs.remove(job)
                _finish(job, is_abandoned)
        if _STDIN in ready:
            _remove(Path(listener.getsockname()))
            return None
        if listener in ready and (arguments := _fork(listener, jobs, on_ctrl_c)) is not None:
            return arguments


def _warm_up(script: Path) -> None:
    before, libraries = set(sys.modules), set[str]()

    @atexit.register  # before the libraries' own handlers, and so run after them
    def spare_the_libraries() -> None:
        """Python takes apart each module that it still lists, which outlasts a short job."""
        for name in libraries:
            sys.modules.pop(name, None)

    gc.disable()
    load(script).get("warm_up", lambda: None)()
    refuse_unplanned()  # an edit that was imported here would outlast its undoing
    libraries |= sys.modules.keys() - before
    gc.freeze()
    gc.enable()


def _fork(listener: socket.socket, jobs: list[_Job], on_ctrl_c: Any) -> list[str] | None:
    """Add a job to `jobs`. If that fails, or its caller has gone, the line just closes."""
    with ExitStack() as ours, ExitStack() as handed_on:
        try:
            line = ours.enter_context(listener.accept()[0])
            streams, arguments, environment = receive(line, handed_on)
            pulse, heart = os.pipe()
            ours.callback(os.close, pulse)
            handed_on.callback(os.close, heart)
            process = os.fork()
        except (OSError, JSONDecodeError):
            return None
        if process:
            jobs.append(_Job(process, line, pulse))
            ours.pop_all()
            return None
        handed_on.pop_all()
        for each in listener, *(job.line for job in jobs):
            each.close()
        _take_on(streams, environment)
        signal.signal(signal.SIGINT, on_ctrl_c)
        line.sendall(STARTED)
        return arguments


def _take_on(streams: list[int], environment: dict[str, str]) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.environ.clear()
    os.environ.update(environment)
    atexit.unregister(shutil.rmtree)  # of Matplotlib's temporary cache, which other jobs share


def _finish(job: _Job, is_abandoned: bool) -> None:
    if is_abandoned:
        os.kill(job.process, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(job.process, 0)[1])
    os.close(job.pulse)
    with job.line, suppress(OSError):
        job.line.sendall(str(status).encode())


def _remove(address: Path) -> None:
    """The socket, and with the last one their folder, which a killed Snakemake would leave."""
    with suppress(OSError):
        address.unlink()
        address.parent.rmdir()
