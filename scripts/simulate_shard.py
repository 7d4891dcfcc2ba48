"""Simulate one shard."""

from pathlib import Path

from shprr.loading import binding
from shprr.loading.fingerprint import imported_files
from shprr.study.shard import run_shard

main = run_shard


def warm_up() -> None:
    import pyarrow.parquet  # noqa: F401

    from shprr.loading.compiling import start_numba

    start_numba()
    imported_files(Path(binding.__file__))  # each policy's fingerprint parses these
