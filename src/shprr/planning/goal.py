"""What a plan must reach: a success probability, or an expected loss."""

import math
from dataclasses import dataclass, replace

from scipy.special import ndtri

from shprr.errors import InputError
from shprr.planning.points import Point, Shortfall
from shprr.statistics.intervals import SIGNIFICANCE, Estimate

DEFAULT_SP = 0.9
FRESH_PER_SEED = 4
PLAINLY = 0.01  # the significance at which a search stops adding seeds


@dataclass(frozen=True)
class Goal:
    """Each is an upper limit on a mean. That of an SP is on the share of runs that fail."""

    metric: str  # "sp", "loss" or "loss_share"
    allowed: float
    fresh: int  # the seeds that confirm a budget

    @property
    def target(self) -> float:
        return round(1 - self.allowed, 12) if self.metric == "sp" else self.allowed

    def __str__(self) -> str:
        if self.metric == "loss_share":
            return f"an expected loss of {100 * self.target:g}%"
        return f"{'an SP' if self.metric == 'sp' else 'an expected loss'} of {self.target:g}"

    def miss(self, point: Point, significance: float = SIGNIFICANCE) -> Estimate:
        """The mean that must stay low. Blind guesses meet no goal."""
        if not point.pulls:
            return Estimate(math.inf, math.inf, math.inf)
        return self._shortfall(point).among(point.seeds, significance)

    def aim(self, size: float = 1.0) -> float:
        """The largest mean whose interval on the fresh seeds would stay within the limit."""
        variance = self.allowed * max(size - self.allowed, 0) / self.fresh
        return self.allowed + float(ndtri(SIGNIFICANCE / 2)) * math.sqrt(variance)

    def is_likely(self, point: Point) -> bool:
        """Whether fresh seeds like these would confirm the budget."""
        return self.miss(point).value <= self.aim(self._shortfall(point).size)

    def is_decided(self, point: Point, seeds: int, limit: float | None = None) -> bool:
        """Whether the rest of so many seeds could hardly take the mean across a limit.

        By default that is the limit of `is_likely`.
        """
        if point.seeds == seeds:
            return True
        limit = self.aim(self._shortfall(point).size) if limit is None else limit
        # Only the seeds that are left can move the mean, so it is as certain as one on more.
        worth = point.seeds * seeds // (seeds - point.seeds)
        _, low, high = self.miss(point._replace(seeds=worth), PLAINLY)
        # A loss never passes early, since its first seeds may all miss a rare, large one.
        return low > limit or (high <= limit and self.metric == "sp")

    def is_falling_short(self, point: Point) -> bool:
        """Whether the rest of the fresh seeds could hardly confirm the budget."""
        return self.is_decided(point, self.fresh) and not self.is_likely(point)

    def is_met(self, point: Point) -> bool:
        return self.miss(point).high <= self.allowed

    def is_ruled_out(self, point: Point) -> bool:
        return self.miss(point).low > self.allowed

    def eased_to(self, point: Point) -> "Goal":
        """The hardest goal of this kind that the point meets."""
        return replace(self, allowed=self.miss(point).high)

    def _shortfall(self, point: Point) -> Shortfall:
        return Shortfall(1 - point.sp) if self.metric == "sp" else getattr(point, self.metric)


def goal_of(target_sp: float | None, target_loss: float | str | None, seeds: int) -> Goal:
    fresh = FRESH_PER_SEED * seeds
    if target_loss is not None:
        if target_sp is not None:
            raise InputError("--target-sp and --target-loss exclude each other. Give one.")
        return Goal(*_loss_limit(str(target_loss).strip()), fresh)
    target_sp = DEFAULT_SP if target_sp is None else target_sp
    if not 0 < target_sp < 1:
        raise InputError(f"The target SP must be between 0 and 1, such as 0.9, not {target_sp:g}.")
    goal = Goal("sp", 1 - target_sp, fresh)
    if goal.aim() < 0:
        raise InputError(
            f"{seeds:,} seeds are too few to confirm {goal}. Give at least {1 / goal.allowed:,.0f}."
        )
    return goal


def _loss_limit(text: str) -> tuple[str, float]:
    try:
        limit = float(text.removesuffix("%"))
    except ValueError:
        limit = math.nan
    if not 0 < limit < math.inf:
        raise InputError(
            "The target loss must be over 0: an amount such as 0.005, or a share of the best mean "
            f"such as 1%, not {text!r}."
        )
    return ("loss_share", limit / 100) if text.endswith("%") else ("loss", limit)
