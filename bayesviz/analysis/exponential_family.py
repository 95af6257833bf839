"""Updating as addition, and prediction as a ratio of normalisers."""

from dataclasses import dataclass

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.conjugacy import NEEDS_CONJUGACY
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.declarations import NaturalForm
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset, spaced_steps
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, quiet

DRAWS = 500
# Far from the seeds that people simulate with, whose data a lookalike would repeat.
FIRST_SEED = 2_718_281


def form_of(model: SamplingModel) -> NaturalForm:
    if not model.conjugate:
        raise NoAnswerError(NEEDS_CONJUGACY)
    if model.natural_form is None:
        raise NoAnswerError(
            f"This page has no picture of the {model.title} model as an exponential family."
            " Choose another model."
        )
    return model.natural_form


@dataclass(frozen=True)
class Walk:
    """One entry of χ and the first count ν, at each step."""

    chi_name: str
    nu_name: str
    chi: Array
    nu: Array

    @classmethod
    def of(cls, prior: Conjugate, running: Summary, j: int) -> "Walk":
        form, path = form_of(prior.model), prior.absorb(running).distribution
        counts = form.nu.value(path)
        name, chi = form.entry(form.chi.value(path), counts, j)
        return cls(name, "ν₁" if len(counts) > 1 else "ν", chi, counts[0])


@dataclass(frozen=True)
class NormaliserRatio:
    """The logs of h(y) f(χ, ν) / f(χ + T(y), ν + n), and of the model's own closed form."""

    log_h: float
    log_f_before: float
    log_f_after: float
    closed_form: float

    @classmethod
    @quiet
    def of(cls, belief: Conjugate, s: Summary) -> "NormaliserRatio":
        form = form_of(belief.model)
        before, after = (float(form.f.value(b.distribution)) for b in (belief, belief.absorb(s)))
        return cls(float(form.h.value(s)), before, after, float(belief.log_evidence_of(s)))

    @property
    def log_value(self) -> float:
        return self.log_h + (self.log_f_before - self.log_f_after)

    @property
    def agrees(self) -> bool:
        """Huge normalisers can leave no digits for their ratio."""
        return abs(self.log_value - self.closed_form) < 1e-4


def lookalikes(data: Dataset, count: int) -> list[Summary]:
    """The running summaries of made-up data sets with the same sufficient statistics."""
    if data.summary.weight < 2:
        raise NoAnswerError(
            "At least two observations are needed to make up other data with the same totals."
        )
    totals_only = Dataset(data.model, data.summary)
    return [totals_only.running_shuffled(FIRST_SEED + i) for i in range(count)]


@dataclass(frozen=True)
class Compounding:
    """Sampling distributions at drawn parameters. A frame shows its last draw and the mean."""

    x: Array
    draws: Array
    latest: Array
    average: Array
    exact: Array

    @classmethod
    @quiet
    def of(cls, belief: Conjugate, m: float, k: int, x: Array, seed: int = 0) -> "Compounding":
        distributions = belief.model.sampling(belief.sample(DRAWS, seed), np.float64(m), k)
        # A draw that overflows puts its probability beyond any chart.
        heights = np.nan_to_num(_heights(distributions, x[:, None]), posinf=0)
        draws = spaced_steps(DRAWS)[1:]
        average = np.cumsum(heights, axis=1)[:, draws - 1] / draws
        return cls(x, draws, heights[:, draws - 1], average, _heights(belief.forecast(m, k), x))

    @property
    def gaps(self) -> Array:
        """The average's largest distance from the exact distribution, at each frame."""
        return abs(self.average - self.exact[:, None]).max(axis=0)


def _heights(distribution: Marginal, x: Array) -> Array:
    return distribution.pmf(x) if distribution.counts else distribution.pdf(x)
