"""Grid approximation: evaluate the density at evenly spaced points, and rescale."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.computing.target import Target
from bayesviz.stats.numerics import Array, remembered

FEWEST_POINTS, MOST_POINTS = 2, 100


@dataclass(frozen=True)
class GridApproximation:
    """Each point stands for the cell around it."""

    # The cells' edges, with a row for each unknown.
    edges: Array
    # The cells' probabilities, with an axis for each unknown.
    masses: Array
    focus: int

    @property
    def points(self) -> Array:
        """The cells' middles, with a row for each unknown."""
        return (self.edges[:, 1:] + self.edges[:, :-1]) / 2

    @property
    def marginal(self) -> Array:
        """The probability of each value of the unknown in focus."""
        return self.masses if self.masses.ndim == 1 else self.masses.sum(axis=1 - self.focus)

    def mean(self) -> float:
        """Of the unknown in focus."""
        return float(self.marginal @ self.points[self.focus])

    def cdf(self, x: Array) -> Array:
        """Of the unknown in focus, with each cell's probability spread evenly over it."""
        return np.interp(x, self.edges[self.focus], np.append(0, self.marginal.cumsum()))


def on_grid(target: Target, size: int) -> GridApproximation:
    """The posterior on a grid with `size` points for each unknown."""
    windows = map(target.window, range(len(target.unknowns)))
    edges = np.array([np.linspace(low, high, size + 1) for low, high in windows])
    middles = (edges[:, 1:] + edges[:, :-1]) / 2
    logs = target.log_density(np.array(np.meshgrid(*middles, indexing="ij")))
    if not np.isfinite(logs.max()):
        raise NoAnswerError("The density is zero at every point of this grid. Use more points.")
    return GridApproximation(edges, special.softmax(logs), target.focus)


@remembered
def errors_by_size(target: Target) -> tuple[Array, Array]:
    """Some sizes of grid, and the largest error in a probability at each."""
    sizes = np.unique(np.geomspace(FEWEST_POINTS, MOST_POINTS, 20).round())
    errors = np.full(len(sizes), np.nan)
    for place, size in enumerate(sizes):
        try:
            errors[place] = target.largest_error(on_grid(target, int(size)).cdf)
        except NoAnswerError:
            continue
    return sizes, errors
