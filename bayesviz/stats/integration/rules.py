"""The rule that integrates one panel, and the curve through the readings at its nodes."""

import numpy as np
from numpy.polynomial import legendre

from bayesviz.stats.numerics import Array, Indices, Mask, quiet

SIZE = 9
# Gauss-Lobatto nodes on [-1, 1]. They include the ends, so no jump can hide beside an edge.
_X = np.concatenate([[-1], np.sort(legendre.Legendre.basis(SIZE - 1).deriv().roots().real), [1]])
WEIGHTS = 1 / (SIZE * (SIZE - 1) * legendre.Legendre.basis(SIZE - 1)(_X) ** 2)
# The ends are moved in by a hair, so that a jump exactly on an edge disturbs neither panel.
SHARES = np.clip((_X + 1) / 2, 1e-10, 1 - 1e-10)

_TO_LEGENDRE = np.linalg.inv(legendre.legvander(_X, SIZE - 1))
_TO_POWERS = np.linalg.inv(np.vander(_X))
# Logs that a polynomial misses by more than about this are joined by straight lines instead.
ROUGH = 0.05
# It stands in for the log of zero, which can't be interpolated.
LOG_ZERO = -1e30


def nodes_of(edges: Array) -> Array:
    """A row of nodes for each panel."""
    return edges[:-1, None] + np.diff(edges)[:, None] * SHARES


@quiet
def misfit(heights: Array) -> Array:
    """About how far a partial integral over each panel is off, as a mean height.

    The nodes lie on the second of three axes. The last Legendre coefficients show what the
    polynomial leaves out, and the pair before them shows how quickly that dies away.
    """
    sizes = np.abs(_TO_LEGENDRE[-4:] @ heights)
    before, last = sizes[:, 0] + sizes[:, 1], sizes[:, 2] + sizes[:, 3]
    return last * np.fmin(last / before, 1) / 4


def roughness(logs: Array) -> Array:
    """About how far a polynomial is from the logs in each panel, with the axes of `misfit`."""
    return np.abs(_TO_LEGENDRE[-2:] @ np.maximum(logs, LOG_ZERO)).sum(axis=1)


def _bracket(shares: Array) -> tuple[Indices, Array]:
    """The node before each share of a panel, and how far along it is toward the next."""
    place = np.interp(shares, SHARES, np.arange(SIZE))
    node = np.minimum(np.nan_to_num(place).astype(np.intp), SIZE - 2)
    return node, place - node


def _needs_lines(logs: Array) -> Mask:
    return (roughness(logs) > ROUGH) | (logs[:, 0] <= LOG_ZERO)


def resampled(logs: Array, shares: Array) -> Array:
    """Logs at other shares of each panel, from those at its nodes on the second of three axes."""
    logs = np.maximum(logs, LOG_ZERO)
    curved = (np.vander(2 * shares - 1, SIZE) @ _TO_POWERS) @ logs
    node, along = _bracket(shares)
    panel, column = np.nonzero(_needs_lines(logs))
    rough = logs[panel, :, column]
    curved[panel, :, column] = rough[:, node] * (1 - along) + rough[:, node + 1] * along
    return curved


class LogCurve:
    """A batch of log densities, from their values at the nodes of shared panels."""

    def __init__(self, edges: Array, logs: Array) -> None:
        self.edges, self.batch_shape = edges, logs.shape[1:]
        self.logs = np.maximum(logs, LOG_ZERO).reshape(len(edges) - 1, SIZE, -1)
        self.powers = np.moveaxis(_TO_POWERS @ self.logs, 1, 0).reshape(SIZE, -1)
        self.straight = _needs_lines(self.logs)

    @quiet
    def __call__(self, t: Array) -> Array:
        members = self.logs.shape[-1]
        member = np.arange(members).reshape(self.batch_shape)
        panel = np.searchsorted(self.edges[1:-1], t)
        share = (t - self.edges[panel]) / np.diff(self.edges)[panel]
        cell, x = panel * members + member, 2 * share - 1
        logs = self.powers[0].take(cell)
        for power in self.powers[1:]:
            logs = logs * x + power.take(cell)
        straight = self.straight.take(cell)
        if straight.any():
            node, along = _bracket(share)
            left, right = self.logs[panel, node, member], self.logs[panel, node + 1, member]
            logs = np.where(straight, left * (1 - along) + right * along, logs)
        return np.where((share >= -1e-9) & (share <= 1 + 1e-9) & (logs > -1e20), logs, -np.inf)
