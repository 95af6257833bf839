"""The Gamma prior on a rate."""

from scipy import special

from ..helpers import Law, gamma_law
from ..settings import Record, Values
from ..tools import log_gamma_area


def marginal(h: Record, j: int) -> Law:
    return gamma_law(h["shape"], h["rate"])


def log_kernel(x: Values, h: Record) -> Values:
    return special.xlogy(h["shape"] - 1, x) - h["rate"] * x


def log_area(h: Record) -> Values:
    return log_gamma_area(h["shape"], h["rate"])
