"""The tables that experiments leave on disk, and the one way to write and read them."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shprr.arms import ArmTable
from shprr.arms.stored import stored
from shprr.arms.suite import AnyArms, instances_of
from shprr.errors import InputError
from shprr.files import FLOAT_FORMAT, FORMULA, whole_file

# A table has each of these only where some cell departs from this value.
USUAL: dict[str, Any] = {
    "arm_order": "shuffled",
    "rounds": 0,
    "delay": 0,
    "drift": "none",
    "rates": "known",
    "tolerance": 0.0,
    "budget_share": math.nan,
    "budget_per_arm": math.nan,  # of a suite, where `regret_budget` varies
    "first_seed": 0,
}
SETTING = ["environment", "delta", "baseline_top", "regret_budget", "horizon", *USUAL]
CELL = [*SETTING, "algorithm"]
TEXT_COLUMNS = ["experiment", "environment", "algorithm", "reference", "id", "section"]
TEXT_COLUMNS += ["instance", "drift", "rival", "panel"]
OF_SUITES = ("instance", "instance_budget")  # columns that other runs lack
BATCH_ROWS = 1 << 17

SettingRow = dict[str, Any]
BySetting = Iterable[tuple[SettingRow, pd.DataFrame]]


def write_csv(frame: pd.DataFrame, target: Path | TextIO) -> None:
    """Write ten significant digits, and an apostrophe before text that looks like a formula."""
    if isinstance(target, Path):
        with whole_file(target) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            write_csv(frame, file)
        return
    guarded = _replace_in_text(frame, f"^({FORMULA})", r"'\1")
    guarded.to_csv(target, index=False, float_format=FLOAT_FORMAT, lineterminator="\n")


def read_csv(path: Path) -> pd.DataFrame:
    """Read what `write_csv` wrote. Names such as 007 and NA stay text."""
    text = dict.fromkeys(TEXT_COLUMNS, "str")
    frame = pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])
    return _replace_in_text(frame, f"^'({FORMULA})", r"\1")


def _replace_in_text(frame: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    text = frame.select_dtypes(exclude=["number", "bool"]).astype(object)
    return frame.assign(
        **text.replace(re.compile(pattern), replacement, regex=True).infer_objects()
    )


def with_usual(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with every column of a setting, also those that its file leaves out."""
    return frame.assign(**{name: usual for name, usual in USUAL.items() if name not in frame})


def without_usual(frame: pd.DataFrame) -> pd.DataFrame:
    """The table as its CSV has it: what is usual comes last, and only if some cell departs."""
    last = [name for name in USUAL if name in frame and departs(name, frame[name]).any()]
    if "rounds" in last and "rounds_used" in frame:
        last.insert(last.index("rounds") + 1, "rounds_used")
    if "instances" in frame and (frame["instances"] > 1).any():
        last.append("instances")
        frame = frame.assign(instances=frame["instances"].fillna(1).astype(int))
    optional = (*USUAL, "rounds_used", "instances")
    return frame[[name for name in frame if name not in optional] + last]


def departs(name: str, values: Any) -> Any:
    """Whether a value, or each of a column, is other than the usual one."""
    return pd.notna(values) & (values != USUAL[name])


def is_guess(cells: pd.DataFrame) -> pd.Series:
    """Which cells made no pull, so that their SP and NSR are those of a blind guess."""
    return cells["pulls"] == 0


def split(frame: pd.DataFrame, keys: Sequence[str]) -> Iterator[tuple[SettingRow, pd.DataFrame]]:
    """The rows for each combination of `keys`, in the order of first appearance."""
    present = [name for name in keys if name in frame or name not in USUAL]
    for values, rows in frame.groupby(present, sort=False, dropna=False):
        found = USUAL | dict(zip(present, values, strict=True))
        yield {name: found[name] for name in keys}, rows


def rows_of(frame: pd.DataFrame, wanted: Mapping[str, Any]) -> pd.DataFrame:
    """The rows with these values. Numbers match to the digits that a CSV keeps."""
    return frame[matching(frame, len(frame), wanted)]


def matching(
    columns: Mapping[str, Any], length: int, wanted: Mapping[str, Any]
) -> NDArray[np.bool_]:
    """Which rows have these values."""
    keep = np.ones(length, bool)
    for name, value in wanted.items():
        if isinstance(value, str):
            keep &= np.asarray(columns[name]) == value
        else:
            keep &= np.isclose(np.asarray(columns[name], float), value, 1e-9, 0, equal_nan=True)
    return keep


def runs_writer(path: Path, schema: Any) -> Any:
    """A Parquet writer for runs or phases, at about half the usual size."""
    import pyarrow.parquet as pq

    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        use_dictionary=[name for name in schema.names if name not in ("seed", "mean", "regret")],
        column_encoding={"seed": "DELTA_BINARY_PACKED"},
        write_statistics=False,
    )


def read_by_setting(path: Path, columns: Sequence[str]) -> BySetting:
    """Read runs or phases one setting at a time, since 100,000 seeds of all do not fit in memory.

    A setting's rows must be adjacent. Each frame holds `algorithm`, `seed` and `columns`, and
    a suite's also `instance`.
    """
    import pyarrow.parquet as pq

    if not pq.read_metadata(path).num_rows:
        return
    # Buffering ahead would keep all that has been read.
    file = pq.ParquetFile(path, pre_buffer=False)
    present = file.schema_arrow.names
    keys = [name for name in SETTING if name in present]
    wanted = ["algorithm", "seed", "instance", *columns]
    kept = [name for name in dict.fromkeys(wanted) if name in present or name not in OF_SUITES]
    pieces = (
        piece
        for batch in file.iter_batches(BATCH_ROWS, columns=keys + kept, use_threads=False)
        for piece in split(batch.to_pandas(use_threads=False, strings_to_categorical=True), SETTING)
    )
    seen = set()
    # Compared as text because a baseline_top of NaN is not equal to itself.
    for key, adjacent in groupby(pieces, lambda piece: str(piece[0])):
        if key in seen:
            raise ValueError(f"{path} has the rows of the setting {key} in more than one place.")
        seen.add(key)
        settings, frames = zip(*((setting, rows[kept]) for setting, rows in adjacent), strict=True)
        runs = pd.concat(frames, ignore_index=True)
        if "instance" in runs and runs["instance"].isna().all():
            runs = runs.drop(columns="instance")
        yield settings[0], runs


@dataclass(frozen=True)
class ExperimentTables:
    """One experiment's folder. Each table is read when it is first asked for."""

    folder: Path

    @cached_property
    def description(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "experiment.json").read_bytes()))

    @property
    def name(self) -> str:
        return str(self.description["name"])

    @property
    def title(self) -> str:
        return str(self.description["title"])

    @property
    def algorithms(self) -> list[str]:
        return list(self.description["algorithms"])

    @property
    def labels(self) -> dict[str, str]:
        """The names that users gave to policies and algorithms."""
        return dict(self.description.get("labels", {}))

    @property
    def environments(self) -> dict[str, dict[str, Any]]:
        """Each environment's entry in the configuration."""
        return dict(self.description["environments"])

    @cached_property
    def summary(self) -> pd.DataFrame:
        return with_usual(self.table("summary.csv"))

    @cached_property
    def tests(self) -> pd.DataFrame:
        return with_usual(self.table("paired_t_tests.csv"))

    def table(self, name: str) -> pd.DataFrame:
        """One of the CSV files in the folder."""
        return read_csv(self.folder / name)

    def arms(self, environment: str) -> ArmTable:
        """The environment's arms, before any shift by delta."""
        if not isinstance(arms := self._stored(environment), ArmTable):
            raise InputError(
                f"{environment} is a suite, and the figure {self.description['figure']!r} needs "
                "one table of arms. Use `overview`."
            )
        return arms

    def instances(self, environment: str, seeds: range = range(1)) -> list[ArmTable]:
        """The arms of each instance; for a generated suite, those that `seeds` draw."""
        return [each.arms for each in instances_of(self._stored(environment), seeds)]

    def _stored(self, environment: str) -> AnyArms:
        return stored(Path(self.environments[environment]["table"]))

    def runs(self, *columns: str) -> BySetting:
        """These columns of the runs, a setting at a time."""
        return read_by_setting(self.folder / "runs.parquet", columns)

    def phases(self, *columns: str) -> BySetting:
        """`phase` and these columns of the runs' phases, a setting at a time."""
        return read_by_setting(self.folder / "phases.parquet", ["phase", *columns])
