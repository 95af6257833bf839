"""Successes in trials, with a Beta prior."""

import numpy as np
from scipy import special

from ..helpers import binomial_cdf
from ..settings import Curve, Record, Values, m
from ..tools import beta_binomial_cdf, log_choose
from .beta_prior import log_area


def summarise(y: Values, size: Values) -> Record:
    return {"n": np.sum(size), "total": np.sum(y), "log_h": np.sum(log_choose(size, y))}


def log_likelihood(theta: Values, data: Record) -> Values:
    failures = special.xlogy(data["n"] - data["total"], 1 - theta)
    return data["log_h"] + special.xlogy(data["total"], theta) + failures


def update(h: Record, data: Record) -> Record:
    failures = data["n"] - data["total"]
    return {"alpha": h["alpha"] + data["total"], "beta": h["beta"] + failures}


def log_evidence(h: Record, data: Record) -> Values:
    return data["log_h"] + log_area(update(h, data)) - log_area(h)


def sampling(theta: Values) -> Curve:
    return binomial_cdf(m, theta)


def predictive(h: Record) -> Curve:
    return lambda x: beta_binomial_cdf(x, m, h["alpha"], h["beta"])
