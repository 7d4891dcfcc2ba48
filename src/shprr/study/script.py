"""Running one of the workflow's scripts as a job. Each has a `main`, and may have a `warm_up`."""

import gc
import json
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from shprr.errors import InputError
from shprr.study.planned import refuse_unplanned
from shprr.study.receipts import receipt_on_rename


def run(script: Path, paths: Sequence[str]) -> None:
    """Call the script's `main` with the paths, and the JSON on stdin as keywords."""
    sys.addaudithook(receipt_on_rename)
    # Searching the libraries' objects for garbage, as they load and again at exit, takes a
    # third of a short shard's time.
    gc.set_threshold(200_000)
    try:
        load(script)["main"](*map(Path, paths), **(json.load(sys.stdin) or {}))
        refuse_unplanned()  # for what the job itself imported
    except InputError as error:
        # Stdout always goes to the log, which Snakemake shows. Stderr may carry progress.
        print(error)
        sys.exit(1)
    gc.freeze()


def load(script: Path) -> dict[str, Any]:
    names = runpy.run_path(str(script))
    refuse_unplanned([script.resolve()])
    return names
