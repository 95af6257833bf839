"""Bayes' theorem for each kind of prior."""

import numpy as np

from .helpers import count_up_to
from .models.beta_prior import marginal
from .models.binomial import log_evidence, log_likelihood, predictive, sampling, update
from .settings import Curve, Record, Values, data, j
from .tools import integrate_curve, landmarks, levels, restrict


# The part of a point that the results depend on.
def relevant(theta: Values) -> Values:
    return theta


# The parameter to report, from that part.
def parameter(theta: Values) -> Values:
    return theta


# The relevant part of a point, when the parameter numbered `held` takes these values.
def given(h: Record, held: int, values: Values) -> Values:
    return values


# Hyperparameters as they are printed.
def as_in_textbooks(h: Record) -> Record:
    return h


# A conjugate prior is updated by arithmetic on its hyperparameters. Every posterior is a curve,
# whose area up to x is `area(x)`, plus spikes, which have `places` and `masses`.
def conjugate(h: Record, proper: bool = True) -> Record:
    after = update(h, data)
    law = marginal(after, j)
    return {
        "log_evidence": log_evidence(h, data) if proper else None,
        "details": as_in_textbooks(after),
        "mean": law.mean,
        "area": law.cdf,
        "density": lambda x: np.exp(law.logpdf(x)),
        "outline": lambda: law.ppf(np.append(landmarks, np.arange(2))),
        "places": np.array([]),
        "masses": np.array([]),
        "predict": predictive(after),
    }


# A posterior made of equally likely points: average over them. A density of NaN is unknown.
def average(theta: Values, evidence: Values, density: Curve, ends: Values) -> Record:
    values = np.sort(np.ravel(parameter(theta)))
    spike = np.min(values) == np.max(values)
    predict = sampling(theta)
    # Where one point sways the average, the tail beyond the points would sway it too.
    sway = np.abs(values - np.median(values))
    return {
        "log_evidence": evidence,
        "details": {},
        "mean": np.nan if np.max(sway) > np.sum(sway) / 100 else np.mean(values),
        "area": lambda x: (1 - spike) * count_up_to(x, values) / len(values),
        "density": lambda x: 0 * x if spike else density(x),
        "outline": lambda: (
            values if spike else np.append(np.interp(landmarks, levels, values), ends)
        ),
        "places": np.array([values[0]]),
        "masses": np.array([1 * spike]),
        "predict": lambda x: np.mean(predict(x)),
    }


# No data can move a single point. Its evidence is its likelihood.
def point(theta: Values) -> Record:
    return average(relevant(theta), log_likelihood(theta, data), lambda x: 0 * x, np.array([]))


def weighted(parts: list[Record], weights: Values, read: Curve) -> Values:
    total = 0
    for i in range(len(parts)):
        total = total + weights[i] * read(parts[i])
    return total


# Each part is updated alone, and its weight is multiplied by its evidence.
def mixture(parts: list[Record], log_weights: Values) -> Record:
    logs = log_weights + np.array([part["log_evidence"] for part in parts])
    scaled = np.exp(logs - np.max(logs))
    weights = scaled / np.sum(scaled)
    return {
        "log_evidence": np.max(logs) + np.log(np.sum(scaled)),
        "details": {"weights": weights},
        # An infinite mean survives a weight too small for a float.
        "mean": weighted(parts, weights + 1e-320, lambda part: part["mean"]),
        "area": lambda x: weighted(parts, weights, lambda part: part["area"](x)),
        "density": lambda x: weighted(parts, weights, lambda part: part["density"](x)),
        "outline": lambda: np.concatenate([part["outline"]() for part in parts]),
        "places": np.concatenate([part["places"] for part in parts]),
        "masses": np.concatenate([weights[i] * parts[i]["masses"] for i in range(len(parts))]),
        "predict": lambda x: weighted(parts, weights, lambda part: part["predict"](x)),
    }


def density_within(log_height: Curve, log_mass: Values, low: Values, high: Values) -> Curve:
    return lambda x: (
        (x >= low)
        * (x <= high)
        * np.exp(log_height(np.minimum(np.maximum(x, low), high)) - log_mass)
    )


# A prior of any shape is multiplied by the likelihood and integrated numerically.
def free_form(log_shape: Curve, low: Values, high: Values) -> Record:
    def log_height(x: Values) -> Values:
        return log_shape(x) + log_likelihood(x, data)

    before = integrate_curve(log_shape, low, high)
    after = integrate_curve(log_height, low, high)
    density = density_within(log_height, after["log_mass"], low, high)
    evidence = after["log_mass"] - before["log_mass"]
    return average(after["values"], evidence, density, np.array([low, high]))


# Update the whole conjugate prior, then keep one parameter in its range.
def truncated(h: Record, held: int, low: Values, high: Values, proper: bool = True) -> Record:
    after = update(h, data)
    law = marginal(after, held)
    kept = restrict(law, low, high)
    evidence = None
    if proper:
        before = restrict(marginal(h, held), low, high)
        evidence = log_evidence(h, data) + kept["log_mass"] - before["log_mass"]
    theta = given(after, held, kept["values"])
    if held != j:
        return average(theta, evidence, lambda x: np.nan * x, np.array([]))
    density = density_within(law.logpdf, kept["log_mass"], low, high)
    return average(theta, evidence, density, np.array([low, high]))
