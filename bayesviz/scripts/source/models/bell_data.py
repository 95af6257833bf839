"""Normal data, whatever is unknown about them."""

import numpy as np

from ..settings import Record, Values


def summarise(y: Values) -> Record:
    return {"n": len(y), "mean": np.mean(y), "scatter": np.sum((y - np.mean(y)) ** 2)}


def squares_about(centre: Values, data: Record) -> Values:
    return data["scatter"] + data["n"] * (data["mean"] - centre) ** 2


def log_normal(mean: Values, variance: Values, data: Record) -> Values:
    spread = data["n"] * np.log(2 * np.pi * variance)
    return -(spread + squares_about(mean, data) / variance) / 2
