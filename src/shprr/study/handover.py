"""Handing a job to the warm process of its script. Every job imports this, so it stays light."""

import json
import os
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack

FOLDER = "SHPRR_WARM"  # the variable that names the folder of sockets, one for each script
STARTED = b"+"

_STREAMS = (0, 1, 2)


def hand_over(script: str, arguments: Sequence[str]) -> int | None:
    """The job's exit status, or None if no warm process took it."""
    if FOLDER not in os.environ:
        return None
    job = {"arguments": arguments, "environment": dict(os.environ)}
    with socket.socket(socket.AF_UNIX) as line, line.makefile("rb") as replies:
        try:
            line.connect(f"{os.environ[FOLDER]}/{script}")
            socket.send_fds(line, [b"\n"], _STREAMS)
            line.sendall(f"{json.dumps(job)}\n".encode())
            if replies.read(1) != STARTED:
                return None
        except OSError:
            return None
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the job gets its own, and then cleans up
        status = int(replies.read() or -signal.SIGKILL)
    if status < 0:
        print(f"The job was stopped by a signal: {signal.strsignal(-status)}.", file=sys.stderr)
    return 128 - status if status < 0 else status


def receive(line: socket.socket, closing: ExitStack) -> tuple[list[int], list[str], dict[str, str]]:
    """The other end: the job's three streams, its arguments and its environment."""
    streams = socket.recv_fds(line, 1, len(_STREAMS))[1]
    for stream in streams:
        closing.callback(os.close, stream)
    with line.makefile("rb") as requests:
        job = json.loads(requests.readline())
    return streams, job["arguments"], job["environment"]
