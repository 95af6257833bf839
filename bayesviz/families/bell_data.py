"""What models share whose data are normal with one coordinate."""

from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.core.declarations import Hyper, Outcome, Spelling
from bayesviz.core.quantity import (
    MOST_OBSERVATIONS,
    NOT_NEGATIVE,
    REAL,
    SHAPE,
    SIZE,
    SMALLEST_SHAPE,
    SQUARED,
    Domain,
    Quantity,
    around,
    decades,
)
from bayesviz.core.summary import Summary, column
from bayesviz.families.dealing import deal_values
from bayesviz.families.model import Model
from bayesviz.numerics import Floats, log_rising

TOTAL = Outcome("total", "total of {m}")
MEAN = Quantity("mean", "μ", "mean", REAL)
VARIANCE = Quantity("variance", "σ²", "variance", SQUARED)
STUDENT_COMPOUND = (
    "Normals of many widths average to a law whose tails are powers. Student t laws are not an"
    " exponential family."
)


class BellData(Model):
    data_kind = "numbers"

    def moments(self, theta: Floats) -> tuple[Floats, Floats]:
        """The mean and variance at a point: the parameters, with any known constant."""
        return theta[..., 0], theta[..., 1]

    def read_rows(self, data: Any, **sizes: Any) -> Summary:
        return Summary.of(column(data, REAL, "a value")[:, None], scatter=[[0]])

    def generate(self, theta: Floats, weight: Floats, rng: RandomState) -> Floats:
        mean, variance = self.moments(theta)
        return rng.normal(mean * weight, np.sqrt(variance * weight))[..., None]

    def summary_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        mean, variance = self.moments(typical)
        sd = np.sqrt(variance)
        return (
            Quantity("n", "n", "observations", SIZE, (0, 200)),
            Quantity("mean", "ȳ", "sample mean", REAL, around(mean, 3 * sd)),
            Quantity("sd", "s", "sample sd", NOT_NEGATIVE, decades(sd, 1, 1), log=True),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        n = values["n"]
        scatter = max(n - 1, 0) * values["sd"] ** 2
        return Summary.of([n * values["mean"]], weight=n, count=n, scatter=[[scatter]])

    def to_summary(self, s: Summary) -> dict[str, Any]:
        mean, variance = self.moments(self.typical(s))
        sd = np.sqrt(s.squares / (s.weight - 1) if s.weight > 1 else variance)
        return {"n": s.weight, "mean": s.mean[0] if s.weight else mean, "sd": sd}

    def deal(self, s: Summary, sizes: Floats, rng: RandomState) -> Summary:
        return deal_values(s, sizes, rng)

    def log_likelihood_of(self, theta: Floats, s: Summary) -> Floats:
        mean, variance = self.moments(theta)
        return -(s.weight * np.log(2 * np.pi * variance) + squares_about(s, mean) / variance) / 2

    script = """
        def summarise(y):
            return dict(n=len(y), mean=np.mean(y), scatter=np.sum((y - np.mean(y)) ** 2))

        def squares_about(centre, data):
            return data["scatter"] + data["n"] * (data["mean"] - centre) ** 2

        def log_normal(mean, variance, data):
            spread = data["n"] * np.log(2 * np.pi * variance)
            return -(spread + squares_about(mean, data) / variance) / 2
    """


def squares_about(s: Summary, centre: Floats) -> Floats:
    return s.squares + s.weight * (s.mean[..., 0] - centre) ** 2


def log_variance_evidence(h: Hyper, n: Floats, squares: Floats) -> Floats:
    """The evidence of n centred values, with an inverse gamma prior on their variance."""
    a, b = h["shape"], h["scale"]
    shrinkage = a * np.log1p(squares / (2 * b))
    return log_rising(a, n / 2) - shrinkage - n / 2 * np.log(2 * np.pi * (b + squares / 2))


def variance_fields(variance: float, lowest_shape: float) -> tuple[Quantity, ...]:
    shape, scale = Domain(lowest_shape, MOST_OBSERVATIONS), SQUARED.with_boundary(0)
    return (
        Quantity("shape", "a", "shape: half the prior observations", shape, (0.1, 1000), log=True),
        Quantity(
            "scale",
            "b",
            "scale: half the prior sum of squares",
            scale,
            decades(variance, 1, 3),
            True,
        ),
    )


def check_variance_hyper(h: Hyper) -> None:
    if h["shape"] < 0 and h["scale"] > 0:
        raise ValueError("shape can't be negative, except in an improper prior whose scale is 0.")
    if 0 < h["shape"] < SMALLEST_SHAPE:
        raise ValueError(f"shape must be 0, or at least {SMALLEST_SHAPE:g}.")


def with_variance_mean(mean: Floats, strength: Floats) -> Hyper:
    return {"shape": 1 + strength / 2 + 0 * mean, "scale": mean * strength / 2}


def chi_squared_spelling(variance: float) -> dict[str, Spelling]:
    quantities = (
        Quantity("df", "ν₀", "degrees of freedom", SHAPE, (0.1, 1000), log=True),
        Quantity(
            "guess", "s₀²", "prior guess at the variance", SQUARED, decades(variance), log=True
        ),
    )
    spelling = Spelling(
        quantities,
        read=lambda h: {"df": 2 * h["shape"], "guess": h["scale"] / h["shape"]},
        write=lambda h, v: {**h, "shape": v["df"] / 2, "scale": v["df"] * v["guess"] / 2},
    )
    return {"Scaled inverse χ²": spelling}


def pulled(mean: Floats, strength: Floats, average: Floats, n: Floats) -> Floats:
    """A weighted average, taken from the heavier side so that a far, weak mean costs no digits."""
    total = np.where(strength + n > 0, strength + n, 1)
    gap = average - mean
    return np.where(n > strength, average - gap * (strength / total), mean + gap * (n / total))[()]
