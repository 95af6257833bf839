"""The Beta prior on a chance."""

from scipy import special

from ..helpers import Law, beta_law
from ..settings import Record, Values


def marginal(h: Record, j: int) -> Law:
    return beta_law(h["alpha"], h["beta"])


def log_kernel(x: Values, h: Record) -> Values:
    return special.xlogy(h["alpha"] - 1, x) + special.xlogy(h["beta"] - 1, 1 - x)


def log_area(h: Record) -> Values:
    return special.betaln(h["alpha"], h["beta"])
