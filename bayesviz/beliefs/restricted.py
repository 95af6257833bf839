"""A conjugate belief with one parameter held to a range, or pinned to a value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import RandomState

from bayesviz.beliefs.base import Belief, no_mass
from bayesviz.beliefs.conjugate import Conjugate, draw_given
from bayesviz.beliefs.free_form import FreeForm
from bayesviz.beliefs.points import Points
from bayesviz.core.summary import Summary
from bayesviz.marginals import Atoms, Average, Continuous, Marginal, Stacked, Truncated
from bayesviz.numerics import Floats, ahead
from bayesviz.wording import range_text

CHECKED_LEVELS = (0.001, 0.025, 0.5, 0.975, 0.999)


@dataclass(frozen=True, eq=False, repr=False)
class Restricted(Belief):
    whole: Conjugate
    j: int
    low: float
    high: float

    @property
    def proper(self) -> Floats:
        return self.whole.proper

    @cached_property
    def _law(self) -> Marginal:
        law = self.model.marginal(self.whole.h, self.j)
        if self.low == self.high:
            return Atoms.at(self.low, law.batch)
        return Truncated(law, self.low, self.high)

    def _log_share(self, whole: Conjugate) -> Floats:
        """The log probability of the range, or the log density at the pin."""
        law = self.model.marginal(whole.h, self.j)
        return (
            law.logpdf(self.low) if self.low == self.high else law.log_between(self.low, self.high)
        )

    def absorb(self, s: Summary) -> Self:
        return replace(self, whole=self.whole.absorb(s))

    def _log_evidence(self, s: Summary) -> Floats:
        # For a pin this is the Savage-Dickey ratio.
        shift = self._log_share(self.whole.absorb(s)) - self._log_share(self.whole)
        return self.whole.log_evidence_of(s) + shift

    def _marginal(self, j: int) -> Marginal:
        if j == self.j:
            return self._law
        law = self.model.marginal_given(self.whole.h, self.j, self._law, j)
        if isinstance(law, Average) and law.batch.ndim and not self._matches_its_steps(law, j):
            return Stacked(lambda index: self._step(index)._marginal(j), law.batch.shape)
        return law

    def _matches_its_steps(self, path: Marginal, j: int) -> bool:
        """A path's nodes can't follow a narrow or abrupt kernel, as a single belief's do.

        So it is compared with single beliefs, where it is vaguest and where it is sharpest.
        """
        steps = list(np.ndindex(path.batch.shape))
        for step in {*steps[:2], steps[-1]}:
            single = self._step(step)._marginal(j)
            x = single.ppf(CHECKED_LEVELS)
            below, height = (
                read(ahead(x, path.batch))[(..., *step)] for read in (path.cdf, path.pdf)
            )
            alike = np.allclose(height, single.pdf(x), 1e-3, 0)
            if not alike or not np.allclose(below, CHECKED_LEVELS, 0, 5e-6):
                return False
        return True

    def _predictive(self, m: Floats, k: int) -> Marginal:
        if shape := np.shape(self.proper):
            # A batch's few shared nodes miss the narrow sampling law of a long horizon.
            return Stacked(lambda index: self._step(index)._predictive(m, k), shape)
        return self.model.predictive_given(self.whole.h, self.j, self._law, m, k)

    def _step(self, index: tuple[int, ...]) -> Self:
        h = {name: values[index] for name, values in self.whole.h.items()}
        return replace(self, whole=replace(self.whole, h=h))

    def _sample(self, size: int, rng: RandomState) -> Floats:
        return draw_given(self.whole, self.j, self._law, size, rng)

    def _truncate(self, j: int, low: float, high: float) -> Belief:
        if j != self.j:
            raise ValueError("Only one parameter of a prior can be truncated or pinned.")
        if low > self.high or high < self.low:
            raise no_mass(low, high)
        return restrict(self.whole, j, max(low, self.low), min(high, self.high))

    def tempered(self, power: float) -> Self:
        return replace(self, whole=self.whole.tempered(power))

    def __repr__(self) -> str:
        symbol = self.model.parameters[self.j].symbol
        if self.low == self.high:
            return f"{self.whole!r} with {symbol} = {self.low:.10g}"
        return f"{self.whole!r} with {range_text(symbol, self.low, self.high)}"


def conjugate_behind(belief: Belief) -> Conjugate | None:
    """The conjugate belief that this one is, or is cut from."""
    base = belief.whole if isinstance(belief, Restricted) else belief
    return base if isinstance(base, Conjugate) else None


def restrict(whole: Conjugate, j: int, low: float, high: float) -> Belief:
    model = whole.model
    law, alone = model.marginal(whole.h, j), len(model.parameters) == 1
    first, last = law.support
    if low == high and alone:
        return Points(model, np.array([[low]]), np.zeros(1))
    if low >= last or high <= first:
        if low == high:
            raise ValueError(f"Pin it strictly between {first:g} and {last:g}, not at {low:g}.")
        raise no_mass(low, high)
    if low <= first and high >= last:
        return whole
    low, high = max(low, first), min(high, last)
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
    return Restricted(model, whole, j, low, high)


def _may_become_proper(law: Continuous, low: float, high: float) -> bool:
    finite_below, finite_above = law.finite_ends()
    first, last = law.support
    return bool(np.all((finite_below | (low > first)) & (finite_above | (high < last))))
