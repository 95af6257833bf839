"""Normal vectors, with a Normal-Inverse-Wishart prior."""

import numpy as np
from scipy import special

from ..helpers import (
    Law,
    column_means,
    covariance_of,
    inverse_gamma_law,
    log_det,
    means_of,
    normal_law,
    scatter_about,
    t_law,
    trace_of_ratio,
)
from ..settings import Curve, Record, Values, j, k, m, names
from ..tools import scattered


def summarise(y: Values) -> Record:
    return {"n": len(y), "mean": column_means(y), "scatter": scatter_about(y, column_means(y))}


# The mean and variance of coordinate k. Parameters are numbered means first.
def relevant(theta: Values) -> Values:
    return [theta[k], theta[len(names) + k]]


def parameter(theta: Values) -> Values:
    return theta[j // len(names)]


def log_likelihood(theta: Values, data: Record) -> Values:
    d = len(names)
    gap = data["mean"] - means_of(theta, d)
    covariance = covariance_of(theta, d)
    squares = trace_of_ratio(data["scatter"] + data["n"] * np.outer(gap, gap), covariance)
    return -(data["n"] * (d * np.log(2 * np.pi) + log_det(covariance)) + squares) / 2


def update(h: Record, data: Record) -> Record:
    kappa = h["kappa"] + data["n"]
    gap = data["mean"] - h["mean"]
    squares = data["scatter"] + h["kappa"] * data["n"] / kappa * np.outer(gap, gap)
    return {
        "mean": h["mean"] + gap * data["n"] / kappa,
        "kappa": kappa,
        "df": h["df"] + data["n"],
        "scale": h["scale"] + squares,
    }


def marginal(h: Record, j: int) -> Law:
    i = j % len(names)
    df = h["df"] - len(names) + 1
    if j >= len(names):
        return inverse_gamma_law(df / 2, h["scale"][i, i] / 2)
    return t_law(df, h["mean"][i], np.sqrt(h["scale"][i, i] / df / h["kappa"]))


def log_area(h: Record) -> Values:
    d = len(names)
    gammas = np.sum(special.gammaln((h["df"] - np.arange(d)) / 2))
    return gammas - (h["df"] * log_det(h["scale"]) + d * np.log(h["kappa"])) / 2


def log_evidence(h: Record, data: Record) -> Values:
    constant = data["n"] * len(names) / 2 * np.log(np.pi)
    return log_area(update(h, data)) - log_area(h) - constant


# Complete the held coordinate i, then regress coordinate k on it.
def given(h: Record, held: int, values: Values) -> Values:
    i = held % len(names)
    shape = (h["df"] - len(names) + 2) / 2
    own = h["scale"][i, i]
    if held >= len(names):
        variance = values
        gap = normal_law(0, np.sqrt(variance / h["kappa"])).ppf(scattered(2))
    else:
        gap = values - h["mean"][i]
        scale = (own + h["kappa"] * gap**2) / 2
        variance = inverse_gamma_law(shape, scale).ppf(scattered(2))
    if i == k:
        return [h["mean"][k] + gap, variance]
    cross = h["scale"][i, k]
    scale = (h["scale"][k, k] - cross**2 / own) / 2
    residual = inverse_gamma_law(shape, scale).ppf(scattered(3))
    slope = normal_law(cross / own, np.sqrt(residual / own)).ppf(scattered(7))
    noise = normal_law(0, np.sqrt(residual / h["kappa"])).ppf(scattered(11))
    return [h["mean"][k] + slope * gap + noise, residual + slope**2 * variance]


def sampling(theta: Values) -> Curve:
    return normal_law(m * theta[0], np.sqrt(m * theta[1])).cdf


def predictive(h: Record) -> Curve:
    df = h["df"] - len(names) + 1
    scale = np.sqrt(m * (1 + m / h["kappa"]) * h["scale"][k, k] / df)
    return t_law(df, m * h["mean"][k], scale).cdf
