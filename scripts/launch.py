"""Run another script as a job of the workflow: `launch.py NAME PATH...`."""

import sys

from shprr.errors import ending_on_ctrl_c
from shprr.study.handover import hand_over

with ending_on_ctrl_c():
    name, *paths = sys.argv[1:]
    if (status := hand_over(name, paths)) is not None:
        sys.exit(status)

    from pathlib import Path

    from shprr.study.script import run

    run(Path(__file__).with_name(f"{name}.py"), paths)
