"""A distribution that is known only from random draws."""

import numpy as np
from scipy import special

from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.joint import stretch_for
from bayesviz.stats.distributions.stacked import SideBySide
from bayesviz.stats.distributions.tables import CountTable, through
from bayesviz.stats.numerics import Array

# The curve passes through the draws' quantiles at these normal scores.
SCORES = np.linspace(-2.6, 2.6, 11)
# Counts in a narrower range than this are tallied one by one.
FEW_COUNTS = 40


def from_draws(draws: Array, counts: bool) -> Marginal:
    """Draws run down the first axis, and a batch along any second. Draws of nan are left out."""
    if draws.ndim == 1:
        return _single(draws, counts, ())
    return SideBySide([_single(column, counts, (1,)) for column in draws.T])


def _single(draws: Array, counts: bool, batch: tuple[int, ...]) -> Marginal:
    draws = np.sort(np.clip(draws[~np.isnan(draws)], -1e100, 1e100))
    # This is about two standard errors of a probability.
    error = len(draws) ** -0.5
    support = (0.0 if draws[0] >= 0 else -np.inf, np.inf)
    places = np.unique(np.quantile(draws, special.ndtr(SCORES), method="nearest"))

    def moments() -> tuple[Array, Array]:
        return np.full(batch, draws.mean())[()], np.full(batch, draws.var())[()]

    found: Marginal
    if counts:
        if draws[-1] - draws[0] < FEW_COUNTS:
            places = np.arange(draws[0], draws[-1])
        else:
            places = np.quantile(draws, np.linspace(0, 1, FEW_COUNTS // 2), method="nearest")
        lasts = np.unique([draws[0], *places, draws[-1]])
        masses = np.diff(np.searchsorted(draws, lasts, "right"), prepend=0) / len(draws)
        found = CountTable(lasts, masses.reshape(-1, *batch), support, moments, error)
    else:
        stretch = stretch_for(draws, np.ones(len(draws)), support)
        below = (np.searchsorted(draws, places).reshape(-1, *batch) + 0.5) / len(draws)
        found = through(stretch.to_t(places), below, 1 - below, stretch, error, moments)
    found.simulated = True
    return found
