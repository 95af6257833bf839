"""A density with one peak, cut to a range or multiplied by a weight."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.continuous import Continuous
from bayesviz.stats.distributions.panels import Panels
from bayesviz.stats.integration.splitting import integrate
from bayesviz.stats.integration.stretch import Stretch, log_density_of_u
from bayesviz.stats.numerics import Array, Numbers, ahead, count_below, pick, quiet

# The first edges are where the log density has fallen this far from its peak.
FALLS = np.array([1.2, 4.5, 10, 18, 28, 40, 55, 75])
TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Polyline:
    """Heights at rising knots, joined by straight lines and raised to a power.

    A batch of them has more axes of `knots` and `heights`, after the first.
    """

    knots: Array
    heights: Array
    power: float = 1.0

    @quiet
    def log_height(self, x: Array) -> Array:
        left = count_below(self.knots[1:-1], x)
        before, after = x - pick(self.knots, left), pick(self.knots, left + 1) - x
        height = pick(self.heights, left) * after + pick(self.heights, left + 1) * before
        return self.power * np.log(np.maximum(height / (before + after), 0))

    def positive_within(self, low: float, high: float) -> tuple[float, float] | None:
        """The smallest range that holds all of its area between these ends, if it has any."""
        starts, ends = np.maximum(self.knots[:-1], low), np.minimum(self.knots[1:], high)
        positive = (self.heights[:-1] + self.heights[1:] > 0) & (starts < ends)
        return (starts[positive][0], ends[positive][-1]) if positive.any() else None


@quiet
def log_ratio(whole: Marginal, start: Numbers, x: Numbers) -> Array:
    """The log of a density at x over that at `start`, even where both logs are huge."""
    if not isinstance(whole, Continuous):
        return whole.logpdf(x) - whole.logpdf(start)
    first, last = whole.support
    near = np.abs(x - start) < np.minimum(start - first, last - start) / 2
    if np.all(near):
        return np.asarray(whole.log_ratio(start, x - start))
    apart = whole.log_kernel(x) - whole.log_kernel(start)
    return np.where(near, whole.log_ratio(start, x - start), apart)


class Shaped(Panels):
    """`whole` on [low, high], however far into its tail that is, and it may be improper.

    It is multiplied by exp(log_weight(x)), which must leave it one peak, and by a `drawing`,
    which may have any shape. The weight may bend at `breaks`. `log_area` is measured against the
    height of `whole` at `anchor`.
    """

    logs_underflow = False

    @quiet
    def __init__(
        self,
        whole: Marginal,
        low: Numbers,
        high: Numbers,
        log_weight: Callable[[Array], Numbers] | None = None,
        breaks: Array | None = None,
        drawing: Polyline | None = None,
    ) -> None:
        batch = np.zeros(np.broadcast(whole.batch, low, high).shape)
        if drawing:
            batch, breaks = batch + np.zeros(drawing.heights.shape[1:]), drawing.knots
        weight = log_weight or np.zeros_like
        stretch = _about_peak(whole, weight, Stretch(low, high), batch)
        anchor = stretch.from_u(stretch.centre)

        def log_smooth(t: Array) -> Array:
            u = stretch.u_at(t)
            logs = log_density_of_u(
                lambda x: log_ratio(whole, anchor, x) + weight(x),
                [stretch],
                [u.reshape(-1, *u.shape[u.ndim - batch.ndim :])],
            )
            return logs.reshape(u.shape) + stretch.log_du_dt(t)

        def log_height(t: Array) -> Array:
            if drawing is None:
                return log_smooth(t)
            x = stretch.from_u(np.clip(stretch.u_at(t), *stretch.computable))
            return log_smooth(t) + drawing.log_height(x)

        edges = _at_falls(log_smooth, stretch.reach + batch)
        if breaks is not None:
            own_axes = np.shape(breaks)[1:]
            room = (len(breaks), *[1] * (batch.ndim - len(own_axes)), *own_axes)
            self.corners = np.reshape(breaks, room) + batch
            bends = stretch.to_t(self.corners)
            edges = np.concatenate([edges, np.where(np.isfinite(bends), bends, 0)])
        edges, _ = integrate(lambda t: (log_height(t), -np.inf), np.sort(edges, axis=0), TOLERANCE)
        super().__init__(log_height, edges, stretch)
        self.whole, self.anchor, self.only_cut = whole, anchor, not (log_weight or drawing)


def _about_peak(
    whole: Marginal, log_weight: Callable[[Array], Numbers], stretch: Stretch, batch: Array
) -> Stretch:
    """Zoom in on the place where the density of u stops rising, until it is nearly level there."""
    low, high = (np.arcsinh(end) + batch for end in stretch.computable)
    for _ in range(80):
        v = np.linspace(low, high, 17)
        u = np.sinh(v)
        x = stretch.from_u(u)
        others = log_weight(x) + stretch.log_dx_du(u)
        rises = log_ratio(whole, x[:-1], x[1:]) + np.diff(others, axis=0)
        # Where the density is too small for a float, it rises toward wherever it is larger.
        known = np.isfinite(rises)
        rises = np.where(np.isnan(rises), np.where(known.cumsum(axis=0), -np.inf, np.inf), rises)
        top = np.append(rises < 0, np.ones((1, *batch.shape), bool), axis=0).argmax(axis=0)
        before, after = np.maximum(top - 1, 0), np.minimum(top + 1, 16)
        steepest = np.maximum(abs(pick(rises, before)), abs(pick(rises, after - 1)))
        done = (steepest < 0.5) | (pick(x, after) - pick(x, before) < 2e-15 * abs(pick(x, after)))
        if np.all(done):
            break
        low, high = np.where(done, low, pick(v, before)), np.where(done, high, pick(v, after))
    scale = (pick(u, after) - pick(u, before)) / np.sqrt(np.clip(steepest, 0.1, 1))
    return replace(stretch, centre=pick(u, top), scale=np.maximum(scale, 1e-300))


def _at_falls(log_height: Callable[[Array], Array], reach: Array) -> Array:
    """Places on both sides of t = 0 where the log density has fallen by each of `FALLS`."""
    sides = ahead(np.repeat([-1, 1], len(FALLS)), reach)
    wanted = log_height(0 * reach[None]) - ahead(np.tile(FALLS, 2), reach)
    # The search is by halves of the log of t.
    near, far = np.log(1e-3) + 0 * wanted, np.log(reach) + np.zeros(wanted.shape)
    near = np.nan_to_num(near, nan=np.log(1e-3))
    for _ in range(9):
        middle = (near + far) / 2
        higher = log_height(sides * np.exp(middle)) > wanted
        near, far = np.where(higher, middle, near), np.where(higher, far, middle)
    return np.concatenate([sides * np.exp(far), 0 * reach[None]])
