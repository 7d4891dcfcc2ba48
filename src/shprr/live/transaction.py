"""One SQLite transaction, which Ctrl-C can stop and whose failures are put in plain words."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from shprr.errors import InputError

LOCK_SECONDS = 60


@contextmanager
def transaction(path: Path, mode: str, write: bool) -> Iterator[sqlite3.Connection]:
    # A connection for each call leaves nothing to close, and nothing to share across a fork.
    address = f"{path.absolute().as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(address, 0, isolation_level=None, uri=True)) as connection:
            connection.set_progress_handler(lambda: None, 100_000)  # lets Python see a signal
            # EXTRA also syncs the journal's removal, so that a power cut cannot undo a commit.
            _in_turn(connection, "PRAGMA synchronous = EXTRA")
            if write:  # SQLite's own short wait keeps new readers out, so the writer gets its turn
                connection.execute("PRAGMA busy_timeout = 50")
            _in_turn(connection, "BEGIN EXCLUSIVE" if write else "BEGIN")
            _in_turn(connection, "PRAGMA schema_version")  # a reader's lock comes with a read
            yield connection
            _in_turn(connection, "COMMIT")
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
        if code == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        cure = {
            sqlite3.SQLITE_BUSY: f"Another program held it for {LOCK_SECONDS} s: try again.",
            sqlite3.SQLITE_NOTADB: "It is not a shprr experiment: check the path.",
            sqlite3.SQLITE_CORRUPT: "It is damaged: restore it from a backup.",
        }.get(code, "Check that its folder exists, is writable and has room.")
        raise InputError(f"Cannot use {path} ({error}); nothing was changed. {cure}") from error


def damaged_unless(is_sound: object, fault: str) -> None:
    """Refuse the file of the transaction that this is called in."""
    if not is_sound:
        raise sqlite3.DatabaseError(fault)


def _in_turn(connection: sqlite3.Connection, statement: str) -> None:
    """Wait for a lock here, since SQLite's own wait is deaf to Ctrl-C."""
    began = time.monotonic()
    while True:
        try:
            connection.execute(statement)
            return
        except sqlite3.OperationalError as error:
            waited = time.monotonic() - began
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or waited > LOCK_SECONDS:
                raise
        time.sleep(0.001 if waited < 0.1 else 0.005)
