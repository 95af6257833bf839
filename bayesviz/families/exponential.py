"""Waiting times with rate λ ~ Gamma(shape, rate)."""

from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Term
from bayesviz.core.quantity import LARGEST_VALUE, POSITIVE, SIZE, SQUARED, Domain, Quantity, decades
from bayesviz.core.summary import Summary, column
from bayesviz.families.rate import GammaPrior, log_gamma_constant
from bayesviz.marginals import BetaPrime, Gamma, Marginal
from bayesviz.numerics import Floats, log_rising, quiet

# Waits add up to a gamma's rate, so they share its lower limit.
WAIT = Domain(SQUARED.low, LARGEST_VALUE, also=(0,))


class Exponential(GammaPrior):
    id = "exponential"
    title = "Gamma-exponential"
    about = "waiting times"
    data_kind = "numbers"
    units = "waits"
    watched = "time waited"
    parameters = (Quantity("rate", "λ", "events per unit of time", POSITIVE),)
    outcomes = (Outcome("time", "total time of {m}"),)
    formulas = Formulas(
        sampling=r"y_i \mid \lambda \sim \mathrm{Exponential}(\lambda)",
        prior=r"\lambda^{a-1}e^{-b\lambda}",
        likelihood=r"\lambda^{n}e^{-\lambda\sum y_i}",
        product=r"\lambda^{a+n-1}e^{-(b+\sum y_i)\lambda}",
        predictive="Lomax",
        updates={"shape": "<shape> + <weight>", "rate": "<rate> + <total>"},
        symbols={"shape": "a", "rate": "b", "total": r"\textstyle\sum y_i", "weight": "n"},
    )

    def read_rows(self, data: Any, **sizes: Any) -> Summary:
        return Summary.of(column(data, WAIT, "a waiting time")[:, None])

    def generate(self, theta: Floats, weight: Floats, rng: RandomState) -> Floats:
        return rng.gamma(weight, 1 / theta[..., 0])[..., None]

    def summary_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        return (
            Quantity("n", "n", "waits", SIZE, (0, 200)),
            Quantity("mean", "ȳ", "mean wait", WAIT, decades(1 / typical[0], 1, 1), log=True),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        n = values["n"]
        return Summary.of([n * values["mean"]], weight=n, count=n)

    def to_summary(self, s: Summary) -> dict[str, Any]:
        return {"n": s.weight, "mean": s.mean[0] if s.weight else 1 / self.default_point[0]}

    def deal(self, s: Summary, sizes: Floats, rng: RandomState) -> Summary:
        shares: Floats = rng.gamma(sizes)
        return Summary.of(shares[:, None] * s.sum / shares.sum(), weight=sizes, count=sizes)

    def log_likelihood_of(self, theta: Floats, s: Summary) -> Floats:
        return special.xlogy(s.weight, theta[..., 0]) - theta[..., 0] * s.sum

    @quiet
    def best_fit(self, s: Summary) -> Floats:
        return 1 / s.mean

    def sampling(self, theta: Floats, m: Floats, k: int) -> Marginal:
        return Gamma(m, theta[..., 0])

    @property
    def references(self) -> dict[str, Hyper]:
        return {"flat": {"shape": 1.0, "rate": 0.0}, "Jeffreys": {"shape": 0.0, "rate": 0.0}}

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        return {"shape": h["shape"] + s.weight, "rate": h["rate"] + s.sum}

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        a, b = h["shape"], h["rate"]
        return log_rising(a, s.weight) - a * np.log1p(s.sum / b) - s.weight * np.log(b + s.sum)

    def predictive(self, h: Hyper, m: Floats, k: int) -> Marginal:
        return BetaPrime(m, h["shape"], h["rate"])

    def strength(self, h: Hyper, j: int) -> Floats:
        return h["shape"]

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        return {"shape": strength + 0 * mean, "rate": strength / mean}

    @property
    def natural_form(self) -> NaturalForm:
        return NaturalForm(
            eta=Term(r"-\lambda", lambda theta: [-theta[0]]),
            g=Term(r"-\eta = \lambda", lambda theta: [np.log(theta[0])]),
            statistic=Term("y", lambda s: [s.sum]),
            h=Term("1", lambda s: 0.0),
            chi=Term("b", lambda h: [h["rate"]]),
            nu=Term("a-1", lambda h: [h["shape"] - 1]),
            f=Term(
                r"\frac{\chi^{\nu+1}}{\Gamma(\nu+1)}",
                lambda h: log_gamma_constant(h["shape"], h["rate"]),
            ),
            scale="The prior is a density on η = −λ, so λ is Gamma(ν + 1, χ). Read as a density"
            " on log λ, the same kernel would be Gamma(ν, χ).",
            compound="For one wait this is the Lomax law. Its tail is a power, and with its scale"
            " free it is not an exponential family.",
        )

    script = f"""{GammaPrior.script}
        def summarise(y):
            return dict(n=len(y), total=np.sum(y), log_h=0)

        def log_likelihood(theta, data):
            return special.xlogy(data["n"], theta) - data["total"] * theta

        def update(h, data):
            return dict(shape=h["shape"] + data["n"], rate=h["rate"] + data["total"])

        def sampling(theta):
            return gamma_law(m, theta).cdf

        def predictive(h):
            share = beta_law(h["shape"], m)
            return lambda x: share.sf(h["rate"] / (h["rate"] + np.maximum(x, 0)))
    """
