"""An experiment's file mirrored in memory, and read again only after someone else has written."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from shprr.core.contract import IntArray
from shprr.errors import InputError
from shprr.live import pinning
from shprr.live.books import Books
from shprr.live.opening import is_writable, opened
from shprr.live.runner import LOOKING, TELLING, Runner, can_resume
from shprr.live.settings import Settings
from shprr.live.settling import settle
from shprr.live.stock import Log, Stock, logs_of
from shprr.live.store import Store
from shprr.loading.algorithm import Algorithm
from shprr.loading.policy import Policy


class OvertakenError(Exception):
    """Another process has changed the stock first."""


class Replica:
    def __init__(self, path: Path, compiled: bool) -> None:
        self.path, self._compiled = path.resolve(), compiled
        self.lock = threading.RLock()
        self._stored_settings = ""
        self._runner: Runner | None = None
        self._revision: str | None = None  # of the file, when the runner last equalled it
        with opened(self.path, write=False) as file:
            file.audit()
            self.refresh(file)

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """The file alone, which needs no policy."""
        with self.lock, opened(self.path, write=False) as file:
            self.refresh(file)
            yield file

    def enter_log(self) -> None:
        """Before a look at the assignments, some of which may be in the log alone."""
        with self.reading() as file:
            log = Log(self.path, Stock.from_json(file.head()[2]))
        if log.path.exists() and is_writable(self.path):
            with self.writing():
                pass

    @contextmanager
    def looking(self) -> Iterator[Books]:
        self.enter_log()
        with self._books(LOOKING, write=False) as books:
            yield books

    @contextmanager
    def writing(
        self, needs: tuple[str, ...] = TELLING, expected_stock: str | None = None
    ) -> Iterator[Books]:
        """The log is entered first, and all is stored at the end."""
        with self._books(needs, write=True) as books:
            if expected_stock not in (None, books.file.head()[2]):
                raise OvertakenError
            before, log = replace(books.stock), Log(self.path, books.stock)
            if has_log := log.catch_up():
                for stale in set(logs_of(self.path)) - {log.path}:
                    stale.unlink(missing_ok=True)
                _enter(books, log)
            yield books
            if books.stock != before:
                books.stock.store(books.file)
            if books.has_run:
                self._revision = books.file.set_fields(books.runner.save())
                if books.settings.algorithm.places and books.settings.algorithm.reads is None:
                    self.pin(books.file, books.settings, books.runner.algorithm)
        if has_log:
            log.path.unlink(missing_ok=True)

    def adopt(self, policy: Policy) -> None:
        if not self.settings.algorithm.places:
            raise InputError(f"{self.path} runs a built-in algorithm, which has no file to adopt.")
        algorithm = pinning.with_parameters(policy, self.settings.algorithm)
        self.runner_of(algorithm, self.settings, self.rows).warm_up()  # while nothing is locked
        with self.lock, opened(self.path, write=True) as file:
            self.refresh(file)
            runner = self.runner_of(algorithm, self.settings, self.rows)
            if not can_resume(algorithm):
                runner.load(file.fields())
            self.pin(file, self.settings, algorithm)

    def pin(self, file: Store, settings: Settings, algorithm: Algorithm) -> None:
        pinned, sources = pinning.pin(algorithm, self.path)
        file.set_settings(replace(settings, algorithm=pinned).to_json(), sources)

    def refresh(self, file: Store) -> tuple[str, str]:
        """Returns the file's revision and stock."""
        settings, revision, stock = file.head()
        if settings != self._stored_settings:
            self.settings = Settings.from_json(settings)
            self.names, self.rows = file.arms()
            self.dropped = set(np.delete(np.arange(len(self.names)), self.rows).tolist())
            self._stored_settings, self._runner = settings, None
        return revision, stock

    def runner_of(self, algorithm: Algorithm, settings: Settings, rows: IntArray) -> Runner:
        return Runner(algorithm, rows, settings.limits, settings.seed, self._compiled)

    @contextmanager
    def _books(self, needs: tuple[str, ...], *, write: bool) -> Iterator[Books]:
        """The file, and a runner in the state that it holds."""
        with self.lock:
            try:
                while True:
                    runner = self._runner or self._start()
                    if runner.warm_up(needs):
                        self._revision = None
                    with opened(self.path, write=write) as file:
                        revision, stock = self.refresh(file)
                        if runner is not self._runner:
                            continue
                        books = Books(
                            file, runner, self.settings, self.names, Stock.from_json(stock)
                        )
                        if revision != self._revision:
                            _load(books)
                            self._revision = revision
                        yield books
                    return
            except BaseException as error:
                self._revision = None  # the file rolled back, and the runner did not
                if not isinstance(error, Exception):  # after Ctrl-C a thread may still write to it
                    self._runner = None
                raise

    def _start(self) -> Runner:
        with self.reading() as file:
            sources = file.sources()
        algorithm = pinning.find(self.settings.algorithm, sources, self.path)
        runner = self.runner_of(algorithm, self.settings, self.rows)
        pinning.refuse_other_data(algorithm.policy, self.settings.algorithm, self.path)
        self._runner, self._revision = runner, None
        return runner


def _load(books: Books) -> None:
    """A policy that resumes needs no migration when its arrays change."""
    stored = books.file.fields()
    if can_resume(books.runner.algorithm) and not books.runner.fits(stored):
        books.resume()
    else:
        books.runner.load(stored)


def _enter(books: Books, log: Log) -> None:
    """Make assignments of the stock that users have taken."""
    stock = books.stock
    taken, rest = np.split(np.array(stock.rows, np.int64), [len(log.times)])
    first = books.hand_out(taken, stock.round, books.now)
    times = zip(log.times, range(first, first + len(taken)), strict=False)
    books.file.execute_many("UPDATE assignments SET time = ? WHERE number = ?", times)
    users = ((key, None if at is None else first + at) for key, at in log.places.items())
    books.file.execute_many("INSERT OR IGNORE INTO users VALUES (?, ?)", users)
    stock.rows = rest.tolist()
    stock.turn_log()
    if not log.is_whole:  # any of the rest may have been served
        first = books.hand_out(rest, stock.round, books.now)
        settle(books, np.arange(len(rest)) + first, np.full(len(rest), np.nan))
        stock.rows = []
