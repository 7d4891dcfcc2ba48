"""A user's policy file: what may be in it, how it fails, and what happens when it changes."""

import shutil
from pathlib import Path

import pytest

from shprr.arms import ArmTable
from shprr.check import assert_contract, check_contract
from shprr.errors import InputError
from shprr.live import Experiment
from shprr.loading import reach
from shprr.loading.names import parse_algorithm
from shprr.policies.catalogue import BUILT_INS
from shprr.problem import Problem
from shprr.simulation import simulate

EXAMPLE = Path(__file__).parents[2] / "examples" / "ucb_e.py"
PROBLEM = Problem(ArmTable.of([0.2, 0.5, 0.8]), baseline=0.5, regret_budget=20, horizon=30)
SETTINGS = {"baseline": 0.5, "regret_budget": 20, "horizon": 30}

TEMPLATE = """\
import random
from typing import NamedTuple
import numpy as np
from shprr.core.contract import DONE, WAIT, pull
from shprr.core.kernel import kernel
{top}
class Inner(NamedTuple):
    count: np.ndarray
class State(NamedTuple):
    count: np.ndarray
    inner: Inner
def start(arms):
    return State(np.zeros(1, np.int64), Inner(np.zeros(1, np.int64)))
{mark}
def choose(state, tally, arms):
    arms[0] = tally.ledger.pulls % len(tally.mean)
    {choose}
    return pull(1)
def observe(state, tally, arm):
    {observe}
def recommend(state, tally):
    {recommend}
    return np.argmax(tally.mean)
"""
CHOOSE_LINE, NEXT = 17, "arms[0] = {0} % len(tally.mean)"


def write_policy(folder, **parts):
    blank = {"top": "", "mark": "", "choose": "pass", "observe": "pass", "recommend": "pass"}
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(TEMPLATE.format(**blank | parts))
    return str(folder / "mine.py")


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SHPRR_CACHE", str(tmp_path / "cache"))


@pytest.mark.slow
@pytest.mark.parametrize("spec", [*(name for name in BUILT_INS if name != "sh-rr"), EXAMPLE])
def test_every_policy_keeps_the_contract(spec):
    """Among its rules: live, reopened between calls, equals the simulator pull for pull."""
    assert_contract(str(spec))


@pytest.mark.parametrize(
    ("parts", "rule"),
    [
        ({"choose": "return DONE"}, "keeps both budgets"),
        ({"choose": "arms[0] = 2"}, "keeps both budgets"),
        ({"choose": "return WAIT"}, "keeps both budgets"),
        ({"choose": NEXT.format("random.getrandbits(9)")}, "is deterministic"),
        ({"observe": "tally.ledger.regret = 0"}, "takes late and lost"),
        ({"observe": "1 / int(tally.observed[arm])"}, "takes late and lost"),
        ({"recommend": "state.count[0] += 1"}, "recommend changes nothing"),
        ({"observe": "state.count[0] += 1", "choose": NEXT.format("state.count[0]")}, "live eq"),
        (
            {"choose": "state.inner.count[0] += 1; " + NEXT.format("state.inner.count[0]")},
            "live eq",
        ),
    ],
)
def test_the_check_catches_a_broken_policy(tmp_path, parts, rule):
    findings = check_contract(write_policy(tmp_path, **parts), compiled=False)
    assert next(each for each in findings if each.verdict == "failed").rule.startswith(rule)


@pytest.mark.slow
def test_the_check_passes_the_policy_that_those_are_made_from(tmp_path):
    assert_contract(write_policy(tmp_path), compiled=False)


@pytest.mark.slow
def test_the_check_catches_what_compiling_changes(tmp_path, own_cache):
    overflow = NEXT.format("(int(tally.ledger.pulls) + 3) ** 70")
    findings = check_contract(write_policy(tmp_path, choose=overflow))
    assert next(each for each in findings if each.verdict == "failed").rule.startswith("compiled")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"choose": "arms[0] = tally.meen[0]"}, "Unknown attribute 'meen'"),
        ({"choose": "arms[0] = undefined"}, "Undefined"),
        ({"choose": "arms[0] = np.zeros(3).argmax()", "mark": "@kernel"}, "Remove the mark"),
    ],
)
def test_what_cannot_be_compiled_is_named_by_file_and_line(tmp_path, own_cache, parts, cause):
    with pytest.raises(InputError, match=cause) as caught:
        simulate(parse_algorithm(write_policy(tmp_path, **parts)), [PROBLEM], range(2))
    assert f"mine.py, line {CHOOSE_LINE}:\n    {parts['choose']}" in str(caught.value)
    assert len(str(caught.value).splitlines()) < 10


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"top": "def ("}, "line 6"),
        ({"top": "import no_such_module"}, r"(?s)line 6.*no_such_module"),
        ({"mark": "def start(arms): return ([0],)"}, r"(?s)line 14.*state.0 is of type list"),
        ({"mark": "@staticmethod"}, r"needs `def choose\(state, tally, arms\)`"),
        ({"choose": "arms[0] = 9"}, r"(?s)mine.py, line 15.*arm that does not exist"),
        ({"choose": "return 1"}, r"(?s)mine.py, line 15.*must return pull"),
        ({"recommend": "return 0.5"}, r"(?s)mine.py, line 21.*must return an arm"),
    ],
)
def test_other_mistakes_are_named(tmp_path, parts, cause):
    with pytest.raises(InputError, match=cause):
        algorithm = parse_algorithm(write_policy(tmp_path, **parts))
        simulate(algorithm, [PROBLEM], range(1), compiled=False)


@pytest.mark.slow
def test_helpers_may_allocate_are_bounds_checked_and_are_fingerprinted(tmp_path, own_cache):
    helper = tmp_path / "tools" / "picking.py"
    helper.parent.mkdir()
    text = "import numpy as np\ndef pick(pulls):\n    return np.zeros({}, np.int64)[pulls]\n"
    helper.write_text(text.format(10))
    choose = "arms[0] = tools.picking.pick(tally.issued[0])"
    # The mark must be ignored, or what the helper allocates could leak. So this may allocate too.
    choose += " + np.zeros(1, np.int64)[0]"
    spec = write_policy(tmp_path, top="import tools.picking", mark="@kernel", choose=choose)
    algorithm, failure = parse_algorithm(spec), r"(?s)picking.py, line 3.*IndexError"
    with pytest.raises(InputError, match=failure):
        simulate(algorithm, [PROBLEM], range(4), threads=2)

    live = Experiment.create(tmp_path / "live.db", ["a", "b"], algorithm=spec, **SETTINGS)
    with pytest.raises(InputError, match=failure):
        live.ask(20)
    assert len(live.ask(9)) == live.status().assigned == 9

    helper.write_text(text.format(99))
    edited = parse_algorithm(spec)
    assert edited.policy.fingerprint != algorithm.policy.fingerprint
    assert simulate(edited, [PROBLEM], range(1), compiled=False)[0].pulls[0] > 10


@pytest.mark.slow
def test_a_kernel_of_an_installed_library_may_have_a_closure(tmp_path, own_cache, monkeypatch):
    (library := tmp_path / "installed").mkdir()
    (library / "their_kernels.py").write_text(
        "from shprr.core.kernel import kernel\n@kernel\ndef fewest(tally):\n"
        "    def pulls(arm):\n        return tally.issued[arm]\n"
        "    return int(pulls(1) < pulls(0))\n"
    )
    monkeypatch.syspath_prepend(library)
    monkeypatch.setattr(reach, "_LIBRARIES", (*reach._LIBRARIES, str(library)))
    spec = write_policy(
        tmp_path, top="from their_kernels import fewest", choose="arms[0] = fewest(tally)"
    )
    compiled, plain = (
        simulate(parse_algorithm(spec), [PROBLEM], range(3), compiled=way)[0]
        for way in (True, False)
    )
    assert list(compiled.final_regret) == list(plain.final_regret)


@pytest.fixture
def live(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "steps.py").write_text("STEP = 1\n")
    spec = write_policy(tmp_path / "a", top="import steps", choose="arms[0] *= steps.STEP")
    path = tmp_path / "a" / "live.db"
    live = Experiment.create(path, list("xyz"), algorithm=spec, compiled=False, **SETTINGS)
    live.ask(3)
    return live


def reopened(path):
    return Experiment.open(path, compiled=False)


def test_an_experiment_moves_with_its_policy_or_without(live, tmp_path):
    shutil.copy(live.path, tmp_path / "alone.db")
    assert len(reopened(tmp_path / "alone.db").ask(2)) == 2
    (tmp_path / "a").rename(tmp_path / "b")
    assert len(reopened(tmp_path / "b" / "live.db").ask(2)) == 2


def test_an_edited_policy_runs_only_once_it_is_adopted(live, tmp_path):
    (tmp_path / "a" / "steps.py").write_text("STEP = 0\n")
    with pytest.raises(InputError, match=r"has changed since it began: \S+steps.py"):
        reopened(live.path).ask(1)
    assert len({each.arm for each in live.ask(3)}) == 3
    reopened(live.path).use_policy(tmp_path / "a" / "mine.py")
    assert len({each.arm for each in live.ask(3)}) == 1


def test_a_deleted_policy_can_be_restored(live, tmp_path):
    (tmp_path / "a" / "mine.py").unlink()
    again = reopened(live.path)
    with pytest.raises(InputError, match="is no longer at"):
        again.status()
    assert len(again.open_assignments()) == 3
    with pytest.raises(InputError, match=r"steps\.py already exists"):
        again.save_policy(tmp_path / "a")
    again.use_policy(again.save_policy(tmp_path / "restored")[0])
    assert reopened(live.path).status().open == 3


def test_a_policy_with_another_state_is_not_adopted(live):
    with pytest.raises(InputError, match=r"differ in state\.count, state\.index"):
        live.use_policy(EXAMPLE)
    assert reopened(live.path).status().open == 3
