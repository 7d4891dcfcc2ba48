"""Put one public file in data/downloads/, from its address or the mirror."""

import json
import os
from pathlib import Path

from shprr.sources.downloads import fetch
from shprr.sources.environments import raw_file
from shprr.study.raw_files import DOWNLOADS, RAW, copies


def main(out: Path) -> None:
    asked = json.loads(os.environ["SHPRR_FETCH"])
    if out.exists() or not (raw := raw_file(asked["sources"][out.name])):
        return
    (DOWNLOADS / raw.name).unlink(missing_ok=True)  # left by a job that was killed
    fetched = fetch(raw, DOWNLOADS, asked["mirror"], by_hand=RAW)
    for outdated in copies(raw.name):
        outdated.unlink()
    fetched.replace(out)
