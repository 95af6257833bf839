"""The Gibbs sampler for two unknowns: draw each in turn, given the other."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.computing.target import Target
from bayesviz.stats.numerics import Array, Numbers, Reading, quiet

# Offsets from the current value, in posterior sds. They crowd toward it, because a conditional
# on a thin ridge is far narrower than the marginal.
_DISTANCES = np.geomspace(1e-6, 30, 150)
OFFSETS = np.concatenate([-_DISTANCES[::-1], _DISTANCES])


@dataclass(frozen=True)
class Conditional:
    """One unknown's distribution given the other, tabulated in narrow cells."""

    index: int
    edges: Array
    # The probability below each edge.
    below: Array

    @property
    def curve(self) -> tuple[Array, Array]:
        """Values, and the density at each."""
        return (self.edges[1:] + self.edges[:-1]) / 2, np.diff(self.below) / np.diff(self.edges)

    def ppf(self, q: Numbers) -> Reading:
        """Its quantiles."""
        return np.interp(q, self.below, self.edges)


@dataclass(frozen=True)
class GibbsRun:
    """Two moves make a sweep."""

    # The start, then the position after each move, with a row for each unknown.
    path: Array
    # The distribution that each move was drawn from.
    conditionals: list[Conditional]

    @property
    def draws(self) -> Array:
        """The position after each sweep."""
        return self.path[:, 2::2]


@quiet
def gibbs(target: Target, start: Array, sweeps: int, seed: int | list[int]) -> GibbsRun:
    """Run one chain. Each conditional is the joint density along a line, rescaled to area 1."""
    if len(target.unknowns) != 2:
        raise NoAnswerError(
            "Gibbs sampling updates the unknowns in turn, so this needs a model with two: a "
            "normal's mean and variance, or a line's intercept and slope."
        )
    outlines = [marginal.outline(60) for marginal in target.marginals]
    here, path, conditionals = start.astype(float), [start], []
    for move, uniform in enumerate(RandomState(seed).random_sample(2 * sweeps)):
        i = move % 2
        edges = np.append(here[i] + target.scales[i] * OFFSETS, outlines[i])
        edges = np.unique(np.clip(edges, *target.marginals[i].support))
        points = np.repeat(here[:, None], len(edges) - 1, axis=1)
        points[i] = (edges[1:] + edges[:-1]) / 2
        logs = target.log_density(points)
        below = np.append(0, np.cumsum(np.exp(logs - logs.max()) * np.diff(edges)))
        conditionals.append(Conditional(i, edges, below / below[-1]))
        here[i] = conditionals[-1].ppf(uniform)
        path.append(here.copy())
    return GibbsRun(np.transpose(path), conditionals)


def start_in_the_tail(target: Target) -> Array:
    """A start from which the chain has some way to go."""
    first, second = target.marginals
    return np.array([first.ppf(0.1), second.ppf(0.005)])
