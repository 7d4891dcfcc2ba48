"""Fork the jobs that `launch.py` hands over: `keep_warm.py NAME SOCKET`."""

import sys
from pathlib import Path

from shprr.errors import exit_at_once
from shprr.study.warm import serve

serve(Path(__file__).with_name(f"{sys.argv[1]}.py"), int(sys.argv[2]))
exit_at_once(0)
