"""A conjugate belief with one parameter held to a range, pinned to a value, or reshaped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs.base import Belief, no_mass
from bayesviz.stats.beliefs.in_family import InFamily
from bayesviz.stats.beliefs.points import Points
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.prior import MOST_DRAWS, ConjugatePrior, Restriction
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Continuous, Marginal, compound
from bayesviz.stats.distributions.shaped import Polyline, Shaped, log_ratio
from bayesviz.stats.distributions.stacked import chunks_of, in_chunks
from bayesviz.stats.numerics import Array, Flags, Numbers, quiet, stack
from bayesviz.text.numbers import range_text


@dataclass(frozen=True, eq=False, repr=False)
class Restricted(InFamily):
    """`distribution`, given that the parameter `held` lies in [low, high].

    A free-form prior is the flat prior times a `drawing`, so the data update it as they do any
    other: the drawing stays, and the flat prior becomes the likelihood.
    """

    held: int
    # A batch can differ in its ends only if the model has one parameter.
    low: Any
    high: Any
    drawing: Polyline | None = None
    # How many points to draw, where a distribution must be simulated.
    draws: int = MOST_DRAWS

    @property
    def _restriction(self) -> Restriction:
        return Restriction(self.held, self.low, self.high, self.draws)

    @property
    def _alone(self) -> bool:
        return len(self.model.parameters) == 1

    @property
    def batch_shape(self) -> tuple[int, ...]:
        drawings = self.drawing.heights.shape[1:] if self.drawing else ()
        return np.broadcast_shapes(self.distribution.batch_shape, np.shape(self.low), drawings)

    @cached_property
    @quiet
    def proper(self) -> Flags:
        whole = self.distribution
        finite = _has_area(whole.marginal(0), self.low, self.high) if self._alone else whole.proper
        return finite & np.ones(self.batch_shape, bool)

    @cached_property
    def _shaped(self) -> Shaped:
        """The distribution of the only parameter."""
        return Shaped(self.distribution.marginal(0), self.low, self.high, drawing=self.drawing)

    def _log_evidence(self, data: Summary) -> Numbers:
        after = self.absorb(data)
        if self.drawing is None and np.all(self.distribution.proper):
            # For a pin this is the Savage-Dickey ratio.
            shares = [self._restriction.log_share(each.distribution) for each in (after, self)]
            return self.model.log_evidence(self.distribution, data) + (shares[0] - shares[1])
        # Likelihood times prior over posterior, which is the same at any value.
        (anchor, log_area), (value, log_area_after) = self._log_area(), after._log_area()
        log_prior = log_ratio(self.distribution.marginal(0), anchor, value)
        log_likelihood = self.model.log_likelihood_of(value[..., None], data)
        return log_likelihood + log_prior + (log_area_after - log_area)

    def _log_area(self) -> tuple[Array, Array]:
        """A likely value, and the log of the area when the kernel's height there is 1."""
        if len(chunks := chunks_of(self.batch_shape)) == 1:
            return np.asarray(self._shaped.anchor), self._shaped.log_area
        values, areas = zip(*(self[steps]._log_area() for steps in chunks), strict=True)
        return np.concatenate(values), np.concatenate(areas)

    def _marginal(self, index: int) -> Marginal:
        if len(chunks_of(self.batch_shape)) > 1:
            return in_chunks(self, lambda part: part._marginal(index))
        if self._alone:
            return self._shaped
        return self.distribution.marginal_given(self._restriction, index)

    def _predictive(self, model: SamplingModel, m: float, outcome: int) -> Marginal:
        if len(chunks_of(self.batch_shape)) > 1:
            return in_chunks(self, lambda part: part._predictive(model, m, outcome))
        if self._alone:
            return compound(self._shaped, lambda x: model.sampling(x[..., None], m, outcome))
        return model.predictive_given(self.distribution, self._restriction, m, outcome)

    def _draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        return self.distribution.draw_given(self.held, self._draw_one(self.held, shape, rng), rng)

    def _truncate(self, index: int, low: float, high: float) -> Belief:
        if index != self.held:
            raise ValueError("Only one parameter of a prior can be truncated or pinned.")
        if low > self.high or high < self.low:
            raise no_mass(low, high)
        low, high = max(low, self.low), min(high, self.high)
        if self.drawing is None or (low == high and self._shaped.pdf(low) > 0):
            return restrict(self.model, self.distribution, index, low, high)
        if not (ends := self.drawing.positive_within(low, high)):
            raise no_mass(low, high)
        return replace(self, low=ends[0], high=ends[1])

    def tempered(self, power: float) -> Self:
        drawing = self.drawing and replace(self.drawing, power=self.drawing.power * power)
        return replace(super().tempered(power), drawing=drawing)

    def joined(self, others: Sequence[Belief]) -> Self | None:
        alike = [one for one in others if isinstance(one, Restricted) and one._form == self._form]
        if len(alike) < len(others):
            return None
        batch = replace(
            self, distribution=self.distribution.joined([x.distribution for x in alike])
        )
        if self.drawing:
            drawings = [one.drawing for one in alike if one.drawing]
            knots = stack(*(drawing.knots for drawing in drawings), axis=-1)
            heights = stack(*(drawing.heights for drawing in drawings), axis=-1)
            batch = replace(batch, drawing=Polyline(knots, heights, self.drawing.power))
        low, high = np.transpose([(one.low, one.high) for one in alike])
        if np.all(low == self.low) and np.all(high == self.high):
            return batch
        return replace(batch, low=low, high=high) if self._alone else None

    @property
    def _form(self) -> tuple[Any, ...]:
        """What the members of a batch must have in common."""
        drawing = self.drawing and (len(self.drawing.knots), self.drawing.power)
        return self.held, np.isinf(self.low), np.isinf(self.high), drawing

    def __getitem__(self, steps: Any) -> Self:
        whole, drawing = self.distribution.spread_to(self.batch_shape), self.drawing
        if drawing and drawing.heights.ndim > 1:
            members = np.broadcast_to(np.arange(drawing.heights.shape[1]), self.batch_shape)[steps]
            drawing = Polyline(
                drawing.knots[:, members], drawing.heights[:, members], drawing.power
            )
        low, high = self.low, self.high
        if np.ndim(low):
            low, high = (np.broadcast_to(end, self.batch_shape)[steps] for end in (low, high))
        draws = self._restriction.shared_by(self.batch_shape).draws
        return type(self)(self.model, whole[steps], self.held, low, high, drawing, draws)

    @property
    def has_seen_data(self) -> bool:
        """For a free-form belief: whether it is more than its drawing."""
        return repr(self.distribution) != repr(self.model.references["flat"].distribution)

    def __repr__(self) -> str:
        if np.ndim(self.low):
            return f"A batch of {len(self.low)} truncated beliefs"
        if self.drawing:
            updated = " × likelihood" if self.has_seen_data else ""
            return f"Free-form on [{self.low:.10g}, {self.high:.10g}]{updated}"
        symbol = self.model.parameters[self.held].symbol
        if self.low == self.high:
            return f"{self.distribution!r} with {symbol} = {self.low:.10g}"
        return f"{self.distribution!r} with {range_text(symbol, self.low, self.high)}"


def restrict(
    model: SamplingModel, whole: ConjugatePrior, index: int, low: float, high: float
) -> Belief:
    """`whole`, given that one parameter lies in [low, high]."""
    marginal, alone = whole.marginal(index), len(model.parameters) == 1
    first, last = marginal.support
    if low == high and alone:
        return Points(model, np.array([[low]]), np.zeros(1))
    if low >= last or high <= first:
        if low == high:
            raise ValueError(f"Pin it strictly between {first:g} and {last:g}, not at {low:g}.")
        raise no_mass(low, high)
    low, high = max(low, float(first)), min(high, float(last))
    if not alone and not np.all(whole.proper) and np.all(_has_area(marginal, low, high)):
        raise ValueError(
            "Truncating this improper prior needs a model with one parameter. Start from a proper"
            " prior instead."
        )
    return Restricted(model, whole, index, low, high)


def _has_area(kernel: Continuous, low: Numbers, high: Numbers) -> Flags:
    """Whether a kernel, which may be improper, has a finite area between these ends."""
    finite_below, finite_above = kernel.finite_ends()
    first, last = kernel.support
    return (finite_below | (low > first)) & (finite_above | (high < last))
