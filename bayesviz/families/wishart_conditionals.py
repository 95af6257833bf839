"""How one coordinate of a Normal-Inverse-Wishart belief bears on the others.

Regress the others on coordinate i. The slopes and residual covariance are independent of i's own
mean and variance, so truncating or pinning those leaves them as they were.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from bayesviz.core.declarations import Hyper
from bayesviz.core.summary import outer
from bayesviz.families import matrices
from bayesviz.families.normal import Normal
from bayesviz.families.other_variance import OtherSquares, OtherVariance
from bayesviz.marginals import Atoms, Marginal, Stacked, StudentT, Truncated
from bayesviz.marginals.averaged import Compound, quick
from bayesviz.numerics import Floats, quiet

ONE = Normal()


def coordinate(h: Hyper, i: int) -> Hyper:
    """The `Normal` model's hyperparameters for coordinate i."""
    shape, scale = (h["df"] - h["scale"].shape[-1] + 1) / 2, h["scale"][..., i, i] / 2
    return {"mean": h["mean"][..., i][()], "kappa": h["kappa"], "shape": shape, "scale": scale}


@dataclass(frozen=True)
class Held:
    """Coordinate i's mean or variance, as `held` is 0 or 1, is pinned or truncated to `law`.

    Likewise, `which` is 0 for the target's mean or total, and 1 for its variance or squares.
    """

    h: Hyper
    i: int
    held: int
    law: Marginal

    def marginal(self, target: int, which: int) -> Marginal:
        if target == self.i:
            return self._own(which)
        own = self._own(which)
        if (which or isinstance(own, Compound)) and (shape := self.law.batch.shape):
            # Each step of a path needs a table of its own.
            return Stacked(lambda index: self._step(index).marginal(target, which), shape)
        line = Regression(self.h, self.i, target)
        return line.variance(own) if which else line.total(own, m=1, noise=0)

    def predictive(self, m: Floats, target: int, which: int) -> Marginal:
        line = Regression(self.h, self.i, target)
        if which and m > 1 and target != self.i:
            return OtherSquares(line.variance(self._own(1)), m - 1)
        own = ONE.predictive_given(coordinate(self.h, self.i), self.held, self.law, m, which)
        return own if which or target == self.i else line.total(own, m, noise=1)

    def _own(self, which: int) -> Marginal:
        if which == self.held:
            return self.law
        return ONE.marginal_given(coordinate(self.h, self.i), self.held, self.law, which)

    def _step(self, index: tuple[int, ...]) -> "Held":
        h, (low, high) = {name: values[index] for name, values in self.h.items()}, self.law.support
        whole = ONE.marginal(coordinate(h, self.i), self.held)
        law = Atoms.at(low) if low == high else Truncated(whole, low, high)
        return Held(h, self.i, self.held, law)


class Regression:
    """Coordinate `target` regressed on coordinate i."""

    def __init__(self, h: Hyper, i: int, target: int) -> None:
        scale = h["scale"]
        self.own_scale, self.kappa = scale[..., i, i], h["kappa"]
        self.own_mean, self.mean = h["mean"][..., i], h["mean"][..., target]
        self.slope = scale[..., i, target] / self.own_scale
        self.residual = scale[..., target, target] - self.slope * scale[..., i, target]
        self.df = h["df"] - scale.shape[-1] + 2
        self.slope_law = StudentT(self.df, self.slope, self.residual / self.own_scale)

    def total(self, own: Marginal, m: Floats, noise: float) -> Marginal:
        """The target's total of m, from i's. With no noise, that is m times its mean."""
        if isinstance(own, Atoms):
            return self.total_given(own.values[0] + own.batch, m, noise)
        return _OtherTotal(self, own, m, noise)

    def total_given(self, own_total: Floats, m: Floats, noise: float) -> StudentT:
        gap = np.clip(own_total / m - self.own_mean, -1e100, 1e100)
        spread = self.residual * (1 / self.kappa + noise / m + gap**2 / self.own_scale)
        return StudentT(self.df, m * (self.mean + self.slope * gap), m**2 * spread)

    def variance(self, own: Marginal) -> OtherVariance:
        return OtherVariance(own, self.own_scale, self.slope_law, self.residual)


class _OtherTotal(Compound):
    """Its moments follow from the held coordinate's. Quadrature can miss that they diverge."""

    def __init__(self, line: Regression, own: Marginal, m: Floats, noise: float) -> None:
        super().__init__(quick(own), lambda total: line.total_given(total, m, noise))
        self.slope = line.slope_law

    @quiet
    def mean(self) -> Floats:
        # The slope can take either sign, so an infinite mean leaves this one undefined.
        own = self.mixing.mean()
        return np.where(np.isfinite(own), self.kernel(own).mean(), np.nan)[()]

    @quiet
    def var(self) -> Floats:
        carried = (self.slope.var() + self.slope.loc**2) * self.mixing.var()
        total = self.kernel(self.mixing.mean()).var() + carried
        return np.where(np.isnan(self.mean()), np.nan, np.where(total >= 0, total, np.inf))[()]


def draw_rest(
    h: Hyper, i: int, held: int, values: Floats, rng: RandomState
) -> tuple[Floats, Floats]:
    """Mean vectors and covariance matrices, given values of coordinate i's mean or variance."""
    own_mean, own_variance = ONE.draw(coordinate(h, i), held, values, rng).T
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
