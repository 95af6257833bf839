"""Ways to deal a summary back out into rows, for pages that need an order."""

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.random_draws import wide
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Array


def deal_labels(counts: Array, sizes: Array, rng: RandomState) -> Array:
    """Shuffle labelled cards into hands of these sizes, and count each label in each hand."""
    if np.all(sizes == 1):
        labels = np.repeat(np.arange(len(counts)), counts.astype(np.int64))
        return np.eye(len(counts))[rng.permutation(labels)]
    left, hands = counts.astype(np.int64).tolist(), np.zeros((len(sizes), len(counts)))
    generator = wide(rng, sizes)
    for hand, size in zip(hands, sizes.astype(np.int64).tolist(), strict=True):
        for label in range(len(left)):
            later = sum(left[label + 1 :])
            drawn = generator.binomial(size, left[label] / max(left[label] + later, 1))
            taken = min(max(drawn, size - later), left[label])
            hand[label], left[label], size = taken, left[label] - taken, size - taken
    return hands


def deal_values(data: Summary, sizes: Array, rng: RandomState) -> Summary:
    """Bell-shaped rows, stretched so that they pool to exactly this mean and scatter."""
    width = data.total.shape[-1]
    means = rng.standard_normal((len(sizes), width)) / np.sqrt(sizes)[:, None]
    means -= np.average(means, axis=0, weights=sizes)
    inner = (sizes - 1)[:, None, None] * np.eye(width)
    have, own_axes = np.linalg.eigh((means.T * sizes) @ means + inner.sum(axis=0))
    scale = np.sqrt(np.diagonal(data.scatter))
    safe = np.where(scale > 0, scale, 1)
    want, axes = np.linalg.eigh(data.scatter / np.outer(safe, safe))
    ratio = np.where(have > 1e-12, np.maximum(want, 0) / np.maximum(have, 1e-12), 0)
    stretch = scale[:, None] * (axes * np.sqrt(ratio)) @ own_axes.T
    total = (data.mean + means @ stretch.T) * sizes[:, None]
    return Summary.of(total, weight=sizes, count=sizes, scatter=stretch @ inner @ stretch.T)
