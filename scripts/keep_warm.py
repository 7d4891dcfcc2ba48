"""Fork the jobs that `launch.py` hands over: `keep_warm.py NAME SOCKET`."""

import socket
import sys
from pathlib import Path

from shprr.errors import ending_on_ctrl_c
from shprr.study.script import run
from shprr.study.warm import serve

script = Path(__file__).with_name(f"{sys.argv[1]}.py")
if (paths := serve(script, socket.socket(fileno=int(sys.argv[2])))) is not None:
    with ending_on_ctrl_c():
        run(script, paths)
