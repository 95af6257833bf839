"""A distribution known only from random draws."""

from types import SimpleNamespace

import numpy as np
from scipy import special

from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.panels import Panels
from bayesviz.stats.distributions.readable import Moments
from bayesviz.stats.distributions.stacked import one_by_one
from bayesviz.stats.distributions.tables import CountTable, stretch_for, through
from bayesviz.stats.numerics import Array, quiet

# The curve's knots, in log odds. Any with fewer draws than this beyond it is left out.
KNOTS, FEWEST_BEYOND = 2 * np.sinh(np.linspace(-2.1, 2.1, 19)), 12
# Where the curve is checked against the draws.
CHECKS = np.linspace(0.005, 0.995, 100)
# Counts in a narrower range than this are tallied one by one.
FEW_COUNTS = 40


@quiet
def from_draws(
    draws: Array, counts: bool = False, like: Marginal | None = None, lost: float = 0.0
) -> Marginal:
    """A distribution through the draws' quantiles, with an `error` of two standard errors.

    Draws run down the first axis, and a batch along any second. Draws of nan are left out.
    `like` has the same support, and tails at least as heavy: a moment that draws can't settle is
    then nan. `lost` is the share of the draws that can't be trusted.
    """
    if draws.ndim > 1:
        return one_by_one(
            lambda i: from_draws(np.moveaxis(draws, 0, -1)[i], counts), draws.shape[1:]
        )
    draws = np.sort(np.clip(draws[~np.isnan(draws)], -1e300, 1e300))
    first, last = like.support if like else (0 if draws[0] >= 0 else -np.inf, np.inf)
    found = (_tallied if counts else _smoothed)(draws, (float(first), float(last)))
    found.simulated, found.error = True, max(len(draws) ** -0.5, found.error) + lost

    # A mean of draws to some power settles only if it has a variance itself.
    finite_moments = np.inf if found.error < 0.06 else 0
    if like and finite_moments:
        near, far = like.isf(np.array([1e-6, 1e-12])) - like.median()
        finite_moments = np.log(1e6) / np.log(far / near)
    mean = draws.mean() if finite_moments > 1.95 else np.nan
    var = draws.var() if finite_moments > 3.9 else np.nan
    found.moments = _known(mean, var)
    return found


def _known(mean: float, var: float) -> Moments:
    return SimpleNamespace(mean=lambda: mean, var=lambda: var)


def _tallied(draws: Array, support: tuple[float, float]) -> CountTable:
    if draws[-1] - draws[0] < FEW_COUNTS:
        lasts = np.arange(draws[0], draws[-1] + 1)
    else:
        lasts = np.unique(np.quantile(draws, np.linspace(0, 1, FEW_COUNTS // 2), method="nearest"))
    tallies = np.diff(np.searchsorted(draws, lasts, "right"), prepend=0)
    return CountTable(lasts, tallies / len(draws), support, _known(np.nan, np.nan))


def _smoothed(draws: Array, support: tuple[float, float]) -> Panels:
    def at(levels: Array) -> Array:
        return draws[(levels * len(draws)).astype(np.intp)]

    stretch = stretch_for(at(CHECKS), np.ones(len(CHECKS)), support)
    levels = special.expit(KNOTS[special.expit(-abs(KNOTS)) * len(draws) >= FEWEST_BEYOND])
    for _ in range(3):
        t, distinct = np.unique(stretch.to_finite_t(at(levels)), return_index=True)
        if len(t) < 2:
            t, distinct = t + np.array([-1e-9, 1e-9]), np.array([0, -1])
        smooth = through(t, levels[distinct], 1 - levels[distinct], stretch)
        misses = abs(smooth.cdf(at(CHECKS)) - CHECKS)
        # Where the curve misses by more than chance would, it needs more knots.
        missed = CHECKS[misses > 2 * len(draws) ** -0.5]
        if not len(missed):
            break
        levels = np.append(levels, missed[::4])
    smooth.error = float(misses.max())
    smooth.corners = stretch.from_t(t)
    return smooth
