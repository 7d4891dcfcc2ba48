"""Thompson sampling and T3C choose as often as they would by drawing from every arm."""

import math
import random

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from reference.bandit import Bandit
from reference.baselines import t3c
from replay import problems, seeds, tell
from scipy import stats

from shprr.core.chance import hashed
from shprr.core.contract import TICKS, Limits
from shprr.core.cursor import new_cursor
from shprr.core.ledger import new_tally
from shprr.loading.names import parse_algorithm
from shprr.policies import thompson
from shprr.policies.support.sampler import highest_draw
from shprr.simulation import simulate

CHOICES = 60_000
RISK = 1e-4  # of each seeded test
_spread = np.random.default_rng(0)
_pulls = _spread.geometric(0.05, 130) - 1

# Each arm's rewards, then their sum.
TALLIES = {
    "untouched": ([0] * 5, [0] * 5),
    "early": ([0, 1, 1, 2, 3, 5, 8], [0, 1, 0, 2, 1, 5, 4]),
    "narrow leader": ([20_000, 900, 200, 40, 12, 3], [12_000, 520, 110, 19, 4, 0]),
    "rare fractions": ([4000, 900, 500, 300, 250], [61.3, 9.25, 3.7, 0.4, 1e-9]),
    "near one": ([10**6, 10**6, 3 * 10**5, 2000], [10**6 - 3, 10**6 - 1.5, 3 * 10**5, 2000]),
    "near zero": ([10**9, 10**9, 3 * 10**8, 10**8], [3, 1.5, 0.2, 0]),
    "narrow rivals": ([10**8] * 6, 5 * 10**7 + np.arange(6) * 2500.25),
    "many arms": (_pulls, _spread.binomial(_pulls, _spread.beta(4, 8, 130))),
}


@pytest.fixture(scope="module")
def algorithm():
    algorithm = parse_algorithm("thompson")
    algorithm.policy.engine()  # also makes the kernels callable from `winners_at`
    return algorithm


@pytest.fixture(scope="module", params=TALLIES)
def case(request):
    """A tally, and the winners and winning draws of naive sampling from it."""
    observed, sums = map(np.array, TALLIES[request.param])
    draws = np.random.default_rng(1).beta(1 + sums, 1 + (observed - sums), (CHOICES, len(sums)))
    return (observed, sums), draws.argmax(axis=1), -np.log1p(-draws.max(axis=1))


def tally_of(observed, sums):
    tally = new_tally(len(observed))
    tally.issued[:] = tally.observed[:] = observed
    tally.total[:] = np.round(np.array(sums, float) * TICKS)
    return tally


@numba.njit
def winners_at(state, tally, high, low, winners, heights):
    most_throws = 0
    for choice in range(len(winners)):
        state.race.dice.key, state.race.dice.throws = hashed(1, choice), 0
        thresholds = np.array([high, low])  # anew, since the low one sinks
        winners[choice], heights[choice] = highest_draw(
            state.race, state.posteriors, tally, thresholds
        )
        most_throws = max(most_throws, state.race.dice.throws)
    return most_throws


def assert_same_odds(winners, naive):
    size = max(winners.max(), naive.max()) + 1
    counts = np.array([np.bincount(each, minlength=size) for each in (winners, naive)])
    rare = counts.sum(axis=0) < 20
    table = np.column_stack([counts[:, ~rare], counts[:, rare].sum(axis=1)])
    assert stats.chi2_contingency(table[:, table.any(axis=0)]).pvalue > RISK


@pytest.mark.parametrize("too_high", [(0.1, 0.001), (0.9, 0.1), (0.95, 0.7), (0.9999, 0.999)])
def test_any_thresholds_give_the_naive_odds(algorithm, case, too_high):
    """`too_high` is the share of choices in which no draw passes each threshold."""
    counts, naive, naive_heights = case
    tally, thresholds = tally_of(*counts), np.quantile(naive_heights, too_high)
    winners, heights = np.zeros(CHOICES, np.int64), np.zeros(CHOICES)
    winners_at(thompson.start(len(tally.total)), tally, *thresholds, winners, heights)
    assert_same_odds(winners, naive)
    assert stats.ks_2samp(heights, naive_heights, method="asymp").pvalue > RISK


def test_an_unlucky_draw_is_not_waited_for_again(algorithm):
    """One choice in a thousand finds the leader under both thresholds, and goes on from there."""
    tally = tally_of([54_425, 3590], [617, 20])
    thresholds = -np.log1p(-stats.beta.ppf([0.01, 0.001], 618, 53_809))
    winners, heights = np.zeros(CHOICES, np.int64), np.zeros(CHOICES)
    most_throws = winners_at(thompson.start(2), tally, *thresholds, winners, heights)
    assert (heights < thresholds[1]).sum() > 20
    assert most_throws < 100


def test_the_policy_gives_the_naive_odds_once_told_the_rewards(algorithm, case):
    (observed, sums), naive, _ = case
    engine, size, limits = algorithm.policy.engine(), len(sums), Limits(0, TICKS, 10**6, 0)
    run = engine.Run(algorithm.start(size, limits), tally_of(observed, sums), new_cursor(size))
    # Build the tree without each arm's last reward, so that those reach it as updates.
    arms = np.flatnonzero(observed)
    last = run.tally.total[arms] // observed[arms]
    run.tally.observed[arms] -= 1
    run.tally.total[arms] -= last
    engine.ask(run, limits, np.zeros(500, np.int64), 0)
    tell(engine, run, limits, arms, last)
    winners = np.zeros(CHOICES, np.int64)
    assert engine.ask(run, limits, winners, 0) == CHOICES
    assert_same_odds(winners, naive)


@pytest.mark.parametrize("name", [name for name in TALLIES if name != "untouched"])
def test_t3c_gives_the_references_odds(name):
    observed, sums = map(np.array, TALLIES[name])
    observed, algorithm = np.maximum(observed, 1), parse_algorithm("t3c")
    engine, size, limits = algorithm.policy.engine(), len(sums), Limits(0, TICKS, 10**6, 0)
    run = engine.Run(algorithm.start(size, limits), tally_of(observed, sums), new_cursor(size))
    run.tally.mean[:] = sums / observed
    chosen = np.zeros((8000, 1), np.int64)
    for one in chosen:
        engine.ask(run, limits, one, 0)
        run.tally.issued[:] = observed  # so that every choice is from the same tally
        algorithm.policy.module.observe(run.state, run.tally, int(one[0]))
    draws = np.random.default_rng(1).beta(1 + sums, 1 + (observed - sums), (len(chosen), size))
    means, pulls, coin = run.tally.mean.tolist(), observed.tolist(), random.Random(0)
    naive = [t3c(means, pulls, theta, coin) for theta in draws.tolist()]
    assert_same_odds(chosen[:, 0], np.array(naive))


def test_a_choice_takes_few_random_numbers_however_many_arms(algorithm):
    size, pulls = 20_000, 60_000
    engine, limits = algorithm.policy.engine(), Limits(0, TICKS, 10**6, 0)
    generator = np.random.default_rng(2)
    observed = generator.integers(0, 20, size)
    tally = tally_of(observed, generator.binomial(observed, 0.3))
    run = engine.Run(algorithm.start(size, limits), tally, new_cursor(size))
    throws = []
    for _ in range(200):
        engine.ask(run, limits, np.zeros(pulls // 200, np.int64), 0)
        throws.append(run.state.race.dice.throws)
    assert np.mean(throws) < 2 * math.log(size)


@settings(max_examples=25)
@given(problem=problems(), seed=seeds)
def test_live_chooses_as_the_simulator_does(algorithm, problem, seed):
    bandit, engine, limits = Bandit(problem, seed), algorithm.policy.engine(), problem.limits
    run = engine.Run(algorithm.start(bandit.K, limits), new_tally(bandit.K), new_cursor(bandit.K))
    run.tally.ledger.key = bandit.policy_key
    asked = np.zeros(1, np.int64)
    while engine.ask(run, limits, asked, 0):
        tell(engine, run, limits, asked, np.array([int(bandit.pull(int(asked[0])) * TICKS)]))
    [runs] = simulate(algorithm, [problem], range(seed, seed + 1))
    assert runs.pulls[0] == bandit.t
    assert runs.recommended[0] == bandit.rows[thompson.recommend(run.state, run.tally)]
    assert runs.final_regret[0] == pytest.approx(float(bandit.regret) * problem.units.high)


def test_it_recommends_the_highest_posterior_mean_among_arms_with_a_reward():
    assert thompson.recommend(thompson.start(3), tally_of([1, 100, 500], [1, 80, 350])) == 1
    assert thompson.recommend(thompson.start(3), tally_of([0, 100, 100], [0, 1, 1.5])) == 2
