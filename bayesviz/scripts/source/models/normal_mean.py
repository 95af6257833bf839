"""A normal mean, with a Normal prior."""

import numpy as np

from ..helpers import Law, normal_law
from ..settings import Curve, Record, Values, known_sd, m
from .bell_data import log_normal


def log_likelihood(theta: Values, data: Record) -> Values:
    return log_normal(theta, known_sd**2, data)


def update(h: Record, data: Record) -> Record:
    precision = 1 / h["sd"] ** 2 + data["n"] / known_sd**2
    pull = data["n"] / known_sd**2 / precision
    return {"mean": h["mean"] + pull * (data["mean"] - h["mean"]), "sd": precision**-0.5}


def marginal(h: Record, j: int) -> Law:
    return normal_law(h["mean"], h["sd"])


def log_kernel(x: Values, h: Record) -> Values:
    return -(((x - h["mean"]) / h["sd"]) ** 2) / 2


# Likelihood times prior over posterior, which is the same at any point.
def log_evidence(h: Record, data: Record) -> Values:
    after = update(h, data)
    joint = log_likelihood(after["mean"], data) + marginal(h, 0).logpdf(after["mean"])
    return joint - marginal(after, 0).logpdf(after["mean"])


def sampling(theta: Values) -> Curve:
    return normal_law(m * theta, known_sd * np.sqrt(m)).cdf


def predictive(h: Record) -> Curve:
    return normal_law(m * h["mean"], np.sqrt(m * known_sd**2 + (m * h["sd"]) ** 2)).cdf
