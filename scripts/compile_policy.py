"""Compile a policy once, so that its shards all find it in the cache."""

from pathlib import Path
from typing import Any

from shprr.files import whole_file
from shprr.simulation import precompile
from shprr.study.shard import algorithm_of


def main(marker: Path, stamp: Path, *, algorithm: dict[str, Any], rounds: bool) -> None:
    chosen = algorithm_of(algorithm)
    precompile(chosen, rounds)
    with whole_file(marker) as partial:
        partial.write_text(f"{chosen.policy.fingerprint} {stamp.read_text()}")


def warm_up() -> None:
    from shprr.loading.compiling import start_numba

    start_numba()
