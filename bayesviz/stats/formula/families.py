"""The distributions that a formula can name, with their parameters in the textbooks' order.

A likelihood takes millions of log densities, so each is stated here in its quickest form. Terms
that don't involve y come first, because they are usually the same for every row.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy.special import betaln, gammaln, xlog1py, xlogy

from bayesviz.stats import distributions
from bayesviz.stats.core.quantity import PROBABILITY, Domain
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.distributions.categorical import Categorical
from bayesviz.stats.distributions.from_scipy import FromSciPy
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.numerics import Array, Numbers, log_choose, log_rising

ANY = Domain(-np.inf, np.inf)
ABOVE_ZERO = Domain(np.nextafter(0, 1), np.inf)
FROM_ZERO = Domain(0, np.inf)
CHANCE_ABOVE_ZERO = Domain(ABOVE_ZERO.low, 1)
WHOLE = Domain(-np.inf, np.inf, whole=True)
WHOLE_FROM_ZERO = Domain(0, np.inf, whole=True)
MOST_CATEGORIES, MOST_TABLED = 12, 5_000_000
LOG_ROOT_2_PI = np.log(2 * np.pi) / 2


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    parameters: Mapping[str, Domain]
    # The values that it can give, whatever its parameters.
    values: Domain
    # Of y and the parameters, for a y among `values`.
    log_density: Callable[..., Any]
    # Makes the whole distribution from the parameters. An improper family has none.
    distribution: Callable[..., Marginal] | None = None
    # The lowest and highest value, where the parameters decide them.
    ends: Callable[..., tuple[Numbers, Numbers]] | None = None
    # Of a generator, the parameters and a size, where that is quicker than taking quantiles.
    draw: Callable[..., Any] | None = None
    # The distribution of a total of m, from m and the parameters, where it has a closed form.
    total: Callable[..., Marginal] | None = None
    # A rule that joins the parameters: its test, and its words.
    rule: tuple[Callable[..., Any], str] | None = None
    # The log density in terms of z, where the last parameter is written as this function of z.
    linked: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    # Whether its one parameter is given several times.
    repeats: bool = False
    # Whether its density at an end of `values` is zero or infinite, so that no datum can lie there.
    open_ends: bool = False

    @property
    def signature(self) -> str:
        names = ", ".join(self.parameters)
        return f"{self.name}({names}1, {names}2, …)" if self.repeats else f"{self.name}({names})"

    def takes(self, count: int) -> bool:
        return 2 <= count <= MOST_CATEGORIES if self.repeats else count == len(self.parameters)

    def parameters_for(self, arguments: Sequence[Any]) -> list[tuple[str, Domain]]:
        """The name and the domain of each argument."""
        listed = list(self.parameters.items())
        return listed * len(arguments) if self.repeats else listed

    def allowed(self, arguments: Sequence[Numbers]) -> list[Any]:
        """The arguments, with nan wherever they are not allowed."""
        checked = []
        for x, (_, domain) in zip(arguments, self.parameters_for(arguments), strict=False):
            checked.append(x if domain is ANY else np.where(domain.holds(x), x, np.nan))
        if self.rule:
            holds = self.rule[0](*checked)
            return [np.where(holds, x, np.nan) for x in checked]
        return checked

    def support(self, arguments: Sequence[Numbers]) -> tuple[Numbers, Numbers]:
        return self.ends(*arguments) if self.ends else (self.values.low, self.values.high)

    def sample(
        self, arguments: Sequence[Numbers], shape: tuple[int, ...], rng: RandomState
    ) -> Array:
        if self.draw:
            return np.asarray(self.draw(rng, *arguments, shape), dtype=float)
        assert self.distribution is not None
        return self.distribution(*arguments).ppf(rng.random_sample(shape))


def _scipy(name: str, *arguments: Numbers, **keywords: Numbers) -> FromSciPy:
    # Importing scipy.stats takes half a second, and most formulas never need it.
    from scipy import stats

    return FromSciPy(getattr(stats, name), *arguments, **keywords)


def _normal(y: Array, mean: Array, sd: Array) -> Array:
    return (-LOG_ROOT_2_PI - np.log(sd)) - np.square((y - mean) * (0.5**0.5 / sd))


def _student_t(y: Array, df: Array, centre: Array, scale: Array) -> Array:
    peak = log_rising(df / 2, 0.5) - np.log(np.pi * df) / 2 - np.log(scale)
    return peak - (df + 1) / 2 * np.log1p(np.square((y - centre) / (scale * np.sqrt(df))))


def _cauchy(y: Array, centre: Array, scale: Array) -> Array:
    return -np.log(np.pi * scale) - np.log1p(np.square((y - centre) / scale))


def _log_1_plus_exp(z: Array) -> Array:
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def _logistic(y: Array, centre: Array, scale: Array) -> Array:
    z = (y - centre) / scale
    return -np.log(scale) + z - 2 * _log_1_plus_exp(z)


def _weibull(y: Array, shape: Array, scale: Array) -> Array:
    return np.log(shape / scale) + xlogy(shape - 1, y / scale) - (y / scale) ** shape


def _poisson(y: Array, mean: Array) -> Array:
    return _times_log(y, mean) - mean - gammaln(y + 1)


def _times_log(count: Array, x: Array) -> Array:
    """count × log(x), which is 0 for a count of 0. It is several times quicker than `xlogy`."""
    return count * np.maximum(np.log(x), -1e300)


def _binomial(y: Array, n: Array, p: Array) -> Array:
    return _up_to(y, n, log_choose(n, y)) + _times_log(y, p) + xlog1py(np.maximum(n - y, 0), -p)


def _binomial_by_log_odds(y: Array, n: Array, z: Array) -> Array:
    """A chance rounds to 1 at log odds of 37, where a failure would seem impossible."""
    return _up_to(y, n, log_choose(n, y)) + y * z - n * _log_1_plus_exp(z)


def _negative_binomial(y: Array, r: Array, p: Array) -> Array:
    return r * np.log(p) + log_rising(r, y) - gammaln(y + 1) + xlog1py(y, -p)


def _beta_binomial(y: Array, n: Array, a: Array, b: Array) -> Array:
    rising = log_rising(a, y) + log_rising(b, n - y) - log_rising(a + b, n)
    return _up_to(y, n, log_choose(n, y) + rising)


def _up_to(low: Numbers, high: Numbers, logs: Numbers) -> Array:
    return np.where(low <= high, logs, -np.inf)


def _uniform(y: Array, low: Array, high: Array, width: Array) -> Array:
    return np.where((y >= low) & (y <= high), -np.log(width), -np.inf)


def _poisson_draws(rng: RandomState, mean: Array, size: tuple[int, ...]) -> Array:
    """A vague prior can give a mean past NumPy's limit, where the noise is negligible anyway."""
    return np.where(mean < 1e15, rng.poisson(np.minimum(mean, 1e15), size), np.floor(mean))


class _BetaBinomial(distributions.BetaBinomial):
    """Its tails come from a table of every count, at every point of a posterior's grid."""

    def count_tail(self, k: Array, upper: bool) -> Numbers:
        if np.nanmax(self.trials) * max(self.batch.size, 500) > MOST_TABLED:
            raise NoAnswerError(
                "This BetaBinomial has too many trials for a prediction or a censored value."
            )
        return super().count_tail(k, upper)


def _failures(r: Numbers, p: Numbers) -> Marginal:
    return distributions.NegativeBinomial(r, p / (1 - p))


def _t(df: Numbers, centre: Numbers, scale: Numbers) -> Marginal:
    return distributions.StudentT(df, centre, df * scale**2)


_CENTRE_AND_SCALE = {"centre": ANY, "scale": ABOVE_ZERO}

_CONTINUOUS = [
    Family(
        "Normal",
        {"mean": ANY, "sd": ABOVE_ZERO},
        ANY,
        _normal,
        distributions.Gaussian,
        total=lambda m, mean, sd: distributions.Gaussian(m * mean, np.sqrt(m) * sd),
    ),
    Family(
        "StudentT",
        {"df": ABOVE_ZERO, **_CENTRE_AND_SCALE},
        ANY,
        _student_t,
        _t,
        draw=lambda rng, df, centre, scale, size: centre + scale * rng.standard_t(df, size),
    ),
    Family(
        "Cauchy",
        _CENTRE_AND_SCALE,
        ANY,
        _cauchy,
        lambda centre, scale: _t(1, centre, scale),
        draw=lambda rng, centre, scale, size: centre + scale * rng.standard_cauchy(size),
        total=lambda m, centre, scale: _t(1, m * centre, m * scale),
    ),
    Family(
        "Laplace",
        _CENTRE_AND_SCALE,
        ANY,
        lambda y, centre, scale: -np.log(2 * scale) - np.abs(y - centre) / scale,
        lambda centre, scale: _scipy("laplace", centre, scale),
    ),
    Family(
        "Logistic",
        _CENTRE_AND_SCALE,
        ANY,
        _logistic,
        lambda centre, scale: _scipy("logistic", centre, scale),
    ),
    Family(
        "Uniform",
        {"low": ANY, "high": ANY},
        ANY,
        lambda y, low, high: _uniform(y, low, high, high - low),
        lambda low, high: _scipy("uniform", low, high - low),
        ends=lambda low, high: (low, high),
        rule=(np.less, "low must be below high"),
    ),
    Family(
        "Beta",
        {"a": ABOVE_ZERO, "b": ABOVE_ZERO},
        PROBABILITY,
        lambda y, a, b: -betaln(a, b) + xlogy(a - 1, y) + xlog1py(b - 1, -y),
        distributions.BetaDistribution,
        draw=RandomState.beta,
        open_ends=True,
    ),
    Family(
        "Gamma",
        {"shape": ABOVE_ZERO, "rate": ABOVE_ZERO},
        FROM_ZERO,
        lambda y, shape, rate: (
            shape * np.log(rate) - gammaln(shape) + xlogy(shape - 1, y) - rate * y
        ),
        distributions.GammaDistribution,
        draw=lambda rng, shape, rate, size: rng.standard_gamma(shape, size) / rate,
        total=lambda m, shape, rate: distributions.GammaDistribution(m * shape, rate),
        open_ends=True,
    ),
    Family(
        "InverseGamma",
        {"shape": ABOVE_ZERO, "scale": ABOVE_ZERO},
        ABOVE_ZERO,
        lambda y, shape, scale: (
            shape * np.log(scale) - gammaln(shape) - (shape + 1) * np.log(y) - scale / y
        ),
        distributions.InverseGammaDistribution,
        draw=lambda rng, shape, scale, size: scale / rng.standard_gamma(shape, size),
    ),
    Family(
        "Exponential",
        {"rate": ABOVE_ZERO},
        FROM_ZERO,
        lambda y, rate: np.log(rate) - rate * y,
        lambda rate: distributions.GammaDistribution(1, rate),
        draw=lambda rng, rate, size: rng.standard_exponential(size) / rate,
        total=distributions.GammaDistribution,
    ),
    Family(
        "Weibull",
        {"shape": ABOVE_ZERO, "scale": ABOVE_ZERO},
        FROM_ZERO,
        _weibull,
        lambda shape, scale: _scipy("weibull_min", shape, scale=scale),
        open_ends=True,
    ),
    Family(
        "LogNormal",
        {"log mean": ANY, "log sd": ABOVE_ZERO},
        ABOVE_ZERO,
        lambda y, mean, sd: _normal(np.log(y), mean, sd) - np.log(y),
        lambda mean, sd: _scipy("lognorm", sd, scale=np.exp(mean)),
    ),
    Family(
        "HalfNormal",
        {"scale": ABOVE_ZERO},
        FROM_ZERO,
        lambda y, scale: np.log(2) + _normal(y, 0 * scale, scale),
        lambda scale: _scipy("halfnorm", scale=scale),
    ),
    Family(
        "HalfCauchy",
        {"scale": ABOVE_ZERO},
        FROM_ZERO,
        lambda y, scale: np.log(2) + _cauchy(y, 0 * scale, scale),
        lambda scale: _scipy("halfcauchy", scale=scale),
    ),
    Family(
        "Pareto",
        {"shape": ABOVE_ZERO, "minimum": ABOVE_ZERO},
        ABOVE_ZERO,
        lambda y, shape, least: _up_to(least, y, np.log(shape / y) + shape * np.log(least / y)),
        lambda shape, least: _scipy("pareto", shape, scale=least),
        ends=lambda _, least: (least, np.inf),
    ),
]

_WHOLE = [
    Family(
        "Bernoulli",
        {"p": PROBABILITY},
        Domain(0, 1, whole=True),
        lambda y, p: np.log(np.where(y == 1, p, 1 - p)),
        lambda p: distributions.BinomialCount(1, p),
        draw=lambda rng, p, size: rng.random_sample(size) < p,
        total=distributions.BinomialCount,
        linked={"logistic": lambda y, z: -_log_1_plus_exp((1 - 2 * y) * z)},
    ),
    Family(
        "Binomial",
        {"n": WHOLE_FROM_ZERO, "p": PROBABILITY},
        WHOLE_FROM_ZERO,
        _binomial,
        distributions.BinomialCount,
        ends=lambda n, _: (0, n),
        draw=lambda rng, n, p, size: rng.binomial(np.asarray(n, np.int64), p, size),
        total=lambda m, n, p: distributions.BinomialCount(m * n, p),
        linked={"logistic": _binomial_by_log_odds},
    ),
    Family(
        "Poisson",
        {"mean": FROM_ZERO},
        WHOLE_FROM_ZERO,
        _poisson,
        distributions.PoissonCount,
        draw=_poisson_draws,
        total=lambda m, mean: distributions.PoissonCount(m * mean),
        linked={"exp": lambda y, z: y * z - np.exp(z) - gammaln(y + 1)},
    ),
    Family(
        "Geometric",
        {"p": CHANCE_ABOVE_ZERO},
        WHOLE_FROM_ZERO,
        lambda y, p: np.log(p) + xlog1py(y, -p),
        lambda p: _failures(1, p),
        draw=lambda rng, p, size: np.floor(rng.standard_exponential(size) / -np.log1p(-p)),
        total=_failures,
    ),
    Family(
        "NegativeBinomial",
        {"r": ABOVE_ZERO, "p": CHANCE_ABOVE_ZERO},
        WHOLE_FROM_ZERO,
        _negative_binomial,
        _failures,
        draw=lambda rng, r, p, size: _poisson_draws(rng, rng.gamma(r, (1 - p) / p, size), size),
        total=lambda m, r, p: _failures(m * r, p),
    ),
    Family(
        "BetaBinomial",
        {"n": WHOLE_FROM_ZERO, "a": ABOVE_ZERO, "b": ABOVE_ZERO},
        WHOLE_FROM_ZERO,
        _beta_binomial,
        _BetaBinomial,
        ends=lambda n, *_: (0, n),
        draw=lambda rng, n, a, b, size: rng.binomial(np.asarray(n, np.int64), rng.beta(a, b, size)),
    ),
    Family(
        "DiscreteUniform",
        {"low": WHOLE, "high": WHOLE},
        WHOLE,
        lambda y, low, high: _uniform(y, low, high, high - low + 1),
        lambda low, high: _scipy("randint", low, high + 1),
        ends=lambda low, high: (low, high),
        draw=lambda rng, low, high, size: (
            low + np.floor(rng.random_sample(size) * (high - low + 1))
        ),
        rule=(np.less_equal, "low can't be above high"),
    ),
    Family(
        "Categorical",
        {"p": PROBABILITY},
        Domain(1, MOST_CATEGORIES, whole=True),
        lambda y, *chances: Categorical(*chances).logpmf(y),
        Categorical,
        ends=lambda *chances: (1, len(chances)),
        rule=(lambda *chances: abs(sum(chances) - 1) < 1e-9, "the chances must add up to 1"),
        repeats=True,
    ),
]

_IMPROPER = [
    Family("Flat", {}, ANY, np.zeros_like),
    Family("LogFlat", {}, ABOVE_ZERO, lambda y: -np.log(y)),
]

FAMILIES = {family.name: family for family in (*_CONTINUOUS, *_WHOLE, *_IMPROPER)}
