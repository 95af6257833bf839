"""A straight line with normal errors, with a Normal-Inverse-Gamma prior."""

import numpy as np

from ..helpers import Law, column_means, inverse_gamma_law, normal_law, scatter_about, t_law
from ..settings import Curve, Record, Values, j, m, new_x
from ..tools import log_gamma_area, scattered


def summarise(y: Values) -> Record:
    return {"n": len(y), "mean": column_means(y), "scatter": scatter_about(y, column_means(y))}


# The least-squares line, which passes through the means of x and y.
def least_squares(data: Record) -> Record:
    spread = data["scatter"][0, 0]
    slope = data["scatter"][0, 1] / spread if spread > 0 else 0
    return {
        "x": data["mean"][0],
        "y": data["mean"][1],
        "spread": spread,
        "slope": slope,
        "residual": np.maximum(data["scatter"][1, 1] - slope * data["scatter"][0, 1], 0),
    }


# A point is an intercept, a slope and a variance.
def parameter(theta: Values) -> Values:
    return theta[j]


def log_likelihood(theta: Values, data: Record) -> Values:
    fit = least_squares(data)
    lift = fit["y"] - theta[0] - theta[1] * fit["x"]
    squares = fit["residual"] + fit["spread"] * (theta[1] - fit["slope"]) ** 2 + data["n"] * lift**2
    return -(data["n"] * np.log(2 * np.pi * theta[2]) + squares / theta[2]) / 2


# h gives the line's height at the x, centre, where that is independent of its slope. Unlike the
# textbook's matrix, this keeps its digits far from x = 0. Three slopes are averaged: the prior's,
# the data's, and that from the one's centre to the other's.
def update(h: Record, data: Record) -> Record:
    fit = least_squares(data)
    kappa = h["kappa"] + data["n"]
    run = fit["x"] - h["centre"]
    rise = fit["y"] - h["height"]
    own = h["slope_precision"]
    between = h["kappa"] * data["n"] / kappa
    precision = own + fit["spread"] + between * run**2
    slope = (own * h["slope"] + fit["spread"] * fit["slope"] + between * run * rise) / precision
    misses = own * (slope - h["slope"]) ** 2 + fit["spread"] * (slope - fit["slope"]) ** 2
    squares = fit["residual"] + misses + between * (rise - slope * run) ** 2
    return {
        "centre": h["centre"] + run * data["n"] / kappa,
        "height": h["height"] + rise * data["n"] / kappa,
        "kappa": kappa,
        "slope": slope,
        "slope_precision": precision,
        "shape": h["shape"] + data["n"] / 2,
        "scale": h["scale"] + squares / 2,
    }


# The mean and the precision matrix of the intercept and the slope.
def as_in_textbooks(h: Record) -> Record:
    cross = h["kappa"] * h["centre"]
    return {
        "mean": np.array([height_at(h, 0), h["slope"]]),
        "precision": np.array(
            [h["kappa"], cross, cross, h["slope_precision"] + cross * h["centre"]]
        ),
        "shape": h["shape"],
        "scale": h["scale"],
    }


def height_at(h: Record, x: Values) -> Values:
    return h["height"] + h["slope"] * (x - h["centre"])


# The variance of that height, as a multiple of the errors' variance.
def leverage(h: Record, x: Values) -> Values:
    return 1 / h["kappa"] + (x - h["centre"]) ** 2 / h["slope_precision"]


def student(h: Record, centre: Values, multiple: Values) -> Law:
    return t_law(2 * h["shape"], centre, np.sqrt(multiple * h["scale"] / h["shape"]))


def marginal(h: Record, j: int) -> Law:
    if j == 0:
        return student(h, height_at(h, 0), leverage(h, 0))
    if j == 1:
        return student(h, h["slope"], 1 / h["slope_precision"])
    return inverse_gamma_law(h["shape"], h["scale"])


def log_area(h: Record) -> Values:
    return log_gamma_area(h["shape"], h["scale"]) - np.log(h["kappa"] * h["slope_precision"]) / 2


def log_evidence(h: Record, data: Record) -> Values:
    return log_area(update(h, data)) - log_area(h) - data["n"] / 2 * np.log(2 * np.pi)


def variance_given(h: Record, squares: Values) -> Values:
    return inverse_gamma_law(h["shape"] + 0.5, h["scale"] + squares / 2).ppf(scattered(2))


# Intercepts, slopes and variances, when one of the three takes these values.
def given(h: Record, held: int, values: Values) -> Values:
    noise = normal_law(0, 1).ppf(scattered(3))
    if held == 0:
        gap = values - height_at(h, 0)
        variance = variance_given(h, gap**2 / leverage(h, 0))
        cross = h["kappa"] * h["centre"]
        precision = h["slope_precision"] + cross * h["centre"]
        slope = h["slope"] - cross / precision * gap + noise * np.sqrt(variance / precision)
        return [values, slope, variance]
    if held == 1:
        slope = values
        variance = variance_given(h, h["slope_precision"] * (slope - h["slope"]) ** 2)
    else:
        variance = values
        slope = normal_law(h["slope"], np.sqrt(variance / h["slope_precision"])).ppf(scattered(2))
    height = h["height"] + noise * np.sqrt(variance / h["kappa"])
    return [height - slope * h["centre"], slope, variance]


def sampling(theta: Values) -> Curve:
    return normal_law(m * (theta[0] + theta[1] * new_x), np.sqrt(m * theta[2])).cdf


def predictive(h: Record) -> Curve:
    return student(h, m * height_at(h, new_x), m + m**2 * leverage(h, new_x)).cdf
