"""y failures before the first success, with the chance of success θ ~ Beta(α, β)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Term
from bayesviz.core.quantity import (
    COUNT,
    MOST_EVENTS,
    POSITIVE,
    SIZE,
    Domain,
    Quantity,
    decades,
    rounded,
)
from bayesviz.core.summary import Summary, column
from bayesviz.families.proportion import BetaPrior
from bayesviz.marginals import BetaPrime, Count, NegativeBinomial
from bayesviz.marginals.beta import log_beta_cdf
from bayesviz.numerics import Floats, ahead, log_binomial, quiet

# At θ = 0 the wait never ends.
CHANCE = Domain(POSITIVE.low, 1)
# A trapezoid rule, in standard deviations, whose steps widen to reach exponential tails.
_STEPS = np.linspace(-3, 3, 81)
_NODES, _WIDTHS = 4 * np.sinh(_STEPS), 4 * np.cosh(_STEPS) * (_STEPS[1] - _STEPS[0])


def _log_density(a: Floats, b: Floats, p: Floats, q: Floats) -> Floats:
    """The log density of a Beta(a, b)'s log-odds, at the chance p = 1 - q."""
    return log_binomial(a, b, p, q) + np.log(a) - np.log1p(a / b)


def _log_update(a: Floats, b: Floats, hits: Floats, misses: Floats) -> tuple[Floats, ...]:
    """The posterior mean p, 1 - p, and the log of prior over posterior there, where it's stable."""
    total = a + b + hits + misses
    p, q = (a + hits) / total, (b + misses) / total
    return p, q, _log_density(a, b, p, q) - _log_density(a + hits, b + misses, p, q)


def _log_sequence(a: Floats, b: Floats, hits: Floats, misses: Floats) -> Floats:
    """log B(a + hits, b + misses) / B(a, b): the probability of one order of the trials."""
    p, q, log_ratio = _log_update(a, b, hits, misses)
    return log_ratio - hits * np.log1p(q / p) - misses * np.log1p(p / q)


def _chance_below(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """P(Beta(a, b) < Beta(c, d)), for a first law that lies above the second."""
    # Integrate the sharper law's density against the other's tail. Mirroring swaps their parts.
    mirror = c / (1 + c / d) < a / (1 + a / b)
    a, b, c, d = (np.where(mirror, *pair) for pair in ((d, a), (c, b), (b, c), (a, d)))
    # The integrand peaks near where the two densities' product does, however far apart they are.
    sd = np.sqrt(1 / (a + c) + 1 / (b + d))
    log_odds = np.log(a + c) - np.log(b + d) + sd * ahead(_NODES, sd)
    p, q = special.expit(log_odds), special.expit(-log_odds)
    heights = np.exp(_log_density(c, d, p, q) + log_beta_cdf(a, b, p, q))
    return sd * (heights * ahead(_WIDTHS, sd)).sum(axis=0)


@dataclass(frozen=True, repr=False, eq=False)
class BetaNegativeBinomial(Count):
    """Failures before this many successes, when θ is Beta(alpha, beta). P(Y > k) falls as k^-α."""

    successes: Floats
    alpha: Floats
    beta: Floats
    name = "Beta negative binomial"
    support = (0.0, np.inf)

    @property
    def approximate(self) -> bool:
        return bool(np.any(self.successes != 1))

    def log_mass(self, k: Floats) -> Floats:
        m = self.successes
        p, q, log_ratio = _log_update(self.alpha, self.beta, m, k)
        return log_binomial(m, k, p, q) - np.log1p(k / m) + log_ratio

    def tail(self, k: Floats, upper: bool) -> Floats:
        if not self.approximate:
            log_above = np.minimum(_log_sequence(self.alpha, self.beta, 0, k + 1), 0)
            return np.exp(log_above) if upper else -np.expm1(log_above)
        # At most k failures means that θ exceeds a Beta(m, k + 1). Take the less likely side.
        theta, bar = (self.alpha, self.beta), (self.successes, k + 1)
        is_upper = (k + 1) / self.successes > self.beta / self.alpha
        pairs = zip((*theta, *bar), (*bar, *theta), strict=True)
        smaller = np.minimum(_chance_below(*(np.where(is_upper, *pair) for pair in pairs)), 1)
        return np.where(is_upper == upper, smaller, 1 - smaller)

    @quiet
    def mean(self) -> Floats:
        return np.where(self.alpha > 1, self.successes * self.beta / (self.alpha - 1), np.inf)[()]

    @quiet
    def var(self) -> Floats:
        m, a, b = self.arguments
        spread = self.mean() * (a - 1 + m) * (a - 1 + b) / ((a - 1) * (a - 2))
        return np.where(a > 2, spread, np.inf)[()]

    def extent(self, tail: float) -> tuple[Floats, Floats]:
        # A beta prime with this law's tail and about its spread spares the search for quantiles.
        m, a, b = self.arguments
        low, high = BetaPrime(m * b / (m + a + b), a, m + a + b).extent(tail)
        return np.floor(low), np.ceil(high + 1)


class Geometric(BetaPrior):
    id = "geometric"
    title = "Beta-geometric"
    about = "failures before a success"
    data_kind = "counts"
    units = "waits"
    default_point = (0.25,)
    parameters = (Quantity("theta", "θ", "chance of success", CHANCE),)
    outcomes = (Outcome("failures", "failures in {m}"),)
    formulas = Formulas(
        sampling=r"y_i \mid \theta \sim \mathrm{Geometric}(\theta)",
        prior=r"\theta^{\alpha-1}(1-\theta)^{\beta-1}",
        likelihood=r"\theta^{n}(1-\theta)^{\sum y_i}",
        product=r"\theta^{\alpha+n-1}(1-\theta)^{\beta+\sum y_i-1}",
        predictive="beta negative binomial",
        updates={"alpha": "<alpha> + <weight>", "beta": "<beta> + <total>"},
        symbols={
            "alpha": r"\alpha", "beta": r"\beta", "total": r"\textstyle\sum y_i", "weight": "n",
        },
    )  # fmt: skip

    def read_rows(self, data: Any, **sizes: Any) -> Summary:
        return Summary.of(column(data, COUNT, "the number of failures")[:, None])

    def generate(self, theta: Floats, weight: Floats, rng: RandomState) -> Floats:
        # NumPy's counts overflow near 1e19.
        chance = np.maximum(theta[..., 0], 1e-17 * weight)
        return rng.negative_binomial(weight, chance)[..., None].astype(float)

    def summary_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        most = min(float(np.ceil(rounded(75 / typical[0]))), MOST_EVENTS)
        return (
            Quantity("n", "n", "waits", SIZE, (0, 200)),
            Quantity("failures", "Σy", "failures in all", COUNT, (0, most)),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        n, failures = values["n"], values["failures"]
        if failures and not n:
            raise ValueError("Failures need at least one wait to belong to.")
        return Summary.of([failures], weight=n, count=n)

    def to_summary(self, s: Summary) -> dict[str, Any]:
        return {"n": s.weight, "failures": s.sum}

    def deal(self, s: Summary, sizes: Floats, rng: RandomState) -> Summary:
        # Given their total, every way to split the failures among the waits is equally likely.
        failures = rng.multinomial(int(s.sum), rng.dirichlet(sizes))
        return Summary.of(failures[:, None], weight=sizes, count=sizes)

    def log_likelihood_of(self, theta: Floats, s: Summary) -> Floats:
        return special.xlogy(s.weight, theta[..., 0]) + special.xlog1py(s.sum, -theta[..., 0])

    def best_fit(self, s: Summary) -> Floats:
        return 1 / (1 + s.mean)

    @quiet
    def sampling(self, theta: Floats, m: Floats, k: int) -> NegativeBinomial:
        return NegativeBinomial(m, theta[..., 0] / (1 - theta[..., 0]))

    def slider_range(self, typical: Floats, j: int) -> tuple[tuple[float, float], bool]:
        return ((0.01, 1), False) if typical[0] > 0.03 else (decades(typical[0], 1, 1), True)

    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        successes, failures = super().hyper_fields(typical)
        return successes, replace(failures, typical=decades(min(2.5 / typical[0], 1e8)))

    def default_hyper(self, typical: Floats) -> Hyper:
        # The predictive has a variance only above α = 2.
        return {"alpha": 3.0, "beta": rounded(np.clip(3 / typical[0] - 3, 1, 5e8))}

    @property
    def references(self) -> dict[str, Hyper]:
        return {
            "flat": {"alpha": 1.0, "beta": 1.0},
            "Jeffreys": {"alpha": 0.0, "beta": 0.5},
            "Haldane": {"alpha": 0.0, "beta": 0.0},
        }

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        return {"alpha": h["alpha"] + s.weight, "beta": h["beta"] + s.sum}

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        return _log_sequence(h["alpha"], h["beta"], s.weight, s.sum)

    def predictive(self, h: Hyper, m: Floats, k: int) -> BetaNegativeBinomial:
        return BetaNegativeBinomial(m, h["alpha"], h["beta"])

    def strength(self, h: Hyper, j: int) -> Floats:
        # Each wait ends in one success.
        return h["alpha"]

    def mean_weight(self, h: Hyper, j: int) -> Floats:
        return h["alpha"] + h["beta"]

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        return {"alpha": strength + 0 * mean, "beta": strength * (1 - mean) / mean}

    @property
    def natural_form(self) -> NaturalForm:
        return NaturalForm(
            eta=Term(r"\log(1-\theta)", lambda theta: [np.log1p(-theta[0])]),
            g=Term(r"1-e^\eta = \theta", lambda theta: [np.log(theta[0])]),
            statistic=Term("y", lambda s: [s.sum]),
            h=Term("1", lambda s: 0.0),
            chi=Term(r"\beta", lambda h: [h["beta"]]),
            nu=Term(r"\alpha-1", lambda h: [h["alpha"] - 1]),
            f=Term(r"\frac{1}{B(\nu+1, \chi)}", lambda h: -special.betaln(h["alpha"], h["beta"])),
            scale="The prior is a density on η = log(1 − θ), so θ is Beta(ν + 1, χ). Read as a"
            " density on θ, the same kernel would be Beta(ν + 1, χ + 1).",
            compound="For one wait this is the beta-geometric law. Its tail is a power, and it is"
            " not an exponential family in α and β.",
        )

    script = f"""{BetaPrior.script}
        def summarise(y):
            return dict(n=len(y), total=np.sum(y), log_h=0)

        def log_likelihood(theta, data):
            return special.xlogy(data["n"], theta) + special.xlogy(data["total"], 1 - theta)

        def update(h, data):
            return dict(alpha=h["alpha"] + data["n"], beta=h["beta"] + data["total"])

        def sampling(theta):
            return negative_binomial_law(m, theta).cdf

        # More than x failures means fewer than m successes in the first m + x trials.
        def predictive(h):
            return lambda x: 1 - beta_binomial_cdf(m - 1, m + x, h["alpha"], h["beta"])
    """
