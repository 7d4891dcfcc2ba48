"""Draws from distributions. Like a hash, each is a function of its key alone."""

import math

from numpy import uint64 as u64

from shprr.core.chance import hashed, uniform
from shprr.core.kernel import kernel


@kernel
def normal_of(key: u64) -> float:
    """A standard normal draw, by Box and Muller's method."""
    return math.sqrt(-2 * _log_uniform(key, 0)) * math.cos(2 * math.pi * uniform(key, 1))


@kernel
def beta_of(key: u64, a: float, b: float) -> float:
    """The share of the first of two Gamma draws, in logarithms: small shapes would underflow."""
    log_odds = _log_gamma_of(hashed(key, 0), a + (a < 1))
    log_odds -= _log_gamma_of(hashed(key, 1), b + (b < 1))
    least = min(a, b)
    if least < 1:
        # Gamma(a) is Gamma(a + 1) U^(1 / a). Dividing last keeps two infinities from meeting.
        first = _log_uniform(key, 2) * (least / a) if a < 1 else 0.0
        second = _log_uniform(key, 3) * (least / b) if b < 1 else 0.0
        log_odds += (first - second) / least
    odds = math.exp(-abs(log_odds))
    smaller = odds / (1 + odds)
    return smaller if log_odds < 0 else 1 - smaller


@kernel
def gamma_or_zero(shape: float, z: float, chance: float) -> float:
    """One try by Marsaglia and Tsang's method, from a normal and a uniform draw. Shape >= 1."""
    centre = shape - 1 / 3
    root = 1 + 1 / math.sqrt(9 * centre) * z
    cube = root * root * root
    # At most z^4 / (108 centre min(root, 1)) are rejected, which mostly spares the logarithms.
    if z * z * z * z < chance * 108 * centre * min(root, 1.0) or (
        root > 0 and math.log(1 - chance) < z * z / 2 + centre * (1 - cube + math.log(cube))
    ):
        return centre * cube
    return 0.0


@kernel
def _log_gamma_of(key: u64, shape: float) -> float:
    while True:
        draw = gamma_or_zero(shape, normal_of(hashed(key, 0)), uniform(key, 1))
        if draw:
            return math.log(draw)
        key = hashed(key, 2)


@kernel
def _log_uniform(key: u64, counter: int) -> float:
    return math.log(1 - uniform(key, counter))
