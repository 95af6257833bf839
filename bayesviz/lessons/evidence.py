"""Comparing priors by how well each predicted the data."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bayesviz.beliefs import Belief, Conjugate
from bayesviz.core.summary import Summary
from bayesviz.dataset import Dataset
from bayesviz.lessons import NoAnswerError
from bayesviz.lessons.sensitivity import priors_over
from bayesviz.numerics import Floats, log_sum, quiet
from bayesviz.wording import exact, from_log

# The conventional labels of Jeffreys (1961), in the wording of Lee and Wagenmakers (2013).
GRADES = ((100, "extreme"), (30, "very strong"), (10, "strong"), (3, "moderate"), (1, "anecdotal"))
EVERY_ROW_UP_TO = 20_000


def verdict(log_factor: float, first: str, second: str) -> str:
    """A Bayes factor for `first` over `second`, with its direction in words."""
    if np.isnan(log_factor):
        return f"The data are impossible under both {first} and {second}."
    winner, loser = (first, second) if log_factor >= 0 else (second, first)
    if np.isinf(log_factor):
        return f"The data are impossible under {loser}, which leaves {winner}."
    if abs(log_factor) < 0.005:
        return f"{first} and {second} predicted the data equally well: the Bayes factor is 1.00."
    grade = next(word for bound, word in GRADES if abs(log_factor) >= np.log(bound))
    return (
        f"The data are {from_log(abs(log_factor))} times as likely under {winner} as under {loser}."
        f" By convention, that Bayes factor is {grade} evidence for {winner}."
    )


def evidence_of(data: Dataset) -> str:
    """What the evidence is the probability of."""
    if data.model.data_kind in ("numbers", "vectors"):
        return "a density for the sequence of values, so it can exceed 1"
    if data.summary.count == 1 and data.summary.weight != 1:
        return "the probability of the count, whatever the order"
    return "the probability of this sequence of rows, in its order"


@quiet
def prediction_captions(running: dict[str, Floats], n: Floats) -> list[str]:
    """For each step, what each prior's prediction gave to what then happened."""
    gains = {
        name: np.nan_to_num(np.diff(logs), nan=-np.inf, neginf=-np.inf)
        for name, logs in running.items()
    }
    lines = ["Before any data, every Bayes factor is 1."]
    for step, (start, end) in enumerate(pairwise(n)):
        what = (
            f"Observation {exact(end)}"
            if end - start == 1
            else f"Observations {exact(start + 1)} to {exact(end)}"
        )
        lines.append(
            f"{what}, as predicted: "
            + ", ".join(f"{name} {from_log(gain[step])}" for name, gain in gains.items())
        )
    return lines


@quiet
def model_probabilities(log_evidences: Floats, weights: Floats) -> Floats:
    if not weights.any():
        raise NoAnswerError("Every weight is 0. Give at least one prior some weight.")
    joint = np.log(weights) + log_evidences
    if np.all(joint == -np.inf):
        raise NoAnswerError("No prior that has any probability could have produced these data.")
    joint -= joint.max()
    return np.exp(joint - log_sum(joint))


@quiet
def log_factors(first: Belief, second: Belief, s: Summary) -> Floats:
    """The log Bayes factor for `first` over `second`."""
    return first.log_evidence_of(s) - second.log_evidence_of(s)


@dataclass(frozen=True)
class Crossing:
    n: int
    favours_first: bool
    # Whether every observation up to n was looked at, and not only the steps drawn.
    exact: bool


def first_crossing(
    first: Belief, second: Belief, data: Dataset, threshold: float
) -> Crossing | None:
    """When the Bayes factor first reaches the threshold, in either direction."""
    early = data.rows[:EVERY_ROW_UP_TO].running()
    chunks = [early[start : start + 500] for start in range(0, len(early), 500)]
    for chunk in [*chunks, data.running]:
        logs = log_factors(first, second, chunk)
        for step in np.flatnonzero(abs(logs) >= np.log(threshold) - 1e-12)[:1]:
            n = int(chunk.count[step])
            return Crossing(n, bool(logs[step] > 0), n < len(early) and early.count[n] == n)
    return None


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
    like: Conjugate, s: Summary, j: int, null: float, strengths: Floats
) -> Floats:
    """The log Bayes factor for the null, against conjugate priors centred on it."""
    priors = priors_over(like, j, null, strengths)
    return priors.absorb(s).marginal(j).logpdf(null) - priors.marginal(j).logpdf(null)
