from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.plan_accuracy import SHAPES, from_pilots, truths
from shprr import parse_algorithm, plan, read_arms, simulate
from shprr.arms import ArmTable
from shprr.arms.generated import Generated
from shprr.arms.suite import Suite
from shprr.errors import InputError
from shprr.planning import search, trials
from shprr.planning.comparison import compare
from shprr.planning.confirm import fresh_seeds, judge
from shprr.planning.goal import goal_of
from shprr.planning.points import Point
from shprr.planning.pool import Pool, next_look
from shprr.problem import Problem
from shprr.simulation import Runs

ARMS = ArmTable.of([0.6, 0.5, *[0.2] * 14])
SETTING = {"baseline_mean": 0.55, "horizon": 3000}
PILOT = Path(__file__).parents[2] / "examples" / "arms.csv"
OTHER_SEEDS = range(10**6, 10**6 + 4000)
HALVING = ["sh-rr", "shprr:alpha=0.9"]


def test_the_answer_holds_and_much_less_of_it_does_not():
    answer = plan(ARMS, HALVING, **SETTING, target_sp=0.9)

    def sp(budget, rounds=0):
        options = {"regret_budget": budget, "rounds": rounds, "seeds": 3000}
        return compare(ARMS, [answer.algorithm], **SETTING, **options)["sp"][0]

    assert sp(0.6 * answer.regret_budget) < 0.9 <= sp(answer.regret_budget)
    assert sp(answer.regret_budget, answer.rounds // 5) < 0.88
    assert sp(answer.regret_budget, answer.rounds) > 0.88
    best = answer.table.iloc[0]
    assert (best["algorithm"], best["verdict"]) == (answer.algorithm, "confirmed")
    assert best["sp_low"] >= 0.9
    assert best["regret_budget"] == answer.regret_budget
    assert answer.table["verdict"][1] == "no cheaper"
    assert answer.table["sp"][1] < 0.914


def test_confirmation_uses_seeds_that_the_search_never_saw(monkeypatch):
    used, run = {}, trials.Trials.run

    def spy(self, label, algorithm, problems, seeds):
        used.setdefault(label, []).extend(seeds)
        return run(self, label, algorithm, problems, seeds)

    monkeypatch.setattr(trials.Trials, "run", spy)
    plan(ARMS, HALVING, **SETTING, target_sp=0.7, seeds=50, rounds=100)
    fresh = [seed for label, seeds in used.items() if "fresh" in label for seed in seeds]
    searched = {seed for label, seeds in used.items() if "fresh" not in label for seed in seeds}
    assert len(set(fresh) - searched) == len(fresh) >= 200


def test_an_anytime_policys_one_sweep_gives_compares_numbers():
    answer = plan(ARMS, ["at-lucb"], baseline_mean=0.55, horizon=60, seeds=50)
    for point in answer.curve.itertuples():
        setting = SETTING | {"horizon": 60, "regret_budget": point.regret_budget}
        assert compare(ARMS, ["at-lucb"], **setting, seeds=point.seeds)["sp"][0] == point.sp


def test_a_horizon_too_short_for_any_budget_and_a_tolerance_that_cures_it():
    short = SETTING | {"horizon": 200}
    answer = plan(ARMS, HALVING, **short)
    assert (answer.algorithm, answer.regret_budget, answer.rounds) == (None, None, None)
    assert answer.advice.startswith("The horizon is too short")
    assert set(answer.table["verdict"]) == {"out of reach"}
    assert plan(ARMS, HALVING, **short, tolerance=0.1).regret_budget > 0


def test_blind_guesses_reach_no_target():
    answer = plan(ARMS, HALVING, baseline_mean=0.55, horizon=2, target_sp=0.01)
    assert answer.algorithm is None
    assert answer.table["sp"].isna().all()


@pytest.mark.parametrize("value", [0.01, 1, 250])
def test_the_ladder_runs_from_one_pull_to_a_budget_that_cannot_bind(value):
    arms = ArmTable.of([0] * 15 + [0.001], value)
    ladder = search.budget_ladder([Problem(arms, value, 1, 400)])
    assert Problem(arms, value, ladder[0], 400).affordable
    assert not Problem(arms, value, 0.89 * ladder[0], 400).affordable
    setting = {"baseline_mean": value, "horizon": 400, "seeds": 3}
    assert (compare(arms, HALVING, regret_budget=ladder[-1], **setting)["pulls"] == 396).all()


def judged(searched, fresh):
    """The findings on a made-up curve of SP against the budget."""

    class MadeUp(Pool):
        def play(self, _label, _algorithm, budgets, numbers):
            sp = (fresh if numbers.start >= 500 else searched)(budgets[0])
            won = np.diff(np.round(sp * np.arange(numbers.start, numbers.stop + 1)))
            columns = dict.fromkeys(Runs._fields, 1 - won) | {"pulls": 0 * won + budgets[0]}
            yield 0, Runs(**columns)._replace(success=won)

    pool, goal = MadeUp(trials.Trials(500), [Problem(ARMS, 0.5, 1, 9)]), goal_of(0.9, None, 500)
    curve = search.Curve(pool, parse_algorithm("sh-rr"), list(range(1, 60)))
    return judge([curve], goal, fresh_seeds(500, goal))


@pytest.mark.parametrize(
    ("searched", "fresh", "verdict", "budget"),
    [
        (lambda b: 0.95 * (b >= 21), lambda b: 0.95 * (b >= 21), "confirmed", 21),
        (lambda b: 0.95 * (b >= 21), lambda b: 0.95 * (b >= 24), "confirmed", 26),
        (lambda b: 0.95 * (14 <= b <= 30), lambda b: 0.95 * (14 <= b <= 30), "confirmed", 14),
        (lambda b: 0.95 * (b >= 21), lambda b: 0.9, "too close to call", 21),
        (lambda b: 0.9 * (b >= 21), lambda b: 0.9, "too close to call", 21),
        (lambda b: 0.8 * (b >= 21), lambda b: 0.8, "out of reach", 21),
    ],
    ids=["plain", "lucky search", "falls again", "never confirmed", "plateau", "low plateau"],
)
def test_verdicts_on_known_curves(searched, fresh, verdict, budget, monkeypatch):
    [(_, said, point)] = judged(searched, fresh)
    assert (said, point.regret_budget) == (verdict, budget)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"target_sp": 90}, "between 0 and 1"),
        ({"target_sp": 1}, "between 0 and 1"),
        ({"target_sp": 0.999}, "too few.*at least 1,000"),
        ({"target_sp": 0.9, "target_loss": 0.1}, "exclude each other"),
        *(({"target_loss": bad}, "must be over 0") for bad in (0, "-1%", "nan", "", "1,5%")),
        ({"rates": "uncertain"}, "need arms with counts"),
        ({"tolerance": 0.4}, "no experiment is needed"),
        ({"horizon": 0}, "No pull is affordable"),
    ],
)
def test_refusals(change, cause):
    with pytest.raises(InputError, match=cause):
        plan(ARMS, HALVING, **SETTING | change)


def test_the_tolerance_is_in_the_table_and_the_reward_range_reaches_the_runs():
    answer = plan(ARMS, ["sh-rr"], **SETTING, target_sp=0.5, seeds=20, tolerance=0.1)
    assert list(answer.table["tolerance"]) == [0.1]
    with pytest.raises(InputError, match=r"reward range of 0 to 0\.5"):
        plan(ARMS, ["sh-rr"], **SETTING, reward_range=(0, 0.5))


def rerun(answer, arms, baseline, horizon, **world):
    """The runs that a plan advises, on seeds that it never saw."""
    first = answer.table.iloc[0]
    problem = Problem(arms, baseline, first["regret_budget"], horizon, **world)
    return simulate(parse_algorithm(first["algorithm"]), [problem], OTHER_SEEDS)[0]


def test_counts_are_uncertain_unless_said_to_be_known_and_the_tolerance_advised_does():
    setting = {"baseline_mean": 0.3, "horizon": 4000}
    known, answer = (plan(PILOT, HALVING, **setting, **x) for x in ({"rates": "known"}, {}))
    assert known.algorithm
    assert "uncertain" not in known.advice
    assert answer.algorithm is None
    assert "The rates are uncertain" in answer.advice

    first, runs = (
        answer.table.iloc[0],
        rerun(answer, read_arms(PILOT), 0.3, 4000, rates="uncertain"),
    )
    assert f"be ready to lose {first['regret_budget']:g} " in answer.advice
    assert first["regret_budget"] < 100  # SP has levelled off by then
    assert runs.success.mean() == pytest.approx(first["sp"], abs=0.025)
    assert runs.success.mean() > 0.85
    tolerance = first["tolerance_needed"]
    assert f"--tolerance {tolerance:g})" in answer.advice
    assert np.mean(runs.simple_regret <= tolerance / 4) < 0.9
    assert np.mean(runs.simple_regret <= tolerance) >= 0.9
    assert plan(PILOT, HALVING, **setting, tolerance=tolerance).algorithm


@pytest.mark.parametrize(
    ("target", "column", "limit"), [(0.5, "simple_regret", 0.5), ("1%", "relative_regret", 0.01)]
)
def test_a_target_loss_holds_and_half_the_budget_misses_it(target, column, limit):
    arms = replace(read_arms(PILOT), value=np.full(8, 100.0))
    answer = plan(arms, HALVING, baseline_mean=30, horizon=4000, target_loss=target)
    assert (answer.table["verdict"][0], answer.target_sp) == ("confirmed", None)
    assert getattr(rerun(answer, arms, 30, 4000, rates="uncertain"), column).mean() <= limit
    answer.table["regret_budget"] /= 2
    assert getattr(rerun(answer, arms, 30, 4000, rates="uncertain"), column).mean() > limit


def test_a_plan_holds_under_the_delay_and_drift_that_it_names():
    world = {"rounds": 30, "delay": 2, "drift": "weekly"}
    answer = plan(ARMS, ["sh-rr"], **SETTING, **world, target_sp=0.8, seeds=200)
    assert "up to 2 rounds late. Rates drift with the season 'weekly'" in answer.advice
    assert rerun(answer, ARMS, 0.55, 3000, **world).success.mean() >= 0.8
    unaware = plan(ARMS, ["sh-rr"], **SETTING, rounds=30, target_sp=0.8, seeds=200)
    assert rerun(unaware, ARMS, 0.55, 3000, **world).success.mean() < 0.75


def test_a_suite_is_planned_for_as_a_whole_and_the_first_seed_moves_every_run():
    tables = [ArmTable.of([0.5 + gap, 0.5, 0.3]) for gap in np.linspace(0.02, 0.2, 7)]
    suite = Suite(tables)
    setting = {"baseline_mean": 0.6, "horizon": 1500, "target_sp": 0.85, "seeds": 200}
    answer = plan(suite, ["sh-rr"], **setting)
    each = [rerun(answer, arms, 0.6, 1500).success.mean() for arms in suite]
    assert min(each) < 0.85 <= np.mean(each)
    assert np.mean(each) == pytest.approx(answer.table["sp"][0], abs=0.03)
    assert answer.table["seeds"][0] == 800
    assert "pooled over the suite's 7 instances" in answer.advice
    assert not plan(suite, ["sh-rr"], **setting, first_seed=9000).curve.equals(answer.curve)


def test_a_plan_says_which_share_of_a_suite_its_budget_leaves_blind():
    suite = Suite([ArmTable.of([0.8, 0.2], value) for value in (1, 1, 1, 1000)])
    answer = plan(suite, ["sh-rr"], baseline_top=0, horizon=200, target_sp=0.7, seeds=100)
    assert answer.regret_budget < 800
    assert "no pull in 1 of 4 instances" in answer.advice


def test_a_hopeless_algorithm_gets_few_seeds_and_one_that_cannot_win_gets_none():
    rows = plan(ARMS, ["shprr:alpha=0.9", "uniform"], **SETTING).table.set_index("algorithm")
    assert rows.loc["uniform", "verdict"] == "no cheaper"
    assert rows.loc["uniform", "seeds"] < 500
    assert rows.loc["uniform", "sp_high"] < 0.9

    easy = plan(ArmTable.of([1, 0]), ["uniform", "sh-rr"], baseline_mean=0, horizon=50).table
    assert easy[["verdict", "seeds"]].to_numpy().tolist() == [
        ["confirmed", 2000],
        ["no cheaper", 0],
    ]
    assert np.isnan(easy["sp"][1])


def test_promises_from_pilots_are_kept_on_truths_of_other_shapes():
    hidden = [arms for shape in SHAPES for arms in truths(shape, 3)]
    promised, achieved = from_pilots(hidden, ("uncertain",))[:, 0].T
    assert promised.mean() == pytest.approx(achieved.mean(), abs=0.08)  # 18 instances are few


def test_a_generated_suite_keeps_the_promise_on_other_instances():
    suite = Generated(lambda chance: ArmTable.of(chance.uniform(0.2, 0.6, 3)))
    setting = {"baseline_top": 0, "horizon": 1000}
    answer = plan(suite, ["sh-rr"], **setting, target_sp=0.8, seeds=100)

    def sp(budget):
        options = {"regret_budget": budget, "first_seed": 10**6, "seeds": 800}
        return compare(suite, ["sh-rr"], **setting, **options)["sp"][0]

    assert sp(answer.regret_budget / 3) < 0.8 <= sp(answer.regret_budget)
    assert sp(answer.regret_budget) == pytest.approx(answer.table["sp"][0], abs=0.05)


def test_a_generated_suite_is_confirmed_on_instances_that_the_search_never_saw():
    gaps = set()

    def law(chance):
        gaps.add(gap := chance.uniform(0.2, 0.4))
        return ArmTable.of([0.5 + gap, 0.5])

    setting = {"baseline_mean": 0.8, "horizon": 200, "rounds": 20, "target_sp": 0.6, "seeds": 30}
    answer = plan(Generated(law), ["sh-rr"], **setting)
    assert answer.table["verdict"][0] == "confirmed"
    assert len(gaps) in range(30 + 120, 1000, 120)


@pytest.mark.parametrize("sp", [0.86, 0.9, 0.913, 0.93, 0.97])
def test_stopping_early_nearly_always_decides_as_all_the_seeds_would(sp):
    goal, agreed, used = goal_of(0.9, None, 500), 0, 0
    for wins in np.random.default_rng(1).binomial(1, sp, (300, 500)):
        *_, whole = looks = list(points_at_each_look(wins))
        first = next(point for point in looks if goal.is_decided(point, 500))
        agreed += goal.is_likely(first) == goal.is_likely(whole)
        used += first.seeds
    assert agreed >= 291
    assert used / 300 < (320 if abs(sp - 0.913) > 0.05 else 500)


@pytest.mark.parametrize("first_seed", [900_000, 1_900_000])
def test_tiny_losses_on_the_first_seeds_do_not_hide_a_rare_large_one(first_seed):
    near_ties = ArmTable.of([0.5, 0.4998, 0.4996, 0.4994, *[0.3] * 4])
    setting = {"baseline_mean": 0.5, "horizon": 20_000}
    answer = plan(near_ties, ["uniform"], **setting, target_loss=0.002, first_seed=first_seed)
    assert answer.table["verdict"][0] == "confirmed"
    advised = Problem(near_ties, 0.5, answer.regret_budget, 20_000, rounds=answer.rounds)
    [runs] = simulate(parse_algorithm("uniform"), [advised], OTHER_SEEDS)
    assert runs.simple_regret.mean() < 0.003


def test_a_try_on_fresh_seeds_ends_early_only_when_it_falls_short():
    goal, wins = goal_of(0.9, None, 500), np.arange(2000) % 100
    short, ample = (list(points_at_each_look(wins * 37 % 100 < sp)) for sp in (80, 99))
    assert next(filter(goal.is_falling_short, short)).seeds <= 128
    assert not any(map(goal.is_falling_short, ample))


def points_at_each_look(wins):
    done = 0
    while done < len(wins):
        done = next_look(done, len(wins))
        yield Point(1.0, done, 1.0, 0.0, 0.0, wins[:done].mean(), None, None)
