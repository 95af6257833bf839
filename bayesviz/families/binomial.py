"""y successes in n trials, with θ ~ Beta(α, β)."""

from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Term
from bayesviz.core.quantity import PROBABILITY, SIZE, Quantity
from bayesviz.core.summary import RowError, Summary, column, sized
from bayesviz.families.dealing import deal_labels
from bayesviz.families.proportion import BetaPrior
from bayesviz.marginals import BetaBinomial, BinomialCount, Marginal
from bayesviz.numerics import Floats, log_choose


class Binomial(BetaPrior):
    id = "binomial"
    title = "Beta-binomial"
    about = "successes in trials"
    data_kind = "successes"
    size_keyword = "trials"
    units = "trials"
    parameters = (Quantity("theta", "θ", "chance of success", PROBABILITY),)
    outcomes = (Outcome("successes", "successes in {m}"),)
    formulas = Formulas(
        sampling=r"y \mid \theta \sim \mathrm{Binomial}(n, \theta)",
        prior=r"\theta^{\alpha-1}(1-\theta)^{\beta-1}",
        likelihood=r"\theta^{y}(1-\theta)^{n-y}",
        product=r"\theta^{\alpha+y-1}(1-\theta)^{\beta+n-y-1}",
        predictive="beta-binomial",
        updates={"alpha": "<alpha> + <total>", "beta": "<beta> + <weight> - <total>"},
        symbols={"alpha": r"\alpha", "beta": r"\beta", "total": "y", "weight": "n"},
    )

    def read_rows(self, data: Any, **sizes: Any) -> Summary:
        successes = column(data, SIZE, "the number of successes")
        trials = sized(
            successes, column(sizes.get("trials", 1), SIZE, "the number of trials"), "trials"
        )
        for row in np.flatnonzero(successes > trials)[:1]:
            raise RowError(
                row,
                f"there are more successes ({successes[row]:.0f}) than trials ({trials[row]:.0f})",
            )
        return Summary.of(successes[:, None], weight=trials, log_h=log_choose(trials, successes))

    def generate(self, theta: Floats, weight: Floats, rng: RandomState) -> Floats:
        return rng.binomial(weight.astype(np.int64), theta[..., 0])[..., None].astype(float)

    def summary_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        return (
            Quantity("successes", "y", "successes", SIZE, (0, 200), at_most="trials"),
            Quantity("trials", "n", "trials", SIZE, (0, 200)),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        return self.rows(values["successes"], trials=values["trials"]).pooled()

    def to_summary(self, s: Summary) -> dict[str, Any]:
        return {"successes": s.sum, "trials": s.weight}

    def deal(self, s: Summary, sizes: Floats, rng: RandomState) -> Summary:
        hands = deal_labels(np.array([s.sum, s.weight - s.sum]), sizes, rng)
        return Summary.of(hands[:, :1], weight=sizes, count=sizes)

    def _log_arrangement(self, s: Summary) -> Floats:
        """The log probability of these rows, given their total."""
        return s.log_h - log_choose(s.weight, s.sum)

    def log_likelihood_of(self, theta: Floats, s: Summary) -> Floats:
        return self._log_arrangement(s) + BinomialCount(s.weight, theta[..., 0]).log_mass(s.sum)

    def best_fit(self, s: Summary) -> Floats:
        return s.mean

    def sampling(self, theta: Floats, m: Floats, k: int) -> Marginal:
        return BinomialCount(m, theta[..., 0])

    @property
    def references(self) -> dict[str, Hyper]:
        return {
            "flat": {"alpha": 1.0, "beta": 1.0},
            "Jeffreys": {"alpha": 0.5, "beta": 0.5},
            "Haldane": {"alpha": 0.0, "beta": 0.0},
        }

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        return {"alpha": h["alpha"] + s.sum, "beta": h["beta"] + (s.weight - s.sum)}

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        return self._log_arrangement(s) + self.predictive(h, s.weight, 0).log_mass(s.sum)

    def predictive(self, h: Hyper, m: Floats, k: int) -> BetaBinomial:
        return BetaBinomial(m, h["alpha"], h["beta"])

    @property
    def natural_form(self) -> NaturalForm:
        return NaturalForm(
            eta=Term(r"\log\frac{\theta}{1-\theta}", lambda theta: [special.logit(theta[0])]),
            g=Term(r"\frac{1}{1+e^\eta} = 1-\theta", lambda theta: [np.log1p(-theta[0])]),
            statistic=Term("y", lambda s: [s.sum]),
            h=Term(r"\binom{n}{y}", lambda s: s.log_h),
            chi=Term(r"\alpha", lambda h: [h["alpha"]]),
            nu=Term(r"\alpha+\beta", lambda h: [h["alpha"] + h["beta"]]),
            f=Term(
                r"\frac{1}{B(\chi, \nu-\chi)}", lambda h: -special.betaln(h["alpha"], h["beta"])
            ),
            scale="The prior is a density on the log-odds η, so θ is Beta(χ, ν − χ). Read as a"
            " density on θ, the same kernel would be Beta(χ + 1, ν − χ + 1).",
            compound="For more than one trial, beta-binomials are not an exponential family in α"
            " and β. For one trial the average is just another Bernoulli law.",
        )

    script = f"""{BetaPrior.script}
        def summarise(y, size):
            return dict(n=np.sum(size), total=np.sum(y), log_h=np.sum(log_choose(size, y)))

        def log_likelihood(theta, data):
            failures = special.xlogy(data["n"] - data["total"], 1 - theta)
            return data["log_h"] + special.xlogy(data["total"], theta) + failures

        def update(h, data):
            failures = data["n"] - data["total"]
            return dict(alpha=h["alpha"] + data["total"], beta=h["beta"] + failures)

        def sampling(theta):
            return binomial_law(m, theta).cdf

        def predictive(h):
            return lambda x: beta_binomial_cdf(x, m, h["alpha"], h["beta"])
    """
