"""One coordinate's variance under an inverse Wishart belief, when another's law is replaced."""

from functools import cached_property

import numpy as np
from scipy import special

from bayesviz.families.log_spline import LogSpline
from bayesviz.families.normal_conditionals import VarianceGivenRange
from bayesviz.marginals import Gamma, InverseGamma, Marginal, StudentT
from bayesviz.numerics import Floats, ahead, legendre_rule, log_sum, quiet

# The integrals leave out tails this small, which a normal law has this many sds out.
NEGLIGIBLE, REACH = 1e-15, 8


class OtherVariance(LogSpline):
    """W = R + B²V, where V follows `own`, and R and B are a regression's residual and slope.

    The integrals are in units where 1/R is a chi-square and B is Normal(`pull`, R). Given V, the
    pairs (R, B) that make one W lie on an arc, along which the correlation is tanh(z).
    """

    def __init__(self, own: Marginal, own_scale: float, slope: StudentT, squares: float) -> None:
        self.own, self.own_scale, self.slope, self.df = own, own_scale, slope, slope.df
        self.residual = InverseGamma(self.df / 2, squares / 2)
        self.unit, self.pull = squares, abs(slope.loc) / np.sqrt(slope.spread)
        self._cap = 1e240 * min(own_scale, 1e60)

    @cached_property
    def _residual_range(self) -> Floats:
        return np.array([self.residual.ppf(NEGLIGIBLE), self.residual.isf(NEGLIGIBLE)]) / self.unit

    @cached_property
    def _own_range(self) -> Floats:
        """The least and greatest V that matter."""
        if isinstance(self.own, VarianceGivenRange):
            low, high = self.own.bounds(NEGLIGIBLE)
        else:
            low, high = self.own.ppf(NEGLIGIBLE), self.own.isf(NEGLIGIBLE)
        # The floats leave no room to integrate a law that starts so near their end.
        return np.minimum([low, high if low < 1e-50 * self._cap else low], self._cap)

    def _slope_range(self, w: Floats, v: Floats = 0) -> tuple[Floats, Floats]:
        """The least and greatest |B| that matter to this W, if V is at least v."""
        # B is within REACH sds of `pull`. Its variance is in R's range, and at most w - B²v.
        reach, shrink = REACH * np.sqrt(self._residual_range[1]), 1 + REACH**2 * v
        half = REACH * np.sqrt(np.maximum(w - self.pull**2 * (v / shrink), 0) / shrink)
        low = np.maximum(self.pull - reach, self.pull / shrink - half)
        high = np.minimum(self.pull + reach, self.pull / shrink + half)
        # Where R is tiny beside w, rounding alone could cut off the arc.
        return np.maximum(low, 0) * (1 - 1e-14), high * (1 + 1e-14)

    def first_knots(self) -> Floats:
        (least, most), own = self._residual_range, self._own_range / self.own_scale
        flattest, steepest = self._slope_range(np.inf)
        low, high = least + flattest**2 * own[0], most + steepest**2 * own[1]
        if self._own_range[0] < self._own_range[1] == self._cap:
            # Stop well before the cap on V shows.
            high = 1e-30 * own[1]
        middle = np.clip(np.mean(self.own.extent(0.4)) / self.own_scale, *own)
        centre = np.log(1 / self.df + (self.pull**2 + 1 / self.df) * middle)
        width = 1 / np.hypot(self.pull * np.sqrt(self.df), np.sqrt(self.df))
        start, end = np.arcsinh((np.log([low, high]) - centre) / width)
        return centre + width * np.sinh(np.linspace(start, end, 21))

    def log_height(self, u: Floats) -> Floats:
        w = np.exp(u)
        v, log_weights = self._own_nodes(w)
        terms = log_weights + self._log_height_given(w, v / self.own_scale)
        return log_sum(np.where(np.isnan(terms), -np.inf, terms))

    def _own_nodes(self, w: Floats) -> tuple[Floats, Floats]:
        """Values of V for each W, crowded where they give it most often, and their log weights."""
        first, last = self._own_range
        if last - first < 1e-12 * last:
            return np.array([[last]]), 0.0
        (least, most), (flattest, steepest) = self._residual_range, self._slope_range(w)
        likeliest = (w - 1 / self.df) / (self.pull**2 + 1 / self.df)
        places = [(w - most) / steepest**2, likeliest, (w - least) / flattest**2]
        low, centre, high = np.log(
            np.clip(np.multiply(places, self.own_scale), first, last) / first
        )
        width = min(2 / (self.pull * np.sqrt(self.df)), 1)
        start, end = np.arcsinh((low - centre) / width), np.arcsinh((high - centre) / width)
        shares, weights = (ahead(part, w) for part in legendre_rule(int(32 + 100 / self.df)))
        steps = start + shares * (end - start)
        v = np.clip(first * np.exp(centre + width * np.sinh(steps)), first, last)
        return v, self.own.logpdf(v) + np.log(v * weights * np.cosh(steps) * (end - start))

    def _log_height_given(self, w: Floats, v: Floats) -> Floats:
        longest, power = np.sqrt(w / v), self.df + 1
        by_residual = [np.arccosh(np.sqrt(np.maximum(w / r, 1))) for r in self._residual_range]
        by_slope = [np.arctanh(np.minimum(b / longest, 1)) for b in self._slope_range(w, v)]
        start, end = (
            np.maximum(by_residual[1], by_slope[0]),
            np.minimum(by_residual[0], by_slope[1]),
        )
        # The integrand is even in z and vanishes at any other end, which suits the midpoint rule.
        size = int(20 + 50 / self.df)
        z = start + (end - start) * ahead((np.arange(size) + 0.5) / size, start)
        precision, b = np.cosh(z) ** 2 / w, longest * np.tanh(z)
        relative = precision / power
        logs = (power * (np.log(relative) - (relative - 1)) - precision * (b - self.pull) ** 2) / 2
        both_signs = np.exp(logs) * (1 + np.exp(-2 * self.pull * b * precision))
        return np.log(both_signs.sum(axis=0) * (end - start) * longest)

    @quiet
    def mean(self) -> Floats:
        return self.residual.mean() + self._mean_squared_slope() * self.own.mean()

    def _mean_squared_slope(self) -> Floats:
        return self.slope.loc**2 + self.residual.mean() / self.own_scale

    @quiet
    def var(self) -> Floats:
        # Given the residual variance, the slope is normal with that variance over own_scale.
        scale, mean, spread = self.own_scale, self.own.mean(), self.own.var()
        typical, wobble = self.residual.mean() / scale, self.residual.var() / scale**2
        of_residual = wobble * ((scale + mean) ** 2 + spread)
        of_slope = 4 * self.slope.loc**2 * typical + 2 * (wobble + typical**2)
        total = (
            of_residual + of_slope * (mean**2 + spread) + spread * self._mean_squared_slope() ** 2
        )
        return np.where(np.isnan(total), np.inf, total)[()]

    @quiet
    def extent(self, tail: float) -> tuple[Floats, Floats]:
        # Move one source of spread at a time from the centre, and add the moves in quadrature.
        residual, own = (sum(law.extent(0.4)) / 2 for law in (self.residual, self.own))
        slope = self.slope.loc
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


class OtherSquares(LogSpline):
    """The variance times a chi-square, so that their logs add."""

    def __init__(self, variance: OtherVariance, df: Floats) -> None:
        self.variance, self.df, self.unit = variance, df, variance.unit
        self.chi_square = Gamma(df / 2, 0.5)

    def first_knots(self) -> Floats:
        return _spread_quantiles(self.variance.logs) + np.log(_spread_quantiles(self.chi_square))

    def log_height(self, u: Floats) -> Floats:
        # Either law may be far the narrower, so the panels end at the knots of both.
        logs, own_edges = self.variance.logs, np.log(_spread_quantiles(self.chi_square))[:, None]
        others = np.clip(u - logs.edges[:, None], own_edges[0], own_edges[-1])
        edges = np.sort(np.concatenate([own_edges + 0 * u, others]), axis=0)
        shares, weights = (ahead(part, edges) for part in legendre_rule(3))
        widths = np.diff(edges, axis=0)
        t = edges[:-1] + shares * widths
        centred = t - np.log(self.df)
        heights = np.exp(logs.logpdf(u - t) + self.df / 2 * (centred - np.expm1(centred)))
        return np.log((heights * weights * widths).sum(axis=(0, 1)))

    def mean(self) -> Floats:
        return self.df * self.variance.mean()

    @quiet
    def var(self) -> Floats:
        return self.df * ((self.df + 2) * self.variance.var() + 2 * self.variance.mean() ** 2)

    def extent(self, tail: float) -> tuple[Floats, Floats]:
        # Heavy tails are capped as the variance caps them.
        low, high = self.variance.extent(tail)
        cap = high * self.chi_square.extent(tail)[1]
        return min(self.ppf(tail), low * self.df), min(self.isf(tail), cap)


def _spread_quantiles(law: Marginal) -> Floats:
    """Quantiles at evenly spaced normal scores, from one negligible tail to the other."""
    tails = special.ndtr(np.linspace(-REACH, -0.2, 20))
    return np.concatenate([law.ppf(tails), law.isf(tails)[::-1]])
