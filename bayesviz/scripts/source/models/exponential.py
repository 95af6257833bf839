"""Waiting times, with a Gamma prior."""

import numpy as np
from scipy import special

from ..helpers import beta_law, gamma_law
from ..settings import Curve, Record, Values, m
from .gamma_prior import log_area


def summarise(y: Values) -> Record:
    return {"n": len(y), "total": np.sum(y), "log_h": 0}


def log_likelihood(theta: Values, data: Record) -> Values:
    return special.xlogy(data["n"], theta) - data["total"] * theta


def update(h: Record, data: Record) -> Record:
    return {"shape": h["shape"] + data["n"], "rate": h["rate"] + data["total"]}


def log_evidence(h: Record, data: Record) -> Values:
    return data["log_h"] + log_area(update(h, data)) - log_area(h)


def sampling(theta: Values) -> Curve:
    return gamma_law(m, theta).cdf


def predictive(h: Record) -> Curve:
    share = beta_law(h["shape"], m)
    return lambda x: share.sf(h["rate"] / (h["rate"] + np.maximum(x, 0)))
