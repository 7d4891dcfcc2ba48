"""Warm processes. Each imports one script's modules once, and forks a process for each of its jobs.

Most jobs would take longer to import than to run. One that finds no warm process starts afresh.
"""

import gc
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from json import JSONDecodeError
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from shprr.errors import ending_on_ctrl_c
from shprr.study.handover import FOLDER, STARTED, receive
from shprr.study.planned import refuse_unplanned
from shprr.study.script import load, run

# Snakemake gives each job these, and the libraries read them as they are imported.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}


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


def serve(script: Path, descriptor: int) -> None:
    """Fork jobs until stdin ends, as it does however Snakemake ends. No job outlives its caller."""
    gc.disable()
    load(script).get("warm_up", lambda: None)()
    refuse_unplanned()  # an edit that was imported here would outlast its undoing
    gc.freeze()
    gc.enable()
    on_ctrl_c = signal.signal(signal.SIGINT, signal.SIG_IGN)
    listener = socket.socket(fileno=descriptor)
    jobs: dict[socket.socket, BaseProcess] = {}
    try:
        while 0 not in (ready := wait([0, listener, *jobs, *(x.sentinel for x in jobs.values())])):
            for line in [x for x, job in jobs.items() if x in ready or job.sentinel in ready]:
                _finish(line, jobs.pop(line), is_abandoned=line in ready)
            if listener in ready:
                with suppress(ConnectionError, JSONDecodeError):  # its caller was killed
                    line = listener.accept()[0]
                    jobs[line] = _fork(script, line, on_ctrl_c, [listener, line, *jobs])
    finally:
        for line, job in jobs.items():
            _finish(line, job, is_abandoned=True)


def _fork(
    script: Path, line: socket.socket, on_ctrl_c: Any, sockets: list[socket.socket]
) -> BaseProcess:
    streams, arguments, environment = receive(line)

    def become_the_job() -> None:
        signal.signal(signal.SIGINT, on_ctrl_c)
        for each in sockets:
            each.close()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
        os.environ.clear()
        os.environ.update(environment)
        with ending_on_ctrl_c():
            run(script, arguments)

    line.sendall(STARTED)
    job = multiprocessing.get_context("fork").Process(target=become_the_job)
    job.start()
    for stream in streams:
        os.close(stream)
    return job


def _finish(line: socket.socket, job: BaseProcess, is_abandoned: bool) -> None:
    if is_abandoned:
        job.kill()
    job.join()
    with line, suppress(OSError):
        line.sendall(str(job.exitcode).encode())
