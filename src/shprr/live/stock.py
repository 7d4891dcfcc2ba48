"""Assignments that are charged to the budget in advance, for `assign` to hand out cheaply.

A commit takes many milliseconds. So users are appended to a log beside the file, with no wait for
the disk or for each other, and the nth new user has the nth assignment. It is appended to only
while the file is being read, and the next write, which shuts readers out, takes it in.
"""

import glob
import json
import os
import secrets
import struct
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from shprr.live.store import Store

# Of one size that divides a disk's block, so that a full disk never leaves half of one.
_BOOT = struct.Struct("<d24x")  # the log's header: when the machine started
_CLAIM = struct.Struct("<16s?7xd")  # a user's key, whether they were turned away, and when


@dataclass
class Stock:
    rows: list[int] = field(default_factory=list)
    round: int = 0
    expires: float = 0.0  # with its round
    log: str = "0"  # changes once the log is in the file, so that no claim is entered twice
    shortage: str = ""  # "waiting" or "finished", if the policy had nothing more to give
    shortage_at: str = ""  # the revision of which that is true

    @classmethod
    def from_json(cls, text: str) -> "Stock":
        return cls(**json.loads(text))

    def store(self, file: Store) -> None:
        file.execute("UPDATE experiment SET stock = ?", [json.dumps(vars(self))])

    def turn_log(self) -> None:
        self.log = secrets.token_hex(4)


class Log:
    """One process's view of a log, which `catch_up` extends by what others have added."""

    def __init__(self, experiment: Path, stock: Stock) -> None:
        self.path, self._room = Path(f"{experiment}-users-{stock.log}"), len(stock.rows)
        self.places: dict[bytes, int | None] = {}  # by user: their place in the stock
        self.times: list[float] = []  # by place
        self.is_whole = True  # a power cut may have lost the end of one from an earlier boot
        self._read = 0

    def catch_up(self) -> bool:
        """False if there is no log."""
        try:
            with self.path.open("rb", buffering=0) as log:
                log.seek(self._read)
                new = log.read()
        except FileNotFoundError:
            return False
        if not self._read:
            self.is_whole = new[: _BOOT.size] == _BOOT.pack(psutil.boot_time())
            self._read, new = _BOOT.size, new[_BOOT.size :]
        for claim in _CLAIM.iter_unpack(new[: len(new) - len(new) % _CLAIM.size]):
            self._note(*claim)
        return True

    def begin(self, like: Path) -> None:
        """Under the write lock. Its name must reach the disk: no log means an untouched stock."""
        self.path.touch()
        self.path.chmod(like.stat().st_mode & 0o777)
        self.path.write_bytes(_BOOT.pack(psutil.boot_time()))
        if os.name == "posix":
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
        self.places, self.times, self._read = {}, [], _BOOT.size

    def add(self, key: bytes, is_turned_away: bool, time: float) -> None:
        """The user gets no place if others have just taken the last."""
        with self.path.open("ab") as log:
            log.write(_CLAIM.pack(key, is_turned_away, time))
        self.catch_up()

    def _note(self, key: bytes, is_turned_away: bool, time: float) -> None:
        self._read += _CLAIM.size
        if key in self.places or not time:  # a power cut may leave zeros
            return
        if is_turned_away:
            self.places[key] = None
        elif len(self.times) < self._room:
            self.places[key] = len(self.times)
            self.times.append(time)


def logs_of(experiment: Path) -> list[Path]:
    """Also any that a kill left behind after it was entered."""
    start = f"{glob.escape(experiment.name)}-users-"
    folder = experiment.parent
    return [*folder.glob(f"{start}0"), *folder.glob(start + "[0-9a-f]" * 8)]
