"""A normal mean and variance, with a Normal-Inverse-Gamma prior."""

import numpy as np

from ..helpers import Law, inverse_gamma_law, normal_law, t_law
from ..settings import Curve, Record, Values, j, m
from ..tools import log_gamma_area, scattered
from .bell_data import log_normal


def parameter(theta: Values) -> Values:
    return theta[j]


def log_likelihood(theta: Values, data: Record) -> Values:
    return log_normal(theta[0], theta[1], data)


def update(h: Record, data: Record) -> Record:
    kappa = h["kappa"] + data["n"]
    gap = data["mean"] - h["mean"]
    squares = data["scatter"] + h["kappa"] * data["n"] / kappa * gap**2
    return {
        "mean": h["mean"] + gap * data["n"] / kappa,
        "kappa": kappa,
        "shape": h["shape"] + data["n"] / 2,
        "scale": h["scale"] + squares / 2,
    }


def marginal(h: Record, j: int) -> Law:
    if j == 1:
        return inverse_gamma_law(h["shape"], h["scale"])
    return t_law(2 * h["shape"], h["mean"], np.sqrt(h["scale"] / h["shape"] / h["kappa"]))


def log_evidence(h: Record, data: Record) -> Values:
    after = update(h, data)
    area = log_gamma_area(after["shape"], after["scale"])
    rest = np.log(h["kappa"] / after["kappa"]) - data["n"] * np.log(2 * np.pi)
    return area - log_gamma_area(h["shape"], h["scale"]) + rest / 2


# Means and variances, when one of the two takes these values.
def given(h: Record, held: int, values: Values) -> Values:
    if held == 1:
        mean = normal_law(h["mean"], np.sqrt(values / h["kappa"])).ppf(scattered(2))
        return [mean, values]
    scale = h["scale"] + h["kappa"] * (values - h["mean"]) ** 2 / 2
    return [values, inverse_gamma_law(h["shape"] + 0.5, scale).ppf(scattered(2))]


def sampling(theta: Values) -> Curve:
    return normal_law(m * theta[0], np.sqrt(m * theta[1])).cdf


def predictive(h: Record) -> Curve:
    scale = np.sqrt(m * (1 + m / h["kappa"]) * h["scale"] / h["shape"])
    return t_law(2 * h["shape"], m * h["mean"], scale).cdf
