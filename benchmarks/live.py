"""Every feature of a live experiment, through Python, in CPU time and at several sizes."""

import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from benchmarks.timing import Row
from shprr.live import Experiment
from shprr.live.formats import format_1
from shprr.live.opening import APPLICATION


class Size(NamedTuple):
    arms: int
    rounds: int
    visitors: int  # in a round
    changes: int = 0


SIZES = {
    "usual": Size(8, 14, 5000),
    "tiny": Size(3, 2, 20),
    "10x visitors": Size(8, 14, 50_000),
    "10x rounds": Size(8, 140, 5000, changes=100),
    "2,000 arms": Size(2000, 200, 5000),
    "20,000 arms": Size(20_000, 2, 5000),
}
VARIANTS = {
    "incumbent served": {"incumbent": "arm 0"},
    "revenue": {"reward_range": (0, 2)},
}

Work = Callable[[], object]
Feature = Callable[[Experiment, int], Work]  # prepares its work, for a round of so many visitors


def rows(quick: bool) -> Iterator[Row]:
    """Each row is for the usual size, and its note has the others."""
    sizes = dict(list(SIZES.items())[: 2 if quick else None])
    cases = [
        ("banker", {}, FLOORS | FEATURES | CHANGES),
        ("shprr", {"algorithm": "shprr"}, FEATURES),
    ]
    cases += [(name, settings, LOOKS) for name, settings in VARIANTS.items()]
    for case, settings, features in cases:
        with TemporaryDirectory() as folder:
            files = {name: played(Path(folder, name), sizes[name], **settings) for name in sizes}
            for work, feature in features.items():
                took = {name: _ms(feature, files[name], sizes[name].visitors) for name in sizes}
                usual = took.pop("usual")
                note = "; ".join(f"{name} {ms:.3g}" for name, ms in took.items())
                yield Row(f"{case}: {work}", usual, "ms", note=note)


def played(path: Path, size: Size, **settings: Any) -> Path:
    names, horizon = [f"arm {row}" for row in range(size.arms)], 50 * size.rounds * size.visitors
    limits = {"baseline": 0.1, "regret_budget": horizon, "horizon": horizon}
    live = Experiment.create(path, names, **limits, **settings)
    highest = settings.get("reward_range", (0, 1))[1]
    for round in range(size.rounds):
        live.tell(_rewards((each.id for each in live.ask(size.visitors)), highest, round))
        if round < size.changes:
            live.change(tolerance=1e-6 * (round + 1))
    return path


def _ms(feature: Feature, path: Path, visitors: int) -> float:
    """The best of a few runs, each on a copy that is open and has its policy loaded."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.3:
        with TemporaryDirectory() as folder:
            live = Experiment.open(shutil.copy(path, folder))
            live.recommend()
            work, began = feature(live, visitors), process_time()
            work()
            times.append(process_time() - began)
    return min(times) * 1e3


def _rewards(ids: Iterable[Any], highest: float = 1, seed: int = 0) -> dict[Any, float]:
    """In another order than they were handed out. A tenth convert."""
    generator, ids = np.random.default_rng(seed), list(ids)
    amounts = generator.random(len(ids)).round(4) * highest if highest > 1 else 1.0
    paid = ((generator.random(len(ids)) < 0.1) * amounts).tolist()
    return {ids[at]: paid[at] for at in generator.permutation(len(ids))}


def _asked(live: Experiment, n: int) -> dict[str, float]:
    return _rewards(each.id for each in live.ask(n))


def _correcting(live: Experiment, n: int) -> Work:
    live.tell(told := _asked(live, n))
    return partial(live.tell, {id_: 1 - reward for id_, reward in told.items()}, correct=True)


def _telling_totals(live: Experiment, n: int) -> Work:
    plan = live.allocate(n)
    return partial(live.tell_totals, plan.round, {x: (k, k // 10) for x, k in plan.counts.items()})


def _assigning(live: Experiment, n: int) -> Work:
    return lambda: ([live.assign(user) for user in range(n // 10)], live.begin_round())


def _telling_users(live: Experiment, n: int) -> Work:
    _assigning(live, n)()
    return partial(live.tell_users, _rewards(range(n // 10)))


def _after(first: Callable[..., object] | None, work: Callable[[Experiment], object]) -> Feature:
    def prepare(live: Experiment, n: int) -> Work:
        if first:
            first(live, n)
        return partial(work, live)

    return prepare


_alone = partial(_after, None)


def _creating(live: Experiment, n: int) -> Work:
    settings = {"baseline": 0.1, "regret_budget": 10**7, "horizon": 10**7}
    name = live.status().algorithm
    return partial(Experiment.create, f"{live.path}.new", live.arms, algorithm=name, **settings)


def _close(live: Experiment) -> int:
    return live.close(timedelta(0))


def _migrating(live: Experiment, n: int) -> Work:
    """Takes format 2's additions out of the file."""
    with closing(sqlite3.connect(old := live.path.with_name("old.db"))) as file, file:
        file.execute("ATTACH ? AS new", [str(live.path)])
        format_1.upgrade(file)
        for table in (each.split()[0] for each in format_1.TABLES):
            columns = ", ".join(x[1] for x in file.execute(f"PRAGMA main.table_info({table})"))
            file.execute(f"DELETE FROM main.{table}")
            file.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
        file.execute("PRAGMA main.user_version = 1")
        file.execute(f"PRAGMA main.application_id = {APPLICATION}")
    return partial(Experiment.open, old)


def _inserting(live: Experiment, n: int) -> Work:
    def insert() -> None:
        with closing(sqlite3.connect(live.path)) as file, file:
            file.executemany("INSERT INTO results VALUES (?, 0, 0)", ((-x,) for x in range(n)))

    return insert


def _read_totals(live: Experiment) -> None:
    with closing(sqlite3.connect(live.path)) as file:
        file.execute("SELECT * FROM totals").fetchall()


FLOORS: dict[str, Feature] = {
    "a bare insert of a round's rows": _inserting,
    "a bare select of the totals": _alone(_read_totals),
}
LOOKS: dict[str, Feature] = {
    "status": _alone(Experiment.status),
    "arm_results": _alone(Experiment.arm_results),
    "report": _alone(lambda live: live.report(live.path.with_suffix(".html"))),
    "migrate from format 1": _migrating,
}
FEATURES: dict[str, Feature] = {
    "create": _creating,
    "open": _alone(lambda live: Experiment.open(live.path)),
    "ask a round": lambda live, n: partial(live.ask, n),
    "tell it": lambda live, n: partial(live.tell, _asked(live, n)),
    "correct it": _correcting,
    "write it off": lambda live, n: partial(live.write_off, _asked(live, n)),
    "close it": _after(_asked, _close),
    "list it as open": _after(_asked, Experiment.open_assignments),
    "ask one": _alone(Experiment.ask),
    "tell one": lambda live, n: partial(live.tell, _asked(live, 1)),
    "allocate": lambda live, n: partial(live.allocate, n),
    "tell totals": _telling_totals,
    "close totals": _after(Experiment.allocate, _close),
    "list open totals": _after(Experiment.allocate, Experiment.open_allocations),
    "assign a tenth of a round": _assigning,
    "tell those users": _telling_users,
    "begin a round": _alone(Experiment.begin_round),
    **LOOKS,
}
CHANGES: dict[str, Feature] = {
    "drop": _alone(lambda live: live.drop("arm 1")),
    "add": _alone(lambda live: live.add("another")),
    "change the baseline": _alone(lambda live: live.change(baseline=0.11)),
    "change the tolerance": _alone(lambda live: live.change(tolerance=0.01)),
}
