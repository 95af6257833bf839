"""A grid of panels in one to three dimensions, refined until it resolves a batch of densities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from bayesviz.stats.integration import rules
from bayesviz.stats.integration.rules import SIZE
from bayesviz.stats.numerics import Array, Mask, log_sum, quiet

MOST_ROUNDS = 72
POINTS_AT_ONCE = 40_000
# A grid grows outward until the density at its ends is below this. Moments need the far tail.
FAINT = 1e-24
# Whole numbers are listed one by one, so their far tail costs too much to follow as deep.
FAINT_COUNT = 1e-15


@dataclass(frozen=True, eq=False)
class GridAxis:
    """Panels between rising edges. A panel of a `whole` axis is nine whole numbers."""

    edges: Array
    # The edges never pass these.
    limits: tuple[float, float]
    whole: bool = False
    # The most that it grows by at once.
    longest_step: float = np.inf

    @classmethod
    def of_counts(cls, first: float, last: float, limits: tuple[float, float]) -> "GridAxis":
        """The whole numbers from `first` to at least `last`."""
        return cls(np.arange(first, last + SIZE + 1, SIZE) - 0.5, limits, whole=True)

    def __len__(self) -> int:
        return (len(self.edges) - 1) * SIZE

    @property
    def nodes(self) -> Array:
        if self.whole:
            return np.arange(self.edges[0] + 0.5, self.edges[-1])
        return rules.nodes_of(self.edges).ravel()

    @property
    def weights(self) -> Array:
        if self.whole:
            return np.ones(len(self))
        return np.outer(np.diff(self.edges), rules.WEIGHTS).ravel()

    def can_grow(self, upward: bool) -> bool:
        return bool(self.edges[-1] < self.limits[1] if upward else self.edges[0] > self.limits[0])

    def outward(self, upward: bool) -> Array:
        """The edges that take the axis up to half as far again."""
        sign, end, limit = (1, self.edges[-1], self.limits[1])
        if not upward:
            sign, end, limit = (-1, self.edges[0], self.limits[0])
        length = min((self.edges[-1] - self.edges[0]) / 2, self.longest_step, abs(limit - end))
        if self.whole:
            return end + sign * SIZE * np.arange(1, np.ceil(length / SIZE) + 1)
        return np.array([limit if length == abs(limit - end) else end + sign * length])


class AdaptiveGrid:
    """`log_height` at every combination of the axes' nodes, with a last axis for the batch.

    `log_height` takes one flat array for each axis, and gives a row for each point. A panel is
    halved while it may be off by more than `tolerance` of a density's total, and the grid never
    passes `most_points`. `error` says how far each density's probabilities may still be off.
    """

    @quiet
    def __init__(
        self,
        log_height: Callable[..., Array],
        axes: Sequence[GridAxis],
        tolerance: float,
        most_points: int,
    ) -> None:
        self._log_height, self.axes = log_height, list(axes)
        self.tolerance, self.most_points = tolerance, most_points
        self.logs = self._evaluate([axis.nodes for axis in axes])
        self._weigh()
        for _ in range(MOST_ROUNDS):
            improved = [self._improve(k) for k in range(len(axes))]
            if not any(improved):
                break
        every = range(len(axes))
        # The share of each density that lies past the ends. It is infinite for an improper one.
        self.beyond = np.sum([self._beyond(k, up) for k in every for up in (False, True)], axis=0)
        self.error = self.beyond + self._noise + sum(self._final_error(k) for k in every)
        del self._log_height

    @property
    @quiet
    def endless(self) -> bool:
        """Whether a density still has most of its area to come where the floats end."""
        return any(
            not axis.can_grow(upward) and self._beyond(k, upward).max() > 0.5
            for k, axis in enumerate(self.axes)
            for upward in (False, True)
        )

    def _evaluate(self, nodes: Sequence[Array]) -> Array:
        points = np.array(np.meshgrid(*nodes, indexing="ij")).reshape(len(nodes), -1)
        starts = range(0, points.shape[1], POINTS_AT_ONCE)
        logs = [self._log_height(*points[:, i : i + POINTS_AT_ONCE]) for i in starts]
        return np.concatenate(logs).reshape(*map(len, nodes), -1)

    def _weigh(self) -> None:
        every = tuple(range(len(self.axes)))
        top = self.logs.max(axis=every)
        self._top = np.where(np.isfinite(top), top, 0)
        weights = np.exp(np.maximum(self.logs - self._top, -600)) * self.volumes[..., None]
        total = weights.sum(axis=every)
        self.log_area = np.log(total) + top
        self.weights = np.where(self.logs > -np.inf, weights / total, 0)
        # Large logs keep few decimals, and no refinement can do better than that.
        self._noise = 4e-16 * np.abs(self._top)

    @property
    def volumes(self) -> Array:
        return prod(np.ix_(*(axis.weights for axis in self.axes)), start=np.ones(()))

    @quiet
    def log_marginal(self, k: int) -> Array:
        """The log density at each node of one axis."""
        logs = self.logs - self.log_area + np.log(self.volumes)[..., None]
        others = np.moveaxis(logs, k, -2).reshape(-1, *logs.shape[k : k + 1], logs.shape[-1])
        return log_sum(others) - np.log(self.axes[k].weights)[:, None]

    def _marginal(self, k: int) -> Array:
        others = tuple(j for j in range(len(self.axes)) if j != k)
        return self.weights.sum(axis=others) / self.axes[k].weights[:, None]

    def _errors(self, k: int) -> tuple[Array, Array]:
        """How far each panel of an axis may be off: on each line along it, and in its marginal."""
        axis, members = self.axes[k], self.logs.shape[-1]
        panels = len(axis.edges) - 1
        lines = np.moveaxis(self.weights, k, 0).reshape(panels, SIZE, -1)
        by_line = rules.misfit(lines / rules.WEIGHTS[:, None]).reshape(panels, -1, members)
        marginal, widths = self._marginal(k).reshape(panels, SIZE, members), np.diff(axis.edges)
        masses = rules.WEIGHTS @ marginal * widths[:, None]
        # The marginal is read from a curve through its logs, which must be smooth too.
        rough = np.where(rules.roughness(np.log(marginal)) > rules.ROUGH, 0.02 * masses, 0)
        overall = np.maximum(rules.misfit(marginal) * widths[:, None], rough)
        noise = masses * self._noise
        by_line = np.where((by_line.sum(axis=1) > noise)[:, None], by_line, 0)
        return by_line, np.maximum(overall - noise, 0)

    def _final_error(self, k: int) -> Array:
        if self.axes[k].whole:
            return np.zeros(self.logs.shape[-1])
        by_line, overall = self._errors(k)
        # Probability that stays in a sliver, however it is halved, is a sign of a hidden pole.
        in_slivers = overall[np.diff(self.axes[k].edges) < 1e-9].sum(axis=0)
        # Errors that the lines share show in the marginal. The rest partly cancel.
        error = overall.sum(axis=0) + 2 * np.sqrt((by_line**2).sum(axis=(0, 1)))
        return np.where(in_slivers > 1e-3, 1, error)

    def _end(self, k: int, upward: bool) -> tuple[Array, Array]:
        """The marginal density at one end, and the rate at which its log falls there."""
        inner, outer = (-5, -1) if upward else (4, 0)
        marginal, nodes = self._marginal(k), self.axes[k].nodes
        fall = np.log(marginal[inner] / marginal[outer]) / abs(nodes[outer] - nodes[inner])
        return np.where(marginal[outer] > 1e-100, marginal[outer], 0), fall

    def _beyond(self, k: int, upward: bool) -> Array:
        height, fall = self._end(k, upward)
        if self.axes[k].whole and not self.axes[k].can_grow(upward):
            return np.zeros_like(height)
        if self.axes[k].can_grow(upward):
            # The budget ran out first. A faint end that doesn't fall may be no more than noise.
            fall = np.where(height < 1e-12, np.fmax(fall, 1e-5), fall)
        # A power tail holds more than an exponential one that falls at the same rate.
        return np.where(height > 0, 2 * height / np.where(fall > 1e-6, fall, 0), 0)

    def _improve(self, k: int) -> bool:
        """Add edges to one axis where it needs them most, and say whether any were added."""
        axis, new = self.axes[k], [np.empty(0)]
        lost = 0.0
        for upward in (False, True):
            height, fall = self._end(k, upward)
            unfinished = (height > (FAINT_COUNT if axis.whole else FAINT)) | (fall <= 0)
            if axis.can_grow(upward) and np.any(unfinished & (height > 0)):
                new.append(axis.outward(upward))
            lost = max(lost, self._beyond(k, upward).min())
        # There is no point in detail while most of the probability may lie elsewhere.
        if not axis.whole and lost < 1:
            new.append(self._splits(k))
        edges = np.concatenate(new)
        room = (self.most_points // (self.logs[..., 0].size // len(axis)) - len(axis)) // SIZE
        edges = np.union1d(axis.edges, edges[: max(room, 0)])
        if len(edges) == len(axis.edges):
            return False
        self._move_to(k, replace(axis, edges=edges))
        return True

    def _splits(self, k: int) -> Array:
        """A new edge for each panel that needs one, worst first."""
        edges, (by_line, overall) = self.axes[k].edges, self._errors(k)
        errors = np.maximum(by_line.sum(axis=1), overall).max(axis=1)
        needy = errors > max(self.tolerance, errors.max() / (1e4 if len(self.axes) == 1 else 20))
        if len(self.axes) == 1:
            needy |= self._hides_peak()
        needy &= np.diff(edges) > 1e-12 * np.abs(edges[1:])
        panels = np.flatnonzero(needy)
        panels = panels[np.argsort(-errors[panels])]
        return np.array([self._split_at(k, panel) for panel in panels.tolist()])

    def _hides_peak(self) -> Mask:
        """Panels with a node that stands well above both neighbours: a peak may lie beside it."""
        by_panel = (self.logs - self._top).reshape(-1, SIZE, self.logs.shape[-1])
        # Neighbouring panels have a node in common.
        logs = by_panel[:, :-1].reshape(-1, by_panel.shape[-1])
        rise, fall = logs[1:-1] - logs[:-2], logs[1:-1] - logs[2:]
        steep = np.maximum(rise, fall)
        peak = (rise > 0) & (fall > 0) & (steep > 2) & (steep < np.inf) & (logs[1:-1] > -60)
        peak = np.pad(peak.any(axis=1), 1)
        return np.asarray((peak | np.roll(peak, -1)).reshape(-1, SIZE - 1).any(axis=1))

    def _split_at(self, k: int, panel: int) -> float:
        """The middle of a panel, or the place in it where the density drops to zero."""
        axis, rows = self.axes[k], slice(panel * SIZE, (panel + 1) * SIZE)
        low, high = axis.edges[panel : panel + 2]
        weights = np.moveaxis(self.weights, k, 0)[rows]
        possible = weights.reshape(SIZE, -1).max(axis=1) > 0
        changes = np.flatnonzero(np.diff(possible))
        if not len(changes):
            return low / 2 + high / 2
        alive, dead = changes[0] + np.array([0, 1] if possible[changes[0]] else [1, 0])
        *place, member = np.unravel_index(weights[alive].argmax(), weights.shape[1:])
        others = [other for j, other in enumerate(self.axes) if j != k]
        point = [np.full(33, other.nodes[i]) for other, i in zip(others, place, strict=True)]
        inside, outside = axis.nodes[rows][[alive, dead]]
        for _ in range(9):
            tried = np.linspace(inside, outside, 33)
            logs = self._log_height(*point[:k], tried, *point[k:])[:, member]
            first_dead = max(int(np.argmax(logs == -np.inf)), 1)
            inside, outside = tried[first_dead - 1 : first_dead + 1]
        # A drop on the very edge has been found before, so something else is amiss.
        is_new = min(inside - low, high - inside) > 1e-9 * (high - low)
        return float(inside) if is_new else low / 2 + high / 2

    def _move_to(self, k: int, finer: GridAxis) -> None:
        """Take new edges for one axis, and keep the readings in the panels that stay."""
        old = self.axes[k].edges
        stays = np.isin(finer.edges, old)
        stays = stays[:-1] & stays[1:]
        before = np.moveaxis(self.logs, k, 0)
        before = before.reshape(-1, SIZE, *before.shape[1:])
        after = np.empty((len(stays), *before.shape[1:]))
        after[stays] = before[np.searchsorted(old, finer.edges[:-1][stays])]
        nodes = [axis.nodes for axis in self.axes]
        nodes[k] = finer.nodes.reshape(-1, SIZE)[~stays].ravel()
        after[~stays] = np.moveaxis(self._evaluate(nodes), k, 0).reshape(-1, *before.shape[1:])
        self.logs = np.moveaxis(after.reshape(-1, *before.shape[2:]), 0, k)
        self.axes[k] = finer
        self._weigh()
