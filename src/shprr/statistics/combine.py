"""The tables of several experiments to the tables of a target."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from shprr.files import whole_file
from shprr.tables import (
    BATCH_ROWS,
    CELL,
    USUAL,
    ExperimentTables,
    runs_writer,
    split,
    without_usual,
    write_csv,
)


def combine(folders: list[Path], out: Path) -> None:
    """Write runs.parquet, summary.csv and paired_t_tests.csv in the folder `out`."""
    experiments = [ExperimentTables(folder) for folder in folders]
    _write_runs([each.folder for each in experiments if each.algorithms], out / "runs.parquet")
    write_csv(without_usual(stack([each.summary for each in experiments])), out / "summary.csv")
    tests = stack([each.tests for each in experiments])
    write_csv(without_usual(tests), out / "paired_t_tests.csv")


def stack(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """One table under another. Empty ones are left out: they would turn numbers into objects."""
    return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)


def _write_runs(folders: list[Path], path: Path) -> None:
    """Copy the runs in batches, leaving out those that an earlier experiment had."""
    files = [pq.ParquetFile(folder / "runs.parquet", pre_buffer=False) for folder in folders]
    schema = pa.unify_schemas([file.schema_arrow for file in files] or [pa.schema([])])
    # A cell's seeds start alike in every experiment, so its last says which are written.
    last_seed: dict[tuple[str, ...], int] = {}
    with whole_file(path) as partial, runs_writer(partial, schema) as writer:
        for file in files:
            earlier = dict(last_seed)  # a suite's runs of one seed may span two batches
            for batch in file.iter_batches(BATCH_ROWS):
                is_new = np.zeros(len(batch), bool)
                keys = [name for name in CELL if name in batch.schema.names]
                frame = batch.select([*keys, "seed"]).to_pandas(strings_to_categorical=True)
                for cell, runs in split(frame, CELL):
                    key, seeds = tuple(map(str, cell.values())), runs["seed"].to_numpy()
                    is_new[runs.index] = seeds > earlier.get(key, -1)
                    last_seed[key] = max(last_seed.get(key, -1), seeds.max())
                if is_new.any():
                    writer.write_batch(_widened(batch.filter(is_new), schema))


def _widened(batch: Any, schema: Any) -> Any:
    """With the columns that only other experiments have."""
    columns = [
        batch[x.name]
        if x.name in batch.schema.names
        else pa.repeat(pa.scalar(USUAL.get(x.name), x.type), len(batch))
        for x in schema
    ]
    return pa.record_batch(columns, schema=schema)
