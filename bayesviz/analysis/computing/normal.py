"""The normal (Laplace) approximation: match the log density's peak and its curvature there."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.computing.target import Target
from bayesviz.stats.distributions import Gaussian
from bayesviz.stats.numerics import Array, Numbers, quiet, remembered


@dataclass(frozen=True)
class Unbounding:
    """A change of scale that sends these bounds to infinity. With no bounds it changes nothing."""

    low: float = -np.inf
    high: float = np.inf

    @property
    def name(self) -> str:
        """The new scale: "logit", "log" or "raw"."""
        return ("raw", "log", "logit")[np.isfinite([self.low, self.high]).sum()]

    @quiet
    def forward(self, x: Numbers) -> Numbers:
        """A value on the new scale."""
        if self.name == "raw":
            return x
        above, below = self._distances(x)
        return np.log(above) - np.log(below)

    @quiet
    def back(self, u: Numbers) -> Numbers:
        """A value on the old scale."""
        if self.name == "raw":
            return u
        if self.name == "logit":
            return self.low + (self.high - self.low) * special.expit(u)
        return self.low + np.exp(u) if np.isfinite(self.low) else self.high - np.exp(-u)

    @quiet
    def log_jacobian(self, x: Numbers) -> Numbers:
        """The log of dx/du, at x."""
        above, below = self._distances(x)
        width = self.high - self.low if self.name == "logit" else 1
        return np.log(above * below / width)

    def _distances(self, x: Numbers) -> tuple[Numbers, Numbers]:
        above = np.maximum(x - self.low, 0) if np.isfinite(self.low) else 1
        below = np.maximum(self.high - x, 0) if np.isfinite(self.high) else 1
        return above, below


@dataclass(frozen=True)
class NormalApproximation:
    """A normal distribution for the unknowns, each on its own scale."""

    scales: list[Unbounding]
    mode: Array
    covariance: Array
    focus: int

    @property
    def normal(self) -> Gaussian:
        """The distribution of the unknown in focus, on its scale."""
        return Gaussian(self.mode[self.focus], np.sqrt(self.covariance[self.focus, self.focus]))

    def cdf(self, x: Numbers) -> Numbers:
        """Of the unknown in focus, back on the raw scale."""
        return self.normal.cdf(self.scales[self.focus].forward(x))

    @quiet
    def pdf(self, x: Numbers) -> Array:
        """Of the unknown in focus, back on the raw scale."""
        scale = self.scales[self.focus]
        return np.nan_to_num(np.exp(self.normal.logpdf(scale.forward(x)) - scale.log_jacobian(x)))

    def contour(self, level: float) -> Array:
        """For two unknowns: the outline on the raw scale that holds this much probability."""
        angles, radius = np.linspace(0, 2 * np.pi, 73), np.sqrt(-2 * np.log1p(-level))
        circle = radius * np.array([np.cos(angles), np.sin(angles)])
        ellipse = self.mode[:, None] + np.linalg.cholesky(self.covariance) @ circle
        return np.array([scale.back(u) for scale, u in zip(self.scales, ellipse, strict=True)])


@remembered
@quiet
def normal_approximation(target: Target, unbounded: bool = False) -> NormalApproximation:
    """At the highest peak, on the raw scale or on one where each unknown has no bounds."""
    scales = [
        Unbounding(*map(float, marginal.support)) if unbounded else Unbounding()
        for marginal in target.marginals
    ]

    def log_density(u: Array) -> Array:
        x = np.array([scale.back(row) for scale, row in zip(scales, u, strict=True)])
        jacobians = (scale.log_jacobian(row) for scale, row in zip(scales, x, strict=True))
        return np.nan_to_num(target.log_density(x) + sum(jacobians), nan=-1e300, neginf=-1e300)

    # The best of some draws say where to start, and give axes along which the peak is round.
    draws = np.array([s.forward(row) for s, row in zip(scales, target.draws(400), strict=True)])
    best = draws[:, np.argsort(-log_density(draws), kind="stable")[:200]]
    values, vectors = np.linalg.eigh(np.atleast_2d(np.corrcoef(best)))
    start, axes = best[:, :1], best.std(axis=1)[:, None] * vectors * np.sqrt(abs(values))

    def at(steps: Array) -> Array:
        return log_density(start + axes @ steps)

    count = len(scales)
    options = {"initial_simplex": np.eye(count + 1, count, -1) / 4, "xatol": 1e-5, "fatol": 1e-6}
    peak = optimize.minimize(
        lambda steps: -at(steps[:, None])[0], np.zeros(count), method="Nelder-Mead", options=options
    ).x
    curvatures = []
    for h in 0.01, 0.02:
        shifts, curvature = h * np.eye(count), np.empty((count, count))
        for i, k in np.ndindex(count, count):
            along, across = shifts[i] + shifts[k], shifts[i] - shifts[k]
            heights = at(np.transpose([peak + along, peak - along, peak + across, peak - across]))
            curvature[i, k] = (heights[2] + heights[3] - heights[0] - heights[1]) / (4 * h**2)
        curvatures.append(curvature)

    # At a corner or a bound, the curvature that is measured depends on the size of the step.
    fine, coarse = curvatures
    smooth = np.allclose(fine, coarse, rtol=0, atol=0.05 * abs(fine).max())
    if not (smooth and abs(fine).max() < 1e12 and np.linalg.eigvalsh(fine).min() > 1e-6):
        raise NoAnswerError(
            "A normal approximation needs a smooth peak, and on this scale the posterior has none: "
            "it is flat, or highest at a bound or a corner."
        )
    covariance = axes @ np.linalg.inv(fine) @ axes.T
    return NormalApproximation(scales, start[:, 0] + axes @ peak, covariance, target.focus)
