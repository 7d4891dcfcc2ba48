"""An experiment's shards to its runs.parquet, phases.parquet and experiment.json."""

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from shprr.arms import ArmTable
from shprr.arms.stored import stored
from shprr.arms.suite import AnyArms, runs_a_seed, seeds_for
from shprr.errors import InputError
from shprr.files import whole_file
from shprr.problem import problems_of
from shprr.simulation.cell_runs import blind_instances, in_order, run_columns, setting_columns
from shprr.study.cells import Cell
from shprr.study.shard_file import read_cells, read_runs
from shprr.tables import CELL, OF_SUITES, USUAL, runs_writer

Places = list[tuple[Path, int]]


def merge(
    folder: Path,
    shards: Sequence[Path],
    description: Mapping[str, Any],
    cells: Sequence[Cell],
    unphased: Collection[Cell] = (),
) -> None:
    """Write the runs of `cells` in their order, a cell at a time so that memory stays small."""
    places = _find(cells, shards)
    entries = description["environments"]
    arms = {name: stored(Path(entry["table"]), named=False) for name, entry in entries.items()}
    unused = _unused_columns(cells, arms)
    has_suite = not all(isinstance(each, ArmTable) for each in arms.values())
    if has_suite and description["needs_phases"]:
        raise InputError("This figure shows phases, which a suite does not record. Use `overview`.")
    blind = []
    with ExitStack() as stack:
        writers: dict[str, Any] = {}

        def append(name: str, table: Any) -> None:
            if name not in writers:
                partial = stack.enter_context(whole_file(folder / f"{name}.parquet"))
                writers[name] = stack.enter_context(runs_writer(partial, table.schema))
            writers[name].write_table(table)

        for cell in cells:
            own, seeds = arms[cell.environment], entries[cell.environment].get("seeds")
            usual = seeds_for(own, description["seeds"])
            count = int(seeds) * description["seeds_factor"] if seeds else usual
            runs = _gather(cell, places[cell], cell.setting.seeds(range(count)), runs_a_seed(own))
            fields = runs.dtype.names or ()
            columns = cell._asdict() | setting_columns(cell.setting, own, runs)
            constants = {name: columns[name] for name in CELL if name not in unused}
            table = _table(constants, run_columns(own, runs))
            if has_suite and isinstance(own, ArmTable):
                for name, kind in zip(OF_SUITES, (pa.string(), pa.float64()), strict=True):
                    table = table.append_column(name, pa.nulls(len(table), kind))
            append("runs", table)
            blind.append(_blind_note(cell, own, runs))
            if description["needs_phases"] and cell not in unphased and "phase_mean" in fields:
                append("phases", _table(constants, _phase_columns(runs)))
        for name in {"runs", "phases"} - writers.keys():
            append(name, pa.table({}))
    notes = [f"{name}: {note}" for name, table in arms.items() for note in table.notes]
    notes += dict.fromkeys(filter(None, blind))
    with whole_file(folder / "experiment.json") as partial:
        partial.write_text(json.dumps({**description, "notes": notes}, indent=1))


def _find(cells: Sequence[Cell], shards: Sequence[Path]) -> dict[Cell, Places]:
    """Where each cell's runs are. A shard may also hold other experiments' cells."""
    places: dict[Cell, Places] = {cell: [] for cell in cells}
    for path in shards:
        wanted = [(cell, at) for at, cell in enumerate(read_cells(path)) if cell in places]
        if not wanted:
            raise InputError(f"{path} holds no cell of this experiment. Delete it and run again.")
        for cell, position in wanted:
            places[cell].append((path, position))
    return places


def _gather(cell: Cell, places: Places, seeds: range, instances: int) -> NDArray[np.void]:
    """The cell's runs in order, if each of the `seeds` has exactly one on each instance."""
    pieces = [read_runs(path, position) for path, position in places]
    listed = np.concatenate([np.zeros(0, np.int64), *(piece["seed"] for piece in pieces)])
    found, times = np.unique(listed, return_counts=True)
    wanted = np.arange(seeds.start, seeds.stop)
    faults = {
        "missing": np.setdiff1d(wanted, found[times >= instances], assume_unique=True),
        "duplicate": found[times > instances],
        "foreign": np.setdiff1d(found, wanted, assume_unique=True),
    }
    named = [f"{len(bad)} {kind} (first: {bad[0]})" for kind, bad in faults.items() if len(bad)]
    if named:
        raise InputError(
            f"Seeds of the cell {cell.keys()}: {', '.join(named)}. Delete the shards of "
            f"{cell.algorithm} in {cell.environment} under results/shards/ and run again."
        )
    return in_order(np.concatenate(pieces))


def _unused_columns(cells: Sequence[Cell], arms: Mapping[str, AnyArms]) -> set[str]:
    """Those of a setting that no cell sets. Runs always have the arm order and the rounds."""
    used = {key for cell in cells for key in cell.setting.keys()}  # noqa: SIM118
    if all(
        isinstance(arms[x.environment], ArmTable) or x.setting.budget_per_arm is None for x in cells
    ):
        used.discard("budget_per_arm")
    return USUAL.keys() - used - {"arm_order", "rounds"}


def _blind_note(cell: Cell, arms: AnyArms, runs: NDArray[np.void]) -> str:
    """Halving can be too poor for a pull where others are not, since it splits both budgets."""
    if not (some := blind_instances(runs)) and (runs["pulls"].any() or runs["arms"].max() == 1):
        return ""
    if isinstance(arms, ArmTable):
        [problem] = problems_of([cell.setting], arms)
        whose = f" and {problem.horizon:,} pulls for {cell.algorithm}" if problem.affordable else ""
        where = f"{cell.environment} with a regret budget of {problem.regret_budget:g}{whose}"
    else:
        where = f"{some or 'any instance'} of {cell.environment} for {cell.algorithm}"
    return f"No pull is affordable in {where}: each of those runs is a blind guess."


def _phase_columns(runs: NDArray[np.void]) -> dict[str, NDArray[Any]]:
    seeds, phases = runs["phase_mean"].shape
    return {
        "seed": np.repeat(runs["seed"], phases),
        "phase": np.tile(np.arange(1, phases + 1), seeds),
        **{name: runs[f"phase_{name}"].ravel() for name in ("mean", "pulls", "regret")},
    }


def _table(constants: Mapping[str, Any], fields: Mapping[str, NDArray[Any]]) -> Any:
    rows = len(fields["seed"])
    return pa.table({**{key: pa.repeat(value, rows) for key, value in constants.items()}, **fields})
