import math
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal

import numpy as np
import pytest

from shprr.errors import InputError
from shprr.live import LOST, Experiment, Receipt, experiment, transaction
from shprr.live.runner import Runner
from shprr.live.store import Store

ARMS = ["007", "7", "=1+1", "NA", "Robert'); DROP TABLE arms;--", "größe\n2"]
SETTINGS = {"baseline": 0.5, "regret_budget": 30, "horizon": 300}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my experiment?#%.db"


@pytest.fixture
def live(path):
    return Experiment.create(path, ARMS, algorithm="shprr", **SETTINGS)


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_it_finds_the_arm_that_pays_and_says_when_it_waits_and_when_it_is_finished(live):
    assert live.recommend() is None
    while batch := live.ask(1000):
        assert (batch.state, live.ask(1).state, live.status().state) == ("ready", *["waiting"] * 2)
        live.tell({id_: arm == "=1+1" for id_, arm in reversed(batch)})
    assert batch.state == live.status().state == "finished"
    assert live.recommend() == "=1+1"
    assert {each.arm: each.mean for each in live.arm_results()} == {
        arm: float(arm == "=1+1") for arm in ARMS
    }


def test_open_assignments_reserve_their_worst_case_in_the_users_units(path):
    settings = {"baseline": 10, "regret_budget": 100, "horizon": 999, "reward_range": (-20, 80)}
    live = Experiment.create(path, ["a", "b"], algorithm="shprr", **settings)
    first, second, third = *live.ask(1), *live.ask(1), *live.ask(50)  # each may lose 30
    live.tell([(first.id, Decimal("-7.5")), (second.id, LOST)])
    status = live.status()
    assert (status.rewarded, status.written_off, status.open) == (1, 1, 1)
    assert (status.regret, status.worst_case_regret) == pytest.approx((47.5, 77.5))
    means = {each.arm: each.mean for each in live.arm_results()}
    assert means == {first.arm: pytest.approx(-7.5), second.arm: None}
    assert live.ask(1).state == "waiting"
    live.tell({third.id: np.int64(80)})
    assert len(live.ask(50)) == 4


def test_the_output_of_an_ask_can_be_recovered(live, path):
    batch = live.ask(9)
    live.tell({batch[4].id: 1})
    assert Experiment.open(path).open_assignments() == batch[:4] + batch[5:]
    assert live.arms_of([batch[7].id, batch[0].id]) == [batch[7].arm, batch[0].arm]


def test_telling_again_and_looking_change_nothing(live, path):
    a, b, c = (each.id for each in live.ask(3))
    results = [(a, 0.1), (a, 0.1), (b, LOST), (c, 1)]
    assert live.tell(results) == Receipt(recorded=2, written_off=1, repeated=1, late=0)
    before = dump(path)
    assert live.tell(results) == Receipt(0, 0, 4, 0)
    assert live.tell([]) == Receipt(0, 0, 0, 0)
    assert live.tell({b: 1}, ignore_late=True) == Receipt(0, 0, 0, 1)
    live.status(), live.recommend(), live.arm_results()
    assert dump(path) == before


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (("told", 0.25), "told as 0.25, but as 0.5 before"),
        (("told", LOST), "told as lost, but as 0.5 before"),
        (("good", 0), "but as 1 earlier in this batch"),
        (("lost", 1), "was written off"),
        (("foreign", 1), "not an id of this experiment"),
        ((3, 1), "not an id of this experiment"),
        (("unissued", 1), "never handed out"),
        *(
            (("open", reward), "A reward is a number from 0 to 1")
            for reward in [1 + 1e-12, -1e-300, math.nan, math.inf, None, "1", 10**400, [1]]
        ),
    ],
    ids=lambda each: str(each)[:20],
)
def test_one_wrong_result_refuses_the_whole_batch(live, path, tmp_path, wrong, cause):
    ids = dict(zip(["told", "lost", "good", "open"], dict(live.ask(4)), strict=True))
    ids["unissued"] = ids["open"].replace("-4", "-5")
    if wrong[0] == "foreign":
        ids["foreign"] = Experiment.create(tmp_path / "b.db", ARMS, **SETTINGS).ask(1)[0].id
    live.tell({ids["told"]: 0.5, ids["lost"]: LOST})
    before = dump(path), live.status()
    with pytest.raises(InputError, match=cause):
        live.tell([(ids["good"], 1), (ids.get(wrong[0], wrong[0]), wrong[1])])
    assert (dump(path), live.status()) == before


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"arms": ["a"]}, "2 to 1,000,000 arms"),
        ({"arms": map(str, range(10**12))}, "2 to 1,000,000 arms"),
        ({"arms": "ab"}, "list of names"),
        ({"arms": ["a", "b", "a"]}, "'a' is listed twice"),
        ({"arms": ["a", 2]}, "must be text"),
        ({"regret_budget": 0.9}, "No pull is affordable.*at least 1,"),
        ({"regret_budget": math.nan}, "finite"),
        ({"horizon": 0}, "horizon of 0"),
        ({"baseline": 2}, "reward range"),
        ({"reward_range": (1, 1)}, "low under high"),
        ({"seed": -1}, "seed"),
        ({"algorithm": "best"}, "Unknown algorithm"),
    ],
)
def test_wrong_settings_leave_no_file(path, wrong, cause):
    with pytest.raises(InputError, match=cause):
        Experiment.create(path, **{"arms": ARMS} | SETTINGS | wrong)
    assert not path.exists()


def test_no_file_is_overwritten_or_mistaken_for_an_experiment(live, path, tmp_path):
    notes, other = tmp_path / "notes.txt", tmp_path / "other.db"
    notes.write_text("x")
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE t (x)")
    for existing in (path, notes, other):
        before = existing.read_bytes()
        with pytest.raises(InputError, match="already exists"):
            Experiment.create(existing, ARMS, **SETTINGS)
        assert existing.read_bytes() == before
    for wrong in (notes, other, tmp_path / "missing.db", tmp_path):
        with pytest.raises(InputError, match=r"not a shprr experiment|no experiment"):
            Experiment.open(wrong)
    assert not (tmp_path / "missing.db").exists()


def test_a_batch_has_a_size_limit(live, monkeypatch):
    monkeypatch.setattr(experiment, "MAX_BATCH", 5)
    assert len(live.ask(10**30)) == 5
    with pytest.raises(InputError, match="1 or more"):
        live.ask(0)


def test_a_write_that_fails_is_forgotten_in_memory_too(live, path, monkeypatch):
    monkeypatch.setattr(transaction, "LOCK_SECONDS", 0.01)
    with closing(sqlite3.connect(path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM arms").fetchall()
        with pytest.raises(InputError, match="try again"):
            live.ask(3)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Store, "set_fields", lambda *_: 1 / 0)
        live.ask(3)
    assert len(live.ask(1000)) == len(
        Experiment.create(path.with_name("b"), ARMS, algorithm="shprr", **SETTINGS).ask(1000)
    )
    assert live.open_assignments()[0].id.endswith("-1")


def test_a_restored_backup_is_noticed(live, path):
    backup = path.read_bytes()
    live.ask(2)
    path.write_bytes(backup)
    Experiment.open(path).ask(5)
    assert live.status().open == 5


def test_threads_may_share_one(live):
    def work(_):
        batch = live.ask(2)
        live.tell({each.id: 0.5 for each in batch})
        return batch

    with ThreadPoolExecutor(4) as pool:
        ids = [each.id for batch in pool.map(work, range(20)) for each in batch]
    assert len(set(ids)) == live.status().rewarded == 40


def test_only_the_code_that_a_call_needs_is_loaded_and_never_under_the_lock(live, monkeypatch):
    batch, call, first_calls = live.ask(4), Runner._call, {}

    def watched(runner, entry_point, *arguments):
        with closing(sqlite3.connect(live.path, 0)) as connection:
            if entry_point not in first_calls:
                first_calls[entry_point] = connection.execute("BEGIN EXCLUSIVE")  # fails if held
        return call(runner, entry_point, *arguments)

    monkeypatch.setattr(Runner, "_call", watched)
    again = Experiment.open(live.path)
    again.write_off(batch)
    assert list(first_calls) == ["tell"]
    again.tell({each.id: 1 for each in again.ask(4)})
    assert list(first_calls) == ["tell", "ask"]
    assert again.status() == live.status()
    assert list(first_calls) == ["tell", "ask", "recommendation"]
