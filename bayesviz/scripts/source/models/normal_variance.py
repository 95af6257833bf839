"""A normal variance, with an Inverse-Gamma prior."""

import numpy as np

from ..helpers import Law, inverse_gamma_law, normal_law, t_law
from ..settings import Curve, Record, Values, known_mean, m
from ..tools import log_gamma_area
from .bell_data import log_normal, squares_about


def log_likelihood(theta: Values, data: Record) -> Values:
    return log_normal(known_mean, theta, data)


def update(h: Record, data: Record) -> Record:
    squares = squares_about(known_mean, data)
    return {"shape": h["shape"] + data["n"] / 2, "scale": h["scale"] + squares / 2}


def marginal(h: Record, j: int) -> Law:
    return inverse_gamma_law(h["shape"], h["scale"])


def log_kernel(x: Values, h: Record) -> Values:
    return -(h["shape"] + 1) * np.log(x) - h["scale"] / x


def log_evidence(h: Record, data: Record) -> Values:
    after = update(h, data)
    area = log_gamma_area(after["shape"], after["scale"])
    return area - log_gamma_area(h["shape"], h["scale"]) - data["n"] / 2 * np.log(2 * np.pi)


def sampling(theta: Values) -> Curve:
    return normal_law(m * known_mean, np.sqrt(m * theta)).cdf


def predictive(h: Record) -> Curve:
    return t_law(2 * h["shape"], m * known_mean, np.sqrt(m * h["scale"] / h["shape"])).cdf
