"""The posterior at each step of a series."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesviz.beliefs import Belief
from bayesviz.core.summary import Summary
from bayesviz.dataset import Dataset
from bayesviz.lessons import NoAnswerError
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats, remembered
from bayesviz.wording import exact, number


@dataclass(frozen=True)
class Series:
    """A parameter's marginal at every frame from `first`, before which it is improper."""

    first: int
    law: Marginal

    @classmethod
    def of(cls, prior: Belief, running: Summary, j: int) -> "Series":
        try:
            path = prior.absorb(running)
        except ValueError as error:
            raise NoAnswerError(str(error)) from None
        first = len(running) - int(np.broadcast_to(path.proper, len(running)).sum())
        if first == len(running):
            raise NoAnswerError(
                "The prior is improper, and these data aren't enough to make the posterior proper."
            )
        return cls(first, (prior.absorb(running[first:]) if first else path).marginal(j))

    @cached_property
    def median(self) -> Floats:
        return self.law.median()

    @cached_property
    def quantiles(self) -> Floats:
        """The 2.5%, 50% and 97.5% points."""
        return self.law.ppf([[0.025], [0.5], [0.975]])


@remembered
def step_texts(data: Dataset) -> list[str]:
    """What each frame after the first adds, in a few words."""
    model, rows = data.model, data.rows[data.steps[1:] - 1]
    texts = []
    for added, total, weight in zip(
        np.diff(data.running.count), rows.total, rows.weight, strict=True
    ):
        if added != 1:
            text = f"{exact(added)} more observations"
        elif model.data_kind == "labels":
            text = model.outcomes[int(total.argmax())].name + (
                f" × {exact(weight)}" if weight != 1 else ""
            )
        elif model.data_kind == "successes":
            text = (
                ("a failure", "a success")[int(total[0])]
                if weight == 1
                else f"{exact(total[0])} of {exact(weight)}"
            )
        else:
            values = ", ".join(number(x, digits=6 if abs(x) < 1e5 else 12) for x in total)
            text = values if weight == 1 else f"{values} in an exposure of {number(weight)}"
        texts.append(f"Saw {text}")
    return texts


@remembered
def progress_texts(data: Dataset) -> list[str]:
    """How far each frame has come."""
    counts = [exact(n) for n in data.running.count]
    return ["Before any data", *(f"After {n} of {counts[-1]}" for n in counts[1:])]
