"""A member of the model's conjugate family, proper or not."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.beliefs.base import Belief
from bayesviz.core.declarations import Hyper
from bayesviz.core.summary import Summary
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats, quiet


@dataclass(frozen=True, eq=False, repr=False)
class Conjugate(Belief):
    h: Hyper

    @property
    def hyperparameters(self) -> dict[str, Any]:
        """Textbook values by name: numbers and lists, or arrays for a path."""
        if np.ndim(self.proper):
            return {name: np.array(value) for name, value in self.h.items()}
        return {name: np.asarray(value).tolist() for name, value in self.h.items()}

    @cached_property
    @quiet
    def proper(self) -> Floats:
        return self.model.is_proper(self.h)

    @quiet
    def absorb(self, s: Summary) -> Self:
        return replace(self, h=self.model.posterior(self.h, s))

    def _log_evidence(self, s: Summary) -> Floats:
        return self.model.log_evidence(self.h, s)

    def _marginal(self, j: int) -> Marginal:
        return self.model.marginal(self.h, j)

    def _predictive(self, m: Floats, k: int) -> Marginal:
        return self.model.predictive(self.h, m, k)

    def _sample(self, size: int, rng: RandomState) -> Floats:
        return draw_given(self, 0, self._marginal(0), size, rng)

    def _truncate(self, j: int, low: float, high: float) -> Belief:
        from bayesviz.beliefs.restricted import restrict

        return restrict(self, j, low, high)

    def tempered(self, power: float) -> Self:
        return replace(self, h=self.model.tempered(self.h, power))

    @quiet
    def mode(self) -> Floats:
        self._require_proper()
        return self.model.mode(self.h)

    def __repr__(self) -> str:
        if np.ndim(self.proper):
            return f"{self.model.prior_name}(a path of {np.size(self.proper)} beliefs)"
        shown = ", ".join(f"{name}={_brief(value)}" for name, value in self.hyperparameters.items())
        return f"{self.model.prior_name}({shown})"


def _brief(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_brief, value))}]"
    digits = 7 if abs(value) < 1e4 else 10
    return f"{value:.{digits}g}".replace("inf", "∞")


def draw_given(whole: Conjugate, j: int, law: Marginal, size: int, rng: RandomState) -> Floats:
    """Draw parameter j from `law`, and the others from the belief given it."""
    domain = whole.model.parameters[j].domain
    values = np.clip(law.ppf(rng.random_sample(size)), domain.low, domain.high)
    return whole.model.draw(whole.h, j, values, rng)
