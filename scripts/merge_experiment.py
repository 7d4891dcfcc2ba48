"""Merge an experiment's shards, then summarise and test its runs."""

from pathlib import Path
from typing import Any

from shprr.statistics.analyse import analyse
from shprr.study.cells import Cell
from shprr.study.merge import merge


def main(out: Path, *shards: Path, cells: list[dict[str, Any]], **description: Any) -> None:
    unphased = {Cell.of(keys) for keys in cells if not keys["phases"]}
    merge(out.parent, shards, description, list(map(Cell.of, cells)), unphased)
    analyse(out.parent)


def warm_up() -> None:
    import pyarrow.parquet  # noqa: F401
