"""What a script prints about two groups, whose posteriors are independent."""

import numpy as np

from .helpers import count_up_to, midpoints, percentages, select, show
from .settings import Curve, Record, Values, counts, level
from .tools import invert


# The probability of exactly each of these values.
def mass_at(result: Record, x: Values) -> Values:
    total = 0 * x
    for i in range(len(result["places"])):
        total = total + result["masses"][i] * (result["places"][i] == x)
    return total


# The probability up to each of these values.
def mass_up_to(result: Record, x: Values) -> Values:
    total = result["area"](x)
    for i in range(len(result["places"])):
        total = total + result["masses"][i] * (result["places"][i] <= x)
    return total


# 4,000 equally likely values of a posterior. Averaging over them integrates over it.
def even_values(result: Record) -> Values:
    shares = (np.arange(4000) + 0.5) / 4000
    grid = np.sort(np.unique(np.append(result["outline"](), result["places"])))
    grid = select(grid, np.abs(grid) < np.inf)
    grid = np.append(np.min(grid), grid)
    cell = count_up_to(shares, np.sort(mass_up_to(result, grid)))
    low = np.interp(cell - 1, np.arange(len(grid)), grid)
    high = np.interp(cell, np.arange(len(grid)), grid)
    halvings = 0
    while halvings < 20:
        half = (high - low) / 2
        reached = mass_up_to(result, low + half) >= shares
        low = low + half * (1 - reached)
        high = high - half * reached
        halvings = halvings + 1
    return high


# The cdf of A - B, given equally likely values of B.
def difference_cdf(first: Record, b: Values) -> Curve:
    return lambda z: np.mean(mass_up_to(first, b + z))


# The cdf of A / B. Dividing by a negative number turns the order round.
def ratio_cdf(first: Record, b: Values) -> Curve:
    return lambda z: np.mean((b < 0) + np.sign(b) * mass_up_to(first, b * z))


# The cdf of A's odds over B's.
def odds_ratio_cdf(first: Record, b: Values) -> Curve:
    return lambda z: (z > 0) * np.mean(mass_up_to(first, np.abs(z) * b / (1 - b + np.abs(z) * b)))


def report_contrast(first: Record, second: Record, cdf_of: Values, small: Values) -> None:
    b = even_values(second)
    cdf = cdf_of(first, b)
    show("chance that A is above B", 1 - np.mean(mass_up_to(first, b)))
    if len(first["places"]) > 0:
        show("chance that they are equal", np.mean(mass_at(first, b)))
    chances = np.array([(1 - level) / 2, 0.5, (1 + level) / 2])
    show(percentages("quantiles ", chances), np.array([invert(cdf, p, False) for p in chances]))
    show("chance of too small to matter", cdf(small[1]) - cdf(small[0] - 1e-12 * np.abs(small[0])))


# One new observation from each group. The sum runs over narrow cells, or over single counts.
def report_new_observations(first: Record, second: Record) -> None:
    shares = np.array([1e-6, 1e-4, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.9999, 0.999999])
    ends = np.array([invert(first["predict"], p, counts) for p in shares])
    ends = np.append(ends, np.array([invert(second["predict"], p, counts) for p in shares]))
    ends = np.sort(select(ends, np.abs(ends) < np.inf))
    edges = np.interp(np.arange(30 * len(ends)) / 30, np.arange(len(ends)), ends)
    edges = np.unique(np.floor(edges) if counts else edges)
    a = np.append(np.append(0, np.array([first["predict"](x) for x in edges])), 1)
    b = np.append(np.append(0, np.array([second["predict"](x) for x in edges])), 1)
    show(
        "chance that a new A is above a new B, ties split", np.sum(np.diff(b) * (1 - midpoints(a)))
    )
