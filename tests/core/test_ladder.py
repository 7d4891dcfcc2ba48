"""The ladder gives a full scan's answers, whichever arms change."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shprr.core.ledger import new_tally
from shprr.policies import at_lucb, eb_tc
from shprr.policies.support.ladder import cheapest, leader, move, new_ladder
from shprr.policies.support.ratios import Target, gaussian_floor, hardest_to_tell, ratio

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered in scalar multiply")  # hashes


def assert_challengers_are_a_full_scans(ladder, tally, level, slack):
    best = leader(ladder, tally)
    assert best == tally.mean.argmax()
    others = np.delete(np.arange(len(tally.mean)), best)
    mean, pulls = tally.mean[others], tally.issued[others]
    gaps, variances = tally.mean[best] - mean, 1 / tally.issued[best] + 1 / pulls
    assert hardest_to_tell(ladder, tally, best, False) == others[np.argmin(gaps**2 / variances)]

    found = cheapest(ladder, tally, at_lucb._cost, at_lucb._floor, level)
    assert found == others[np.argmax(mean + np.sqrt(level / (2 * pulls)))]

    target = Target(tally.mean[best] + slack, tally.issued[best])
    found = cheapest(ladder, tally, eb_tc._cost, gaussian_floor, target)
    assert found == others[np.argmin((target.mean - mean) / np.sqrt(variances))]


@settings(max_examples=20)
@given(
    arms=st.integers(2, 80),
    levels=st.sampled_from([2, 9, 10**9]),
    fewest=st.sampled_from([1, 10**8]),
    counts=st.sampled_from([5, 100]),
    seed=st.integers(0, 2**32),
)
def test_any_changes_in_any_order(arms, levels, fewest, counts, seed):
    generator = np.random.default_rng(seed)
    tally, ladder = new_tally(arms), new_ladder(arms)
    tally.issued[:] = fewest
    for _ in range(40):
        changed = generator.choice(arms, generator.integers(1, 5))
        tally.issued[changed] = fewest + generator.integers(0, counts, len(changed))
        tally.mean[changed] = generator.integers(0, levels, len(changed)) / levels
        for arm in changed:
            move(ladder, tally, int(arm))
        assert_challengers_are_a_full_scans(ladder, tally, level=1.0, slack=0.01)


@settings(max_examples=150)
@given(
    centre=st.sampled_from([0, 1e-6, 0.01, 0.5, 0.99, 1]),
    width=st.sampled_from([1e-8, 1e-6, 1e-3, 0.1, 1]),
    most=st.sampled_from([3, 100, 10**4, 10**8]),
    seed=st.integers(0, 2**32),
)
def test_single_precision_never_hides_the_challenger(centre, width, most, seed):
    generator = np.random.default_rng(seed)
    tally, ladder = new_tally(30), new_ladder(30)
    tally.issued[:] = generator.integers(1, most, 30)
    # As under a top-two rule, the gaps leave all ratios close together.
    gaps = width * generator.uniform(1, 1.02, 30) / np.sqrt(tally.issued)
    tally.mean[:] = np.clip(min(centre + gaps.max(), 1) - gaps * (np.arange(30) > 0), 0, 1)
    assert_challengers_are_a_full_scans(ladder, tally, level=2 * width**2, slack=width / most)
    best = leader(ladder, tally)
    least = min(ratio(tally, best, arm, True) for arm in range(30) if arm != best)
    found = ratio(tally, best, hardest_to_tell(ladder, tally, best, True), True)
    assert found == pytest.approx(least, rel=1e-9, abs=most * 1e-15)
