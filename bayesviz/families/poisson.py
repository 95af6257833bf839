"""y events in an exposure t, with rate λ ~ Gamma(shape, rate)."""

from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Term
from bayesviz.core.quantity import COUNT, NOT_NEGATIVE, Domain, Quantity, decades
from bayesviz.core.summary import RowError, Summary, column, sized
from bayesviz.families.rate import GammaPrior, log_gamma_constant
from bayesviz.marginals import NegativeBinomial, PoissonCount
from bayesviz.numerics import Floats

EXPOSURE = Domain(1e-12, 1e15, also=(0,))


def _log_h(count: Floats, exposure: Floats) -> Floats:
    return special.xlogy(count, exposure) - special.gammaln(count + 1)


class Poisson(GammaPrior):
    id = "poisson"
    title = "Gamma-Poisson"
    about = "counts of events"
    data_kind = "counts"
    size_keyword = "exposure"
    units = "units of exposure"
    whole_units = False
    watched = "exposure"
    parameters = (Quantity("rate", "λ", "events per unit of exposure", NOT_NEGATIVE),)
    outcomes = (Outcome("events", "events in {m}"),)
    formulas = Formulas(
        sampling=r"y \mid \lambda \sim \mathrm{Poisson}(t\lambda)",
        prior=r"\lambda^{a-1}e^{-b\lambda}",
        likelihood=r"\lambda^{y}e^{-t\lambda}",
        product=r"\lambda^{a+y-1}e^{-(b+t)\lambda}",
        predictive="negative binomial",
        updates={"shape": "<shape> + <total>", "rate": "<rate> + <weight>"},
        symbols={"shape": "a", "rate": "b", "total": "y", "weight": "t"},
    )

    def read_rows(self, data: Any, **sizes: Any) -> Summary:
        counts = column(data, COUNT, "a count")
        exposure = sized(
            counts, column(sizes.get("exposure", 1), EXPOSURE, "an exposure"), "exposure"
        )
        for row in np.flatnonzero((exposure == 0) & (counts > 0))[:1]:
            raise RowError(row, "events need an exposure greater than 0")
        return Summary.of(counts[:, None], weight=exposure, log_h=_log_h(counts, exposure))

    def generate(self, theta: Floats, weight: Floats, rng: RandomState) -> Floats:
        return rng.poisson(np.minimum(theta[..., 0] * weight, 1e18))[..., None].astype(float)

    def summary_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        return (
            Quantity("events", "y", "events", COUNT, (0, 300)),
            Quantity(
                "exposure", "t", "exposure", EXPOSURE, decades(20 / typical[0], 1, 2), log=True
            ),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        return self.rows(values["events"], exposure=values["exposure"]).pooled()

    def to_summary(self, s: Summary) -> dict[str, Any]:
        return {"events": s.sum, "exposure": s.weight}

    def deal(self, s: Summary, sizes: Floats, rng: RandomState) -> Summary:
        share = sizes / sizes.sum()
        counts, exposure = rng.multinomial(int(s.sum), share).astype(float), share * s.weight
        return Summary.of(
            counts[:, None], weight=exposure, count=sizes, log_h=_log_h(counts, exposure)
        )

    def _log_arrangement(self, s: Summary) -> Floats:
        """The log probability of these rows, given their total."""
        return s.log_h - _log_h(s.sum, s.weight)

    def log_likelihood_of(self, theta: Floats, s: Summary) -> Floats:
        return self._log_arrangement(s) + self.sampling(theta, s.weight, 0).log_mass(s.sum)

    def best_fit(self, s: Summary) -> Floats:
        return s.mean

    def sampling(self, theta: Floats, m: Floats, k: int) -> PoissonCount:
        return PoissonCount(m * theta[..., 0])

    @property
    def references(self) -> dict[str, Hyper]:
        return {
            "flat": {"shape": 1.0, "rate": 0.0},
            "Jeffreys": {"shape": 0.5, "rate": 0.0},
            "flat in the log": {"shape": 0.0, "rate": 0.0},
        }

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        return {"shape": h["shape"] + s.sum, "rate": h["rate"] + s.weight}

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        return self._log_arrangement(s) + self.predictive(h, s.weight, 0).log_mass(s.sum)

    def predictive(self, h: Hyper, m: Floats, k: int) -> NegativeBinomial:
        return NegativeBinomial(h["shape"], h["rate"] / m)

    def strength(self, h: Hyper, j: int) -> Floats:
        return h["rate"]

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        return {"shape": mean * strength, "rate": strength + 0 * mean}

    @property
    def natural_form(self) -> NaturalForm:
        return NaturalForm(
            eta=Term(r"\log\lambda", lambda theta: [np.log(theta[0])]),
            g=Term(r"e^{-e^\eta} = e^{-\lambda}", lambda theta: [-theta[0]]),
            statistic=Term("y", lambda s: [s.sum]),
            h=Term(r"\frac{n^y}{y!}", lambda s: s.log_h),
            chi=Term("a", lambda h: [h["shape"]]),
            nu=Term("b", lambda h: [h["rate"]]),
            f=Term(
                r"\frac{\nu^\chi}{\Gamma(\chi)}",
                lambda h: log_gamma_constant(h["shape"], h["rate"]),
            ),
            scale="The prior is a density on the log rate η, so λ is Gamma(χ, ν). Read as a"
            " density on λ, the same kernel would be Gamma(χ + 1, ν).",
            compound="Negative binomials are an exponential family only while their shape is"
            " fixed, and every event changes the shape.",
        )

    script = f"""{GammaPrior.script}
        def summarise(y, size):
            log_h = np.sum(special.xlogy(y, size) - special.gammaln(y + 1))
            return dict(n=np.sum(size), total=np.sum(y), log_h=log_h)

        def log_likelihood(theta, data):
            return data["log_h"] + special.xlogy(data["total"], theta) - data["n"] * theta

        def update(h, data):
            return dict(shape=h["shape"] + data["total"], rate=h["rate"] + data["n"])

        def sampling(theta):
            return poisson_law(m * theta).cdf

        def predictive(h):
            return negative_binomial_law(h["shape"], h["rate"] / (h["rate"] + m)).cdf
    """
