"""Comparing priors by how well each predicted the data."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesviz.analysis.cost import is_closed_form
from bayesviz.analysis.prediction import total_for
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.beliefs.weights import normalised
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.distributions import Blend, Marginal
from bayesviz.stats.numerics import Array, Indices, Mask, Numbers, quiet, remembered, stack

# The conventional labels of Jeffreys (1961), in the wording of Lee and Wagenmakers (2013).
GRADES = ((100, "extreme"), (30, "very strong"), (10, "strong"), (3, "moderate"), (1, "anecdotal"))
EVERY_ROW_UP_TO = 20_000
ROWS_AT_ONCE = 250
NO_EVIDENCE = (
    "An improper prior has no marginal likelihood (evidence): it could be multiplied by any "
    "constant, and its evidence would be multiplied too."
)


def not_stated(name: str) -> str:
    """What a page that needs a Bayes factor says of a default prior, or one fitted to the data."""
    return (
        "A Bayes factor depends strongly on the prior, so it needs one that you chose before "
        f"seeing the data. “{name}” is only a starting point. Press “Set a prior of your own”, "
        "above the heading."
    )


@quiet
def bayes_factor(
    first: Belief, second: Belief, data: Any, *, log: bool = False, **sizes: Any
) -> float:
    """How many times as probable the data are under the first prior as under the second."""
    if first.model.kind.discrete != second.model.kind.discrete:
        raise ValueError(
            "One model gives these data a probability and the other a density, so the two can't be "
            "compared."
        )
    log_factor = first.log_evidence(data, **sizes) - second.log_evidence(data, **sizes)
    if np.isnan(log_factor):
        raise ValueError("The data are impossible under both priors.")
    return float(log_factor if log else np.exp(log_factor))


def grade(log_factor: float) -> str:
    """The conventional word for a Bayes factor this far from 1."""
    return next(word for bound, word in GRADES if abs(log_factor) >= np.log(bound))


def evidence_of(data: Dataset) -> str:
    """What the evidence is the probability of."""
    if not data.model.kind.discrete:
        return "a density for the observed values, so it can exceed 1"
    if data.summary.count == 1 and data.summary.weight != 1:
        return "the probability of the observed count, in any order"
    return "the probability of these observations, in this order"


def telling_outcome(model: SamplingModel, s: Summary, j: int) -> int:
    """The outcome that says most about parameter j, or a total if the data have none such."""
    k = model.outcome_for(j)
    if model.outcomes[k].is_total:
        return k
    missing = model.outcomes[k].is_absent(s)
    if np.any(missing) != np.all(missing):
        raise ValueError("Only some of this batch has that outcome.")
    return total_for(model, j) if np.all(missing) else k


@dataclass(frozen=True)
class Contest:
    """Rival explanations of the same data. They go down the first axis, ahead of any batch."""

    log_evidences: Array
    weights: Array

    @classmethod
    def of(cls, log_evidences: Sequence[Numbers], weights: Sequence[Numbers]) -> "Contest":
        return cls(*np.split(stack(*log_evidences, *weights).astype(float), 2))

    @property
    def ranking(self) -> Indices:
        """The rivals' places in the list, best predictor first."""
        return np.argsort(-self.log_evidences, axis=0, kind="stable")

    @property
    @quiet
    def log_factors(self) -> Array:
        """Each against the best, or nan where none could have produced the data."""
        return self.log_evidences - self.log_evidences.max(axis=0)

    @property
    @quiet
    def before(self) -> Array:
        """Probabilities before the data, or nan where every weight is 0."""
        return self.weights / self.weights.sum(axis=0)

    @property
    @quiet
    def after(self) -> Array:
        """Probabilities after the data, or nan where none with any weight could produce them."""
        joint = np.log(self.weights) + self.log_factors
        possible = (joint > -np.inf).any(axis=0)
        return np.where(possible, np.exp(normalised(np.where(possible, joint, 0))), np.nan)

    @property
    def settled(self) -> Mask:
        """Whether each probability after is exactly 0 or 1, and not only rounded to it."""
        possible = (self.weights > 0) & (self.log_evidences > -np.inf)
        return ~possible | (possible.sum(axis=0) == 1)


@quiet
def averaged(distributions: Sequence[Marginal], probabilities: Sequence[float]) -> Marginal:
    return Blend(distributions, np.log(probabilities))


@quiet
def log_predictions(running_log_evidence: Array) -> Array:
    """What a prior gave to each step's data, having seen those before."""
    return np.nan_to_num(np.diff(running_log_evidence), nan=-np.inf, neginf=-np.inf)


@quiet
def log_factors(first: Belief, second: Belief, s: Summary) -> Array:
    """The log Bayes factor for `first` over `second`."""
    return first.log_evidence_of(s) - second.log_evidence_of(s)


@remembered
def running_evidence(data: Dataset, prior: Belief) -> Array:
    """The log evidence at each of the data's steps."""
    return prior.log_evidence_of(data.running)


@dataclass(frozen=True)
class Crossing:
    # The number of observations, or None if the threshold is never seen to be reached.
    n: int | None
    favours_first: bool
    # Whether every observation up to n was looked at, and not only the steps drawn.
    exact: bool


def crossing_at_steps(logs: Array, data: Dataset, threshold: float) -> Crossing:
    """The first of the data's steps at which a Bayes factor reaches the threshold either way."""
    is_every_row = len(data.steps) > len(data.rows)
    for step in np.flatnonzero(abs(logs) >= np.log(threshold)):
        return Crossing(int(data.steps[step]), bool(logs[step] > 0), is_every_row)
    return Crossing(None, False, is_every_row)


def first_crossing(first: Belief, second: Belief, data: Dataset, threshold: float) -> Crossing:
    """When the Bayes factor first reaches the threshold, in either direction.

    The early rows are looked at one by one, and the later ones only at the steps drawn.
    """
    is_cheap = is_closed_form(first) and is_closed_form(second)
    early, seen = data.rows[: EVERY_ROW_UP_TO if is_cheap else ROWS_AT_ONCE - 1].running(), 0

    def crossing_in(part: Summary) -> Crossing | None:
        logs = log_factors(first, second, part)
        for step in np.flatnonzero(abs(logs) >= np.log(threshold) - 1e-12)[:1]:
            n = int(part.count[step])
            return Crossing(n, bool(logs[step] > 0), n < seen and early.count[n] == n)
        return None

    for start in range(0, len(early), ROWS_AT_ONCE):
        seen = min(start + ROWS_AT_ONCE, len(early))
        if found := crossing_in(early[start:seen]):
            return found
    everything = bool(seen > data.running.count[-1])
    return (not everything and crossing_in(data.running)) or Crossing(None, False, everything)


def hypotheses(prior: Belief, j: int, null: float) -> dict[str, Belief]:
    """The prior given "=", "<" and "≥" the null, for those that it gives room to."""
    # Truncation keeps both ends, and would pin a side that only touches the prior's range.
    start = null if prior.marginal(j).pmf(null) else np.nextafter(null, np.inf)
    ranges = {"=": (null, null), "<": (-np.inf, np.nextafter(null, -np.inf)), "≥": (start, np.inf)}
    found = {}
    for relation, ends in ranges.items():
        with suppress(ValueError):
            found[relation] = prior.truncate(*ends, of=j)
    return found


@quiet
def log_factor_by_strength(
    like: Conjugate, s: Summary, j: int, null: float, strengths: Array
) -> Array:
    """The log Bayes factor for the null, against conjugate priors centred on it."""
    priors = like.with_mean(j, null, strengths)
    return priors.absorb(s).marginal(j).logpdf(null) - priors.marginal(j).logpdf(null)


def strengths_around(like: Conjugate, s: Summary, j: int) -> Array:
    """From far vaguer than one observation to far firmer than all the data."""
    worth = float(like.absorb(s).strength(j) - like.strength(j))
    worth = worth if worth > 0 else float(s.weight)
    return np.geomspace(1e-3 * worth / max(s.weight, 1), min(1e3, 1e10 / s.weight) * worth, 70)
