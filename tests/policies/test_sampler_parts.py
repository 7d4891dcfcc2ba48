"""What Thompson sampling and T3C are built from, each against its definition."""

import math

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from shprr.core.contract import TICKS
from shprr.core.ledger import new_tally
from shprr.core.records import record
from shprr.loading.names import parse_algorithm
from shprr.policies.support import standings, stretches, tails
from shprr.policies.support.beta import draw_odds, set_shape, uniform_betas
from shprr.policies.support.dice import DICE, exponential, normal, throw
from shprr.policies.support.posteriors import new_posteriors, set_threshold, update

RISK = 1e-4  # of each seeded test
DRAWS = 2_000_000
SHAPES = [(1, 1), (1, 7), (1.3, 1), (2, 3), (1.001, 40.5), (15.5, 16.5), (511, 600), (3.2, 1e9)]
SHAPES += [(1e7, 2.5), (4e7, 6e7)]


@pytest.fixture(scope="module", autouse=True)
def _compiled_kernels():
    parse_algorithm("thompson").policy.engine()


def beta_record(a, b):
    [beta] = uniform_betas(1)
    set_shape(beta, a, b)
    return beta


def assert_uniform(shares):
    """In 200 bins, and finer ones towards both ends."""
    ends = np.geomspace(20 / len(shares), 0.004, 8)
    edges = np.sort([*np.linspace(0, 1, 201), *ends, *(1 - ends)])
    counts = np.histogram(shares, edges)[0]
    assert stats.chisquare(counts, np.diff(edges) * len(shares)).pvalue > RISK


@numba.njit
def throw_both(dice, exponentials, normals):
    for each in range(len(normals)):
        exponentials[each], normals[each] = exponential(dice), normal(dice)


def test_the_dice_are_exponential_and_normal():
    exponentials, normals = np.zeros((2, DRAWS))
    throw_both(record(DICE), exponentials, normals)
    assert_uniform(np.exp(-exponentials))
    assert_uniform(special.ndtr(normals))


@numba.njit
def draw_plainly(dice, beta, odds):
    for each in range(len(odds)):
        odds[each] = draw_odds(dice, beta, 0.0)


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_a_plain_draw_is_the_betas(a, b):
    odds, beta = np.zeros(DRAWS // 2), beta_record(a, b)
    draw_plainly(record(DICE), beta, odds)
    quantiles = stats.beta(a, b).ppf([0.0005, 0.005, *np.linspace(0.05, 0.95, 19), 0.995, 0.9995])
    counts = np.histogram(odds / (1 + odds), [0, *quantiles, 1])[0]
    chances = np.diff([0, *stats.beta(a, b).cdf(quantiles), 1])
    assert stats.chisquare(counts, chances * len(odds)).pvalue > RISK
    assert beta.log_normaliser == pytest.approx(special.betaln(a, b), abs=2e-14 * (a + b))


@numba.njit
def draw_tails(dice, threshold, beta, heights):
    length = tails.stretch(threshold, beta)
    for each in range(len(heights)):
        height = tails.propose(dice, threshold, beta)
        is_hit = throw(dice) < 1 - math.exp(-length)
        heights[each] = height * (is_hit and tails.accepts(dice, threshold, beta, length, height))


@pytest.mark.parametrize("above", [0.2, 0.02])
@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_accepted_proposals_are_the_betas_tail(a, b, above):
    """The first bin holds all that is not above the threshold, so the tail's mass counts too."""
    shares = above * np.array([1, 0.8, 0.6, 0.4, 0.2, 0.1, 0.03, 0.005])
    edges, heights = -np.log(stats.beta(b, a).ppf(shares)), np.zeros(DRAWS // 4)
    draw_tails(record(DICE), tails.threshold_at(edges[0]), beta_record(a, b), heights)
    counts = np.histogram(heights, [0, *edges, np.inf])[0]
    assert stats.chisquare(counts, -np.diff([1, *shares, 0]) * len(heights)).pvalue > RISK


def test_a_hit_is_likelier_than_the_curves_mass_by_at_most_the_slack():
    """Under the uniform prior the curve is the density, and its mass is exp(-height)."""
    masses = np.geomspace(1e-12, 0.47, 5000)
    lengths = [tails.stretch(tails.threshold_at(-math.log(q)), beta_record(1, 1)) for q in masses]
    excess = np.log(-np.expm1(-np.array(lengths)) / masses)
    assert excess.min() > -1e-12
    assert excess.max() < tails.SLACK


def test_a_beta_far_above_the_threshold_is_loose():
    assert tails.stretch(tails.threshold_at(0.01), beta_record(1e6, 1e6)) == tails.LOOSE


@pytest.mark.parametrize("size", [1, 2, 8, 9, 70])
def test_each_point_of_the_line_lies_in_one_arms_stretch(size):
    generator, lengths = np.random.default_rng(size), np.zeros(size, int)
    [line] = stretches.new_lines(1, size)
    for arm in generator.integers(size, size=3 * size):
        lengths[arm] = generator.integers(1, 4) * (size == 1 or arm % 3 > 0)
        stretches.set_stretch(line, arm, lengths[arm])
    assert stretches.line_length(line) == lengths.sum()
    points = generator.integers(lengths.sum(), size=(100, stretches.POINTS))
    owners = np.repeat(np.arange(size), lengths)[points]
    with np.errstate(over="ignore"):
        for some in points:
            stretches.locate(line, some)
    assert np.array_equal(points, owners)


@settings(max_examples=15)
@given(arms=st.integers(1, 20), seed=st.integers(0, 2**32))
def test_updated_posteriors_equal_fresh_ones(arms, seed):
    generator, tally, kept = np.random.default_rng(seed), new_tally(arms), new_posteriors(arms)
    for arm in generator.integers(arms, size=30):
        tally.observed[arm] = generator.integers(12)
        tally.total[arm] = generator.integers(tally.observed[arm] * TICKS + 1)
        update(kept, tally, arm)
        fresh = new_posteriors(arms)
        for level, height in enumerate([1.5, 0.7]):
            set_threshold(kept, tally, level, height)
            set_threshold(fresh, tally, level, height)
            own, new = (each.loose[level, : each.loose_count[level]] for each in (kept, fresh))
            assert np.array_equal(own, new)
        assert np.array_equal(kept.lines, fresh.lines)


@pytest.mark.parametrize("levels", [2, 9, 10**9])
@pytest.mark.parametrize(("arms", "leagues"), [(2, 1), (8, 1), (16, 2), (47, 3)])
def test_each_arm_that_is_as_good_has_an_equal_chance(monkeypatch, arms, leagues, levels):
    monkeypatch.setattr(standings, "_SEARCH", 4)
    generator, tally = np.random.default_rng(arms), new_tally(arms)
    kept = standings.new_standings(arms)
    assert len(kept.entries) == leagues
    tally.mean[:] = generator.integers(levels, size=arms) / (levels - 1)
    for _ in range(30):
        changed = generator.choice(arms, generator.integers(1, 5)).tolist()
        tally.mean[changed] = generator.integers(levels, size=len(changed)) / (levels - 1)
        for arm in changed:
            standings.refile(kept, tally, arm)
        others = [each for each in np.flatnonzero(tally.mean >= tally.mean[arm]) if each != arm]
        chances = (np.arange(len(others)) + 0.5) / len(others) if others else [0.5]
        picks, fresh = (
            [standings.as_good_as(each, tally, arm, chance) for chance in chances]
            for each in (kept, standings.new_standings(arms))
        )
        assert sorted(picks) == (others or [-1])
        assert picks == fresh
