"""Turn an environment's source into its arm table."""

from pathlib import Path
from typing import Any

from shprr.arms.stored import store
from shprr.sources.environments import arm_table


def main(out: Path, raw: Path | None = None, **source: Any) -> None:
    store(arm_table(source, raw), out)


def warm_up() -> None:
    import pandas  # noqa: F401
    import pyarrow.parquet  # noqa: F401

    import shprr.sheets.reading  # noqa: F401
