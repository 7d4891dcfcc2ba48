"""An arm for each user of a web service, taken from the stock."""

import hashlib
import os
import threading
import time
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import numpy as np

from shprr.core.contract import IntArray
from shprr.errors import InputError
from shprr.live import rounds
from shprr.live.books import Books
from shprr.live.opening import opened
from shprr.live.replica import OvertakenError, Replica
from shprr.live.runner import ASKING, TELLING
from shprr.live.stock import Log, Stock
from shprr.live.store import Store

User = str | int

MAX_STOCK = 2000
STOCKS = 16  # the horizon is drawn in at least this many, so that later ones know more
LOG_SECONDS = 5.0  # the longest that a user is in the log alone

_APPENDS_ARE_ATOMIC = os.name == "posix"


class Desk:
    """Answers from the file and the log. Only a new stock takes a commit."""

    def __init__(self, replica: Replica) -> None:
        self._replica, self._stored_stock = replica, ""
        self._stock, self._log = Stock(), Log(replica.path, Stock())
        self._watched: Log | None = None

    def assign(self, user: User) -> str | None:
        replica, write = self._replica, not _APPENDS_ARE_ATOMIC
        key = key_of(user, replica.settings.tag)
        with replica.lock:
            while True:
                try:
                    with opened(replica.path, write=write) as file:
                        answer = self._answer(file, key, write)
                except OSError as error:
                    raise InputError(f"Cannot use {self._log.path} ({error}).") from error
                if answer == "no log":
                    write = True
                elif answer == "no stock":
                    self._restock()
                else:
                    is_served = answer is not None and answer not in replica.dropped
                    return replica.names[answer or 0] if is_served else None

    def _answer(
        self, file: Store, key: bytes, write: bool
    ) -> int | Literal["no log", "no stock"] | None:
        """The user's row, None if they have none, or what is lacking."""
        revision, stored_stock = self._replica.refresh(file)
        query = "SELECT row FROM users LEFT JOIN assignments USING (number) WHERE key = ?"
        if known := file.execute(query, [key]).fetchone():
            row: int | None = known[0]
            return row
        if stored_stock != self._stored_stock:
            self._stock, self._stored_stock = Stock.from_json(stored_stock), stored_stock
            self._log = Log(self._replica.path, self._stock)
        stock, log, now = self._stock, self._log, time.time()
        has_log, is_short = log.catch_up(), stock.shortage_at == revision
        has_stock = len(log.times) < len(stock.rows) and now < stock.expires
        if log.is_whole and key not in log.places and (has_stock or is_short):
            if is_short and stock.shortage == "finished":
                return None
            if not has_log:
                if not write:
                    return "no log"
                log.begin(like=self._replica.path)
            if self._watched is not log:
                self._watched, arguments = log, (log, stored_stock)
                threading.Thread(target=self._enter_soon, args=arguments, daemon=False).start()
            log.add(key, is_short, now)
        if not log.is_whole or key not in log.places:
            return "no stock"
        place = log.places[key]
        return None if place is None else stock.rows[place]

    def _restock(self) -> None:
        """Workers run out together, and only the first need do anything."""
        with suppress(OvertakenError), self._replica.writing(ASKING, self._stored_stock) as books:
            stock, horizon = books.stock, books.settings.horizon
            books.return_stock()
            round = rounds.serving(books.file, books.settings, "single", books.now)
            stock.rows = books.draw(min(max(horizon // STOCKS, 1), MAX_STOCK), round).tolist()
            stock.round, stock.expires = round.number, (round.time or 0) + rounds.ROUND_SECONDS
            stock.shortage = "" if stock.rows else books.state()
            stock.shortage_at = "" if stock.rows else books.file.head()[1]

    def _enter_soon(self, log: Log, stored_stock: str) -> None:
        """Leave one file behind, when traffic stops or the program ends."""
        deadline = time.monotonic() + LOG_SECONDS
        while log.path.exists() and threading.main_thread().is_alive():
            if time.monotonic() > deadline:
                break
            time.sleep(0.05)
        if log.path.exists():
            # If this fails, the log stays for the next call, which reports the cause.
            with suppress(InputError, OvertakenError), self._replica.writing(TELLING, stored_stock):
                pass


def key_of(user: User, tag: str) -> bytes:
    """A hash, so that the file holds no addresses or account numbers. 7 and "7" are one user."""
    if (
        isinstance(user, bool)
        or not isinstance(user, str | int | np.integer)
        or not str(user).strip()
    ):
        raise InputError(f"A user's id must be text or a whole number, not {user!r:.80}.")
    text = unicodedata.normalize("NFC", str(user)).strip().encode(errors="surrogatepass")
    return hashlib.blake2b(text, digest_size=16, key=tag.encode()).digest()


def numbers_of_users(books: Books, users: Iterable[User]) -> IntArray:
    """The number of each one's assignment, or 0."""
    keys = (key_of(user, books.settings.tag) for user in users)
    query = "number FROM users WHERE key = ?"
    return np.array([books.file.one(query, key) or 0 for key in keys], np.int64)
