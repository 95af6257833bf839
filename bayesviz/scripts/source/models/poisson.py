"""Counts over an exposure, with a Gamma prior."""

import numpy as np
from scipy import special

from ..helpers import negative_binomial_cdf, poisson_cdf
from ..settings import Curve, Record, Values, m
from .gamma_prior import log_area


def summarise(y: Values, size: Values) -> Record:
    log_h = np.sum(special.xlogy(y, size) - special.gammaln(y + 1))
    return {"n": np.sum(size), "total": np.sum(y), "log_h": log_h}


def log_likelihood(theta: Values, data: Record) -> Values:
    return data["log_h"] + special.xlogy(data["total"], theta) - data["n"] * theta


def update(h: Record, data: Record) -> Record:
    return {"shape": h["shape"] + data["total"], "rate": h["rate"] + data["n"]}


def log_evidence(h: Record, data: Record) -> Values:
    return data["log_h"] + log_area(update(h, data)) - log_area(h)


def sampling(theta: Values) -> Curve:
    return poisson_cdf(m * theta)


def predictive(h: Record) -> Curve:
    return negative_binomial_cdf(h["shape"], h["rate"] / (h["rate"] + m))
