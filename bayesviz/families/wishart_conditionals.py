"""How one coordinate of a Normal-Inverse-Wishart belief bears on the others.

Regress the others on coordinate i. The slopes and residual covariance are independent of i's own
mean and variance, so truncating or pinning those leaves them as they were.
"""

import numpy as np
from numpy.random import RandomState

from bayesviz.core.declarations import Hyper
from bayesviz.core.summary import outer
from bayesviz.families import matrices
from bayesviz.families.other_variance import OtherSquares, OtherVariance
from bayesviz.marginals import Marginal, StudentT, compound
from bayesviz.numerics import Floats


class Regression:
    """Coordinate `target` regressed on coordinate i."""

    def __init__(self, h: Hyper, i: int, target: int) -> None:
        scale = h["scale"]
        self.own_scale, self.kappa = scale[..., i, i], h["kappa"]
        self.own_mean, self.mean = h["mean"][..., i], h["mean"][..., target]
        self.slope = scale[..., i, target] / self.own_scale
        self.residual = scale[..., target, target] - self.slope * scale[..., i, target]
        self.df = h["df"] - scale.shape[-1] + 2

    def total(self, own: Marginal, m: Floats, noise: float) -> Marginal:
        """The target's total of m, from i's. With no noise, that is m times its mean."""

        def given(own_total: Floats) -> Marginal:
            gap = np.clip(own_total / m - self.own_mean, -1e100, 1e100)
            spread = self.residual * (1 / self.kappa + noise / m + gap**2 / self.own_scale)
            return StudentT(self.df, m * (self.mean + self.slope * gap), m**2 * spread)

        return compound(own, given)

    def variance(self, own: Marginal) -> OtherVariance:
        slope = StudentT(self.df, self.slope, self.residual / self.own_scale)
        return OtherVariance(own, self.own_scale, slope, self.residual)

    def squares(self, own_variance: Marginal, m: Floats) -> Marginal:
        return OtherSquares(self.variance(own_variance), m - 1)


def draw_rest(
    h: Hyper, i: int, own_mean: Floats, own_variance: Floats, rng: RandomState
) -> tuple[Floats, Floats]:
    """Mean vectors and covariance matrices, given coordinate i's mean and variance."""
    size, rest = len(own_mean), np.delete(np.arange(len(h["mean"])), i)
    scale, d = h["scale"], len(rest)
    slope = scale[rest, i] / scale[i, i]
    residual_scale = scale[np.ix_(rest, rest)] - outer(slope, scale[i, i])
    # Bartlett's decomposition of a Wishart draw, inverted.
    bartlett = np.tril(rng.standard_normal((size, d, d)), -1)
    bartlett += np.sqrt(rng.chisquare(h["df"] - np.arange(d), (size, d)))[..., None] * np.eye(d)
    root = np.zeros((size, d + 1, d))
    root[:, rest] = matrices.root(residual_scale) @ np.swapaxes(np.linalg.inv(bartlett), -1, -2)
    slope_noise, mean_noise = (root @ rng.standard_normal((2, size, d, 1)))[..., 0]
    slopes = scale[:, i] / scale[i, i] + slope_noise / np.sqrt(scale[i, i])
    mean = (
        h["mean"] + slopes * (own_mean - h["mean"][i])[:, None] + mean_noise / np.sqrt(h["kappa"])
    )
    mean[:, i] = own_mean
    return mean, root @ np.swapaxes(root, -1, -2) + outer(slopes, own_variance)
