"""Several numbers an observation: any few measurements, or a pair (x, y)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core import matrices
from bayesviz.stats.core.declarations import Place
from bayesviz.stats.core.kind import Kind, Name, typed
from bayesviz.stats.core.quantity import (
    CORRELATION,
    NOT_NEGATIVE,
    REAL,
    SIZE,
    Quantity,
    around,
    decades,
    rounded,
)
from bayesviz.stats.core.summary import Summary, column
from bayesviz.stats.data.dealing import deal_values
from bayesviz.stats.data.names import checked_names
from bayesviz.stats.numerics import Array, Numbers

MOST_COORDINATES = 20


class Vectors(Kind):
    """A row has a number for each coordinate. Their summary keeps the means and the scatter."""

    name: ClassVar[Name] = "vectors"

    def __init__(self, names: int | Sequence[object]) -> None:
        self.names = checked_names(names, "coordinates", 1, MOST_COORDINATES)
        self.shape = (len(self.names),)

    def _read(self, data: Any, sizes: Any) -> Summary:
        values = column(data, REAL, "a value", width=self.width)
        return Summary.of(values, scatter=np.zeros((self.width, self.width)))

    def fits(self, values: Any, sizes: Any = None) -> bool:
        # `read` would take a column of `width` numbers for one row.
        return super().fits(values, sizes) and (np.ndim(values) == 2 or self.width == 1)

    def summary_fields(self, centre: Array, spread: Array) -> tuple[Quantity, ...]:
        fields = [Quantity("n", "n", "observations", SIZE, (0, 400))]
        for i, name in enumerate(self.names):
            means, sds = around(centre[i], 3 * spread[i]), decades(spread[i], 1, 1)
            fields += [
                Quantity("mean", "ȳ", f"mean {name}", REAL, means, index=(i,)),
                Quantity("sd", "s", f"sd of {name}", NOT_NEGATIVE, sds, log=True, index=(i,)),
            ]
        for i, (first, second) in enumerate(combinations(self.names, 2)):
            meaning = f"correlation of {first} and {second}"
            fields.append(Quantity("correlation", "r", meaning, CORRELATION, (-1, 1), index=(i,)))
        return tuple(fields)

    def from_summary(self, values: dict[str, Any]) -> Summary:
        n, pairs = values["n"], values.get("correlation", [])
        spectrum = np.linalg.eigvalsh(matrices.covariance(np.ones(self.width), pairs))
        if spectrum[0] < -1e-12:
            raise ValueError("No data can have these correlations together.")
        scatter = max(n - 1, 0) * matrices.covariance(np.square(values["sd"]), pairs)
        if n > 1 and np.any(scatter) and np.count_nonzero(spectrum > 1e-9) >= n:
            raise ValueError(f"{n:.0f} observations can't have these correlations. Raise n.")
        return Summary.of(n * np.array(values["mean"]), weight=n, count=n, scatter=scatter)

    def to_summary(self, data: Summary, centre: Array, spread: Array) -> dict[str, Any]:
        n = data.weight
        covariance = data.scatter / (n - 1) if n > 1 else np.eye(self.width)
        values = {"n": n, "mean": data.mean, "sd": np.sqrt(matrices.diagonal(covariance))}
        pairs = np.clip(matrices.above_diagonal(matrices.correlations(covariance)), -1, 1)
        return values | ({"correlation": pairs} if len(pairs) else {})

    def deal(self, data: Summary, sizes: Array, rng: RandomState) -> Summary:
        return deal_values(data, sizes, rng)

    def as_text(self, values: Array, sizes: Array | None, in_one_line: bool) -> str:
        rows = (map(typed, np.atleast_1d(row)) for row in values)
        if in_one_line:
            return " ".join(f"({', '.join(row)})" for row in rows)
        return "\n".join("  ".join(row) for row in rows)


class Pairs(Vectors):
    """A row is (x, y), where x is given and y is to be explained."""

    name = "pairs"
    picture = "line"
    nouns, quantity = ("x", "x_unit"), "y"
    phrases: ClassVar[Mapping[str, str]] = {"variance": "variance about the line"}

    def __init__(self) -> None:
        super().__init__(["x", "y"])

    def place(self, data: Summary) -> Place:
        """A round x just past the data's, and a range that reaches well beyond them."""
        fit = LeastSquares.of(data)
        low, high = around(float(fit.x), 5 * fit.x_sd)
        # An x that the data keep positive, such as a speed, is likely to be so by nature.
        low = max(low, 0) if fit.x > 1.7 * fit.x_sd else low
        return Place(float(rounded(fit.x + 3 * fit.x_sd, 10 * fit.x_sd)), (low, high))

    def describe_row(self, total: Array, weight: float) -> str:
        return f"({super().describe_row(total, weight)})"


@dataclass(frozen=True)
class LeastSquares:
    """The best line through n pairs. It passes through their means, `x` and `y`."""

    n: Numbers
    x: Array
    y: Array
    # Σ(x − x̄)². Where it is 0 no slope is best, and `slope` is 0.
    spread: Array
    slope: Array
    residual: Array

    @classmethod
    def of(cls, pairs: Summary) -> "LeastSquares":
        (spread, cross), (_, squares) = np.moveaxis(pairs.scatter, (-2, -1), (0, 1))
        slope = cross / np.where(spread > 0, spread, 1)
        residual = squares - slope * cross
        # What points exactly on a line leave is rounding error.
        residual = np.where(residual > matrices.SINGULAR / 100 * squares, residual, 0)
        return cls(pairs.weight, pairs.mean[..., 0], pairs.mean[..., 1], spread, slope, residual)

    @property
    def x_sd(self) -> float:
        """How far the x values spread, or a guess at that if they don't."""
        if self.spread:
            return float(np.sqrt(self.spread / self.n))
        return max(abs(float(self.x)) / 10, 1)
