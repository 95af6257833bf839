"""How one coordinate of a Normal-Inverse-Wishart belief bears on the others.

Regress the others on coordinate i. The slopes and residual covariance are independent of i's own
mean and variance, so truncating or pinning those leaves them as they were.
"""

import numpy as np
from numpy.random import RandomState
from scipy import interpolate, special

from bayesviz.core.declarations import Hyper
from bayesviz.core.summary import outer
from bayesviz.families import matrices
from bayesviz.marginals import (
    Average,
    Gamma,
    InverseGamma,
    Marginal,
    Moved,
    StudentT,
    compound,
)
from bayesviz.marginals.averaged import Compound, quick
from bayesviz.marginals.base import elementwise
from bayesviz.marginals.tabulated import Tabulated
from bayesviz.numerics import Floats, ahead, normal_lattice, quiet, stack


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

    def variance(self, own: Marginal) -> Marginal:
        return _TargetVariance(self, own)

    def squares(self, own_variance: Marginal, m: Floats) -> Marginal:
        return _TargetSquares(self.variance(own_variance), m - 1)


class _TargetSquares(Compound):
    """A variance times a chi-square. Its moments come from the variance's, which are exact."""

    def __init__(self, variance: Marginal, df: Floats) -> None:
        # The lattice leaves small steps in the variance's cdf, which the table must not follow.
        mixing = variance if variance.batch.ndim else Tabulated(variance, smallest_bend=0.01)
        super().__init__(mixing, lambda v: Gamma(df / 2, 0.5 / v))
        self.df = df

    def mean(self) -> Floats:
        return self.df * self.mixing.mean()

    @quiet
    def var(self) -> Floats:
        return self.df * ((self.df + 2) * self.mixing.var() + 2 * self.mixing.mean() ** 2)


class _TargetVariance(Average):
    """Residual variance + slope² × own variance, averaged over a lattice of the last two."""

    @quiet
    def __init__(self, line: Regression, own: Marginal) -> None:
        self.line, self.own, batch = line, own, own.batch
        self.slope = StudentT(line.df, line.slope, line.residual / line.own_scale)
        self.residual = InverseGamma(line.df / 2, line.residual / 2)
        first, second, weights = normal_lattice(*((89, 55) if batch.ndim else (987, 610)))
        slopes = _at_scores(self.slope, first, batch)
        # Own quantiles can be costly, and their logs are smooth.
        scores = np.linspace(second.min(), second.max(), 13 if batch.ndim else 97)
        logs = np.log(np.clip(_at_scores(quick(own), scores, batch), 1e-200, 1e200))
        shifts = slopes**2 * np.exp(interpolate.PchipInterpolator(scores, logs)(second))
        scales = (line.residual + line.own_scale * (slopes - line.slope) ** 2) / 2

        def given(row: Floats) -> Marginal:
            shape = row.shape[: row.ndim - batch.ndim] + batch.shape
            residual = InverseGamma((line.df + 1) / 2, scales.reshape(shape))
            return Moved(residual, shifts.reshape(shape), 1)

        super().__init__(given, ahead(np.arange(len(weights)), batch), ahead(weights, batch))

    @property
    def support(self) -> tuple[Floats, Floats]:
        return 0.0, np.inf

    @elementwise
    def logpdf(self, x: Floats) -> Floats:
        # At a high correlation the residual is too narrow to fill the gaps in the lattice,
        # so the density is averaged over a short stretch instead.
        width, filler = (np.ptp(stack(*law.extent(0.16)), axis=0) for law in (self, self.residual))
        gappy, step = filler < width / 8, width / 12
        if not np.any(gappy):
            return super().logpdf(x)
        smooth = self.log_between(x - step, x + step) - np.log(2 * step)
        return smooth if np.all(gappy) else np.where(gappy, smooth, super().logpdf(x))

    @quiet
    def mean(self) -> Floats:
        return self.residual.mean() + self._mean_squared_slope() * self.own.mean()

    def _mean_squared_slope(self) -> Floats:
        return self.line.slope**2 + self.residual.mean() / self.line.own_scale

    @quiet
    def var(self) -> Floats:
        # Given the residual variance, the slope is normal with that variance over own_scale.
        scale, mean, spread = self.line.own_scale, self.own.mean(), self.own.var()
        typical, wobble = self.residual.mean() / scale, self.residual.var() / scale**2
        of_residual = wobble * ((scale + mean) ** 2 + spread)
        of_slope = 4 * self.line.slope**2 * typical + 2 * (wobble + typical**2)
        total = (
            of_residual + of_slope * (mean**2 + spread) + spread * self._mean_squared_slope() ** 2
        )
        return np.where(np.isnan(total), np.inf, total)[()]

    @quiet
    def extent(self, tail: float) -> tuple[Floats, Floats]:
        # Move one source of spread at a time from the centre, and add the moves in quadrature.
        residual, own = (sum(law.extent(0.4)) / 2 for law in (self.residual, self.own))
        slope = self.line.slope
        low, high = self.slope.extent(tail)
        squares = np.clip(0, low, high) ** 2, np.maximum(low**2, high**2)
        below, above = (
            np.hypot(np.hypot(r - residual, (v - own) * slope**2), (b - slope**2) * own)
            for r, v, b in zip(
                self.residual.extent(tail), self.own.extent(tail), squares, strict=True
            )
        )
        centre = residual + slope**2 * own
        return centre - below, centre + above


def _at_scores(law: Marginal, scores: Floats, batch: Floats) -> Floats:
    """The quantiles that match these normal scores."""
    tails, upper = special.ndtr(-abs(scores)), scores > 0
    values = np.empty(scores.shape + batch.shape)
    values[upper] = law.isf(ahead(tails[upper], batch))
    values[~upper] = law.ppf(ahead(tails[~upper], batch))
    return values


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
