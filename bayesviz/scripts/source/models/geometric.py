"""Failures before a success, with a Beta prior."""

import numpy as np
from scipy import special

from ..helpers import negative_binomial_cdf
from ..settings import Curve, Record, Values, m
from ..tools import beta_binomial_cdf
from .beta_prior import log_area


def summarise(y: Values) -> Record:
    return {"n": len(y), "total": np.sum(y), "log_h": 0}


def log_likelihood(theta: Values, data: Record) -> Values:
    return special.xlogy(data["n"], theta) + special.xlogy(data["total"], 1 - theta)


def update(h: Record, data: Record) -> Record:
    return {"alpha": h["alpha"] + data["n"], "beta": h["beta"] + data["total"]}


def log_evidence(h: Record, data: Record) -> Values:
    return data["log_h"] + log_area(update(h, data)) - log_area(h)


def sampling(theta: Values) -> Curve:
    return negative_binomial_cdf(m, theta)


# More than x failures means fewer than m successes in the first m + x trials.
def predictive(h: Record) -> Curve:
    return lambda x: 1 - beta_binomial_cdf(m - 1, m + x, h["alpha"], h["beta"])
