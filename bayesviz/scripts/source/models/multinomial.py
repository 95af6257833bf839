"""Categories, with a Dirichlet prior."""

import numpy as np
from scipy import special

from ..helpers import Law, beta_law, binomial_cdf
from ..settings import Curve, Record, Values, j, k, m, names
from ..tools import beta_binomial_cdf, scattered


def summarise(y: Values, size: Values) -> Record:
    return {"total": np.array([np.sum(size * (y == name)) for name in names]), "log_h": 0}


def relevant(theta: Values) -> Values:
    return theta[j]


def log_likelihood(theta: Values, data: Record) -> Values:
    return data["log_h"] + np.sum(special.xlogy(data["total"], theta))


def update(h: Record, data: Record) -> Record:
    return {"alpha": h["alpha"] + data["total"]}


def marginal(h: Record, j: int) -> Law:
    return beta_law(h["alpha"][j], np.sum(h["alpha"]) - h["alpha"][j])


def log_area(alpha: Values) -> Values:
    return np.sum(special.gammaln(alpha)) - special.gammaln(np.sum(alpha))


def log_evidence(h: Record, data: Record) -> Values:
    return data["log_h"] + log_area(update(h, data)["alpha"]) - log_area(h["alpha"])


# Category j's chance is a beta share of what the held category leaves.
def given(h: Record, held: int, values: Values) -> Values:
    if held == j:
        return values
    if len(names) == 2:
        return 1 - values
    rest = np.sum(h["alpha"]) - h["alpha"][held] - h["alpha"][j]
    return (1 - values) * beta_law(h["alpha"][j], rest).ppf(scattered(2))


def sampling(theta: Values) -> Curve:
    return binomial_cdf(m, theta)


def predictive(h: Record) -> Curve:
    rest = np.sum(h["alpha"]) - h["alpha"][k]
    return lambda x: beta_binomial_cdf(x, m, h["alpha"][k], rest)
