"""The experiment's tables, during one transaction."""

import json
import math
import secrets
import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from shprr.core.contract import FloatArray, IntArray
from shprr.live.fields import Field
from shprr.live.pinning import Sources
from shprr.live.totals import TOTAL, Totals
from shprr.live.transaction import damaged_unless

COUNTED_ROWS = 100_000  # past this, counting them would make opening slower with every pull
DISAGREES = "its tables disagree with its ledger"
OPEN = "served - told - written_off"  # of a row of the totals

_AMOUNTS = [name for name in TOTAL.names or () if name not in ("round", "arm")]
_ADD_TOTALS = (
    f"INSERT INTO totals (round, row, {', '.join(_AMOUNTS)}) VALUES (?, ?{', ?' * len(_AMOUNTS)}) "
    f"ON CONFLICT DO UPDATE SET {', '.join(f'{x} = {x} + excluded.{x}' for x in _AMOUNTS)}"
)


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute, self.execute_many = connection.execute, connection.executemany

    def one(self, selection: str, *values: object) -> Any:
        return next(self.execute(f"SELECT {selection}", values), [None])[0]

    def among(self, query: str, numbers: IntArray) -> sqlite3.Cursor:
        """`query` reads the numbers as json_each(?). A CROSS JOIN from that keeps their order."""
        return self.execute(query, [json.dumps(numbers.tolist())])

    def head(self) -> tuple[str, str, str]:
        """The settings, a token that changes with the fields, and the stock."""
        settings, revision, stock = next(
            self.execute("SELECT settings, revision, stock FROM experiment")
        )
        return settings, revision, stock

    def set_settings(self, settings: str, sources: Sources) -> None:
        self.execute("UPDATE experiment SET settings = ?", [settings])
        self.execute("DELETE FROM policy_files")
        self.execute_many("INSERT INTO policy_files VALUES (?, ?)", sources.items())

    def sources(self) -> Sources:
        return dict(self.execute("SELECT name, text FROM policy_files ORDER BY rowid"))

    def set_arms(self, names: list[str], rows: IntArray) -> None:
        """`rows` are those that the policy sees, in its order. The others are dropped."""
        positions = np.full(len(names), -1)
        positions[rows] = np.arange(len(rows))
        arms = zip(range(len(names)), names, positions.tolist(), strict=True)
        self.execute_many("INSERT OR REPLACE INTO arms VALUES (?, ?, ?)", arms)

    def arms(self) -> tuple[list[str], IntArray]:
        """What `set_arms` was given."""
        arms = self.execute("SELECT name, position FROM arms ORDER BY row").fetchall()
        positions = np.array([position for _, position in arms])
        return [name for name, _ in arms], np.argsort(positions)[(positions < 0).sum() :]

    def fields(self) -> list[Field]:
        query = "SELECT name, type, shape, CAST(ifnull(data, '') AS BLOB) FROM fields"
        fields = list(map(Field._make, self.execute(query)))
        damaged_unless(self._stored_checksum() in ("", _checksum(fields)), "its checksum is wrong")
        return fields

    def audit(self) -> None:
        """Hold the tables against the ledger. A file with no checksum yet is always counted."""
        damaged_unless(self.one("json_valid(settings) FROM experiment"), "its settings are lost")
        arms = self.one("count(*) FROM arms WHERE position >= 0")
        positions = self.one("sum(position) FROM arms WHERE name > '' AND position >= 0")
        is_whole = self.one("count(*) = max(row) + 1 FROM arms")
        damaged_unless(is_whole and positions == arms * (arms - 1) // 2, "some arms are lost")
        stock = self.one("json_array_length(stock, '$.rows') FROM experiment") or 0
        by_round = self.execute(
            "SELECT total(served), total(served - written_off - counted), "
            "total(told + written_off), round IN (SELECT round FROM rounds WHERE NOT by_counts) "
            "FROM totals WHERE row >= 0 GROUP BY round"
        )
        served, uncounted, ended, has_ids = np.array(by_round.fetchall()).reshape(-1, 4).T
        for name, column in ("pulls", served), ("open", uncounted):
            damaged_unless(column.sum() + stock == self._ledger(name), DISAGREES)
        pulls, closed = served[has_ids > 0].sum(), ended[has_ids > 0].sum()
        damaged_unless(self.assigned() == pulls, DISAGREES)
        if pulls <= COUNTED_ROWS or not self._stored_checksum():
            assigned = self.one("count(*) FROM assignments WHERE +number > 0 AND row >= 0")
            results = self.one("count(*) FROM results WHERE +number > 0")
            damaged_unless((assigned, results) == (pulls, closed), DISAGREES)

    def set_fields(self, fields: list[Field]) -> str:
        """Store the run, and return the new revision."""
        names = json.dumps([field.name for field in fields])
        self.execute(
            "DELETE FROM fields WHERE name NOT IN (SELECT value FROM json_each(?))", [names]
        )
        # An update of the same size rewrites only the pages that differ.
        self.execute_many(
            "INSERT INTO fields VALUES (?, ?, ?, ?) ON CONFLICT (name) "
            "DO UPDATE SET type = excluded.type, shape = excluded.shape, data = excluded.data",
            fields,
        )
        # Random, since a count could repeat after a backup is restored.
        revision = f"{secrets.token_hex(8)}:{_checksum(fields)}"
        self.execute("UPDATE experiment SET revision = ?", [revision])
        return revision

    def totals(self, round: int | None = None, amounts: Sequence[str] = _AMOUNTS) -> Totals:
        """Of one round or of all, in rising rounds. Fewer `amounts` are quicker to read."""
        where, values = ("", []) if round is None else ("WHERE round = ?", [round])
        query = f"SELECT round, row, {', '.join(amounts)} FROM totals {where} ORDER BY round, row"
        columns = [(name, TOTAL[name]) for name in ("round", "arm", *amounts)]
        return np.fromiter(self.execute(query, values), np.dtype((np.record, columns)))

    def add_totals(self, changes: Totals) -> None:
        self.execute_many(_ADD_TOTALS, changes.tolist())

    def add_assignments(self, rows: IntArray, round: int, time: float) -> int:
        """Number them from the next that is free, and return that."""
        first = self.assigned() + 1
        self.execute(
            "INSERT INTO assignments SELECT ? + key, value, ?, ? FROM json_each(?)",
            [first, round, time, json.dumps(rows.tolist())],
        )
        return first

    def add_results(self, numbers: IntArray, rewards: FloatArray, time: float) -> None:
        """A NaN, which is a write-off, becomes NULL."""
        pairs = zip(numbers.tolist(), rewards.tolist(), strict=True)
        self.execute_many(f"INSERT OR REPLACE INTO results VALUES (?, ?, {time!r})", pairs)

    def assigned(self) -> int:
        return int(self.one("max(number) FROM assignments") or 0)

    def places_of(self, numbers: IntArray) -> tuple[IntArray, IntArray]:
        """The round and the row of each of these assignments."""
        query = (
            "SELECT round << 32 | row FROM json_each(?) CROSS JOIN assignments ON number = value"
        )
        places = [place for (place,) in self.among(query, numbers)]
        damaged_unless(len(places) == len(numbers) and None not in places, DISAGREES)
        return np.divmod(np.array(places, np.int64), 2**32)

    def results_of(self, numbers: IntArray) -> tuple[IntArray, FloatArray]:
        """Which places in `numbers` have a result, and the results, with NaN for a write-off."""
        query = "SELECT key, reward FROM json_each(?) CROSS JOIN results ON number = value"
        found = np.array(self.among(query, numbers).fetchall(), np.float64).reshape(-1, 2)
        return found[:, 0].astype(np.int64), found[:, 1]

    def open_assignments(self, handed_out_by: float = math.inf) -> list[tuple[int, int]]:
        """Their numbers and rows. It reads only from the oldest round that has any."""
        first, count = next(
            self.execute(
                f"SELECT min(first), total({OPEN}) FROM totals JOIN rounds USING (round) "
                f"WHERE NOT by_counts AND {OPEN} != 0"
            )
        )
        found = self.execute(
            "SELECT number, row, assignments.time FROM assignments "
            "LEFT JOIN results USING (number) WHERE number >= ? AND results.number IS NULL "
            "ORDER BY number",
            [first],
        ).fetchall()
        damaged_unless(len(found) == count, DISAGREES)
        return [(number, row) for number, row, time in found if time <= handed_out_by]

    def _ledger(self, name: str) -> int:
        data = self.one(f"CAST(data AS BLOB) FROM fields WHERE name = 'tally.ledger.{name}'")
        damaged_unless(data, "its ledger is lost")
        return int.from_bytes(data, "little", signed=True)

    def _stored_checksum(self) -> str:
        return str(self.one("revision FROM experiment")).partition(":")[2]


def _checksum(fields: list[Field]) -> str:
    return str(sum(zlib.crc32(field.data) for field in fields))
