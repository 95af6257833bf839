"""A tail probability that is too small for a float, from the log density alone."""

from collections.abc import Callable

import numpy as np
from scipy import special

from bayesviz.stats.integration.stretch import Stretch
from bayesviz.stats.numerics import Array, Numbers, ahead, log_sum

# So far out, a density falls at a nearly steady rate, and three nodes give nine digits.
NODES, WEIGHTS = special.roots_laguerre(3)
# So many counts are added one by one.
FIRST_COUNTS = 6


def log_far_integral(
    log_density: Callable[[Array], Array], support: tuple[Numbers, Numbers], y: Array, outward: int
) -> Array:
    """The log of the area beyond y. `outward` is 1 for the upper tail, and -1 for the lower."""
    # On the scale of its log, a power of y falls at a steady rate too.
    stretch = Stretch(np.fmin.reduce(support[0], None), np.fmax.reduce(support[1], None))
    start = stretch.to_u(y)

    def log_height(distance: Array) -> Array:
        u = start + outward * distance
        return log_density(stretch.from_u(u)) + stretch.log_dx_du(u)

    step = 1e-7 * np.maximum(np.abs(start), 1e-3)
    here, beyond = log_height(ahead([0, 1], y) * step)
    rate = (here - beyond) / step
    nodes, weights = ahead(NODES, y), ahead(WEIGHTS, y)
    return log_sum(log_height(nodes / rate) + nodes + np.log(weights / rate))


def log_far_sum(log_mass: Callable[[Array], Array], first: Array, outward: int) -> Array:
    """The log probability of the count `first` and all those beyond it."""
    logs = log_mass(first + outward * ahead(np.arange(FIRST_COUNTS), first))
    # The rest are a geometric series, with the ratio that holds at their mean distance.
    distance = 1 / np.expm1(logs[-2] - logs[-1])
    span = np.fmax(np.round(distance), 1)
    rest = log_mass(first + outward * (FIRST_COUNTS + span * ahead([0, 1, 2], first)))
    fall, next_fall = -np.diff(rest, axis=0) / span
    bend = (next_fall - fall) / span
    fall = fall + bend * (distance / (1 + bend * distance**2) - (span - 1) / 2)
    log_rest = rest[0] - np.where(fall > 0, np.log(-np.expm1(-fall)), 0)
    return np.logaddexp(log_sum(logs), log_rest)
