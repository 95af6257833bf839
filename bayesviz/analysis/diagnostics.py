"""How far Markov chains can be trusted, as defined by Vehtari et al. (2021).

Draws have the shape (chain, draw), then any batch. Chains that never move give nan.
"""

import numpy as np
import scipy  # It loads scipy.stats only once that is used.
from scipy import fft, special

from bayesviz.stats.numerics import Array, Reading, ahead, quiet

# Chains whose R-hat is above this have not yet converged.
R_HAT_LIMIT = 1.01


@quiet
def autocorrelation(series: Array) -> Array:
    """One chain's correlation with itself, at lags 0, 1, 2 and so on."""
    covariances = _autocovariances(series[None])[0]
    return covariances / covariances[0]


@quiet
def effective_size(draws: Array) -> Reading:
    """How many independent draws would be as informative: the bulk effective sample size."""
    chains = _normal_scores(_split(draws))
    count, length = chains.shape[:2]
    within, overall = _variances(chains)
    correlations = 1 - (within - _autocovariances(chains).mean(axis=0)) / overall
    correlations[0] = 1

    # Geyer (1992): add the lags in pairs, for as long as the pairs are positive and falling.
    last = max((length - 3) // 2, 0)
    even = correlations[0 : 2 * last + 1 : 2]
    pairs = even + correlations[1 : 2 * last + 2 : 2]
    place = ahead(np.arange(last + 1), pairs[0])
    stop = np.where(pairs > 0, last, place).min(axis=0)
    time = 2 * np.sum(np.minimum.accumulate(pairs), axis=0, where=place < stop) - 1
    leftover = np.where(pairs >= 0, even, np.maximum(even, 0))
    time = time + np.sum(leftover, axis=0, where=place == stop)

    size = count * length / np.maximum(time, 1 / np.log10(count * length))
    return np.where(overall > 0, size, np.nan)[()]


@quiet
def r_hat(draws: Array) -> Reading:
    """Near 1 if the halves of all the chains agree in both centre and spread, and larger if not."""
    halves = _split(draws)
    distances = abs(halves - np.median(halves, axis=(0, 1)))
    ratios = []
    for values in halves, distances:
        within, overall = _variances(_normal_scores(values))
        ratios.append(np.sqrt(overall / within))
    return np.fmax(*ratios)


def _split(draws: Array) -> Array:
    """Each chain as two, so that one which drifts disagrees with itself."""
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, -half:]])


def _normal_scores(chains: Array) -> Array:
    """Ranks on a normal scale, which have a variance even where the draws have none."""
    pooled = chains.reshape(-1, *chains.shape[2:])
    ranks = scipy.stats.rankdata(pooled, axis=0)
    return special.ndtri((ranks - 3 / 8) / (len(pooled) + 1 / 4)).reshape(chains.shape)


def _variances(chains: Array) -> tuple[Reading, Reading]:
    """The variance within a chain, and the variance overall."""
    within = chains.var(axis=1, ddof=1).mean(axis=0)
    between = chains.mean(axis=1).var(axis=0, ddof=1)
    return within, chains.var(axis=1).mean(axis=0) + between


def _autocovariances(chains: Array) -> Array:
    length = chains.shape[1]
    spectrum = fft.rfft(chains - chains.mean(axis=1, keepdims=True), 2 * length, axis=1)
    return fft.irfft(abs(spectrum) ** 2, 2 * length, axis=1)[:, :length] / length
