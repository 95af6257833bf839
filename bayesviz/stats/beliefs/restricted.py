"""A conjugate belief with one parameter held to a range, or pinned to a value."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs.base import Belief, no_mass
from bayesviz.stats.beliefs.free_form import FreeForm
from bayesviz.stats.beliefs.in_family import InFamily
from bayesviz.stats.beliefs.points import Points
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.prior import MOST_DRAWS, REACH, ConjugatePrior, Restriction
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Average, Continuous, Marginal
from bayesviz.stats.distributions.stacked import step_by_step
from bayesviz.stats.numerics import Array, Numbers, ahead
from bayesviz.text.numbers import range_text

CHECKED_LEVELS = (0.001, 0.025, 0.5, 0.975, 0.999)
# Where this much probability lies beyond the reach of floats, as with shapes of 0.01 or less,
# integrals over it are good only to the error below.
UNREACHABLE, ROUGH_ERROR = 1e-4, 2e-4


@dataclass(frozen=True, eq=False, repr=False)
class Restricted(InFamily):
    """`distribution`, given that the parameter `held` lies in [low, high]."""

    held: int
    low: float
    high: float
    # How many points to draw, where a law must be simulated.
    draws: int = MOST_DRAWS

    @property
    def _restriction(self) -> Restriction:
        return Restriction(self.held, self.low, self.high, self.draws)

    def _log_evidence(self, data: Summary) -> Numbers:
        # For a pin this is the Savage-Dickey ratio.
        before, after = self.distribution, self.absorb(data).distribution
        shift = self._restriction.log_share(after) - self._restriction.log_share(before)
        return self.model.log_evidence(before, data) + shift

    def _marginal(self, index: int) -> Marginal:
        law = self.distribution.marginal_given(self._restriction, index)
        shares_nodes = isinstance(law, Average) and self.batch_shape
        if shares_nodes and not self._matches_its_steps(law, index):
            return step_by_step(self, lambda step: step._marginal(index))
        return law if index == self.held else self._owning_up(law)

    def _matches_its_steps(self, path: Marginal, index: int) -> bool:
        """A path's nodes can't follow a narrow or abrupt kernel, as a single belief's do.

        So it is compared with single beliefs, where it is vaguest and where it is sharpest.
        """
        steps = list(np.ndindex(path.batch.shape))
        for step in {*steps[:2], steps[-1]}:
            single = self[step]._marginal(index)
            x = single.ppf(CHECKED_LEVELS)
            below, height = (
                read(ahead(x, path.batch))[(..., *step)] for read in (path.cdf, path.pdf)
            )
            alike = np.allclose(height, single.pdf(x), 1e-3, 0)
            if not alike or not np.allclose(below, CHECKED_LEVELS, 0, 5e-6):
                return False
        return True

    def _predictive(self, model: SamplingModel, m: float, outcome: int) -> Marginal:
        if self.batch_shape:
            # A batch's few shared nodes miss the narrow sampling law of a long horizon.
            return step_by_step(self, lambda step: step._predictive(model, m, outcome))
        law = model.predictive_given(self.distribution, self._restriction, m, outcome)
        return self._owning_up(law)

    def _owning_up(self, law: Marginal) -> Marginal:
        """An integral over the held parameter, marked if that spreads beyond the floats."""
        if isinstance(law, Average):
            held = self.marginal(self.held)
            below = held.cdf(1 / REACH if self.low >= 0 else -REACH)
            if np.any(below + held.sf(REACH) > UNREACHABLE):
                law.error = max(law.error, ROUGH_ERROR)
        return law

    def _draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        return self.distribution.draw_given(self.held, self._draw_one(self.held, shape, rng), rng)

    def _truncate(self, index: int, low: float, high: float) -> Belief:
        if index != self.held:
            raise ValueError("Only one parameter of a prior can be truncated or pinned.")
        if low > self.high or high < self.low:
            raise no_mass(low, high)
        low, high = max(low, self.low), min(high, self.high)
        return restrict(self.model, self.distribution, index, low, high)

    def __getitem__(self, steps: Any) -> Self:
        draws = self._restriction.shared_by(self.batch_shape).draws
        return replace(self, distribution=self.distribution[steps], draws=draws)

    def __repr__(self) -> str:
        symbol = self.model.parameters[self.held].symbol
        if self.low == self.high:
            return f"{self.distribution!r} with {symbol} = {self.low:.10g}"
        return f"{self.distribution!r} with {range_text(symbol, self.low, self.high)}"


def restrict(
    model: SamplingModel, whole: ConjugatePrior, index: int, low: float, high: float
) -> Belief:
    law, alone = whole.marginal(index), len(model.parameters) == 1
    first, last = law.support
    if low == high and alone:
        return Points(model, np.array([[low]]), np.zeros(1))
    if low >= last or high <= first:
        if low == high:
            raise ValueError(f"Pin it strictly between {first:g} and {last:g}, not at {low:g}.")
        raise no_mass(low, high)
    low, high = max(low, float(first)), min(high, float(last))
    if not np.all(whole.proper) and _may_become_proper(law, low, high):
        if not alone or not np.all(law.log_kernel([low, high]) < np.inf) or np.isinf(high - low):
            raise ValueError(
                "Truncating this improper prior needs a model with one parameter, and two finite"
                " ends where the density is finite. Move the ends, or start from a proper prior."
            )
        knots = np.linspace(low, high, 17)
        if first == 0:
            crowd = np.geomspace(max(low, high * 1e-12), high, 40)
            knots = np.concatenate([knots, crowd, high + low - crowd])
        knots = np.unique(np.clip(knots, low, high))
        return FreeForm(model, law.log_kernel, knots, model.nothing, repr(whole))
    return Restricted(model, whole, index, low, high)


def _may_become_proper(law: Continuous, low: float, high: float) -> bool:
    finite_below, finite_above = law.finite_ends()
    first, last = law.support
    return bool(np.all((finite_below | (low > first)) & (finite_above | (high < last))))
