"""The scenarios at a slider's stops, as one scenario whose numbers are a batch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any

import numpy as np

from bayesviz.scenario.scenario import NamedPrior, Scenario
from bayesviz.stats.beliefs import Belief, Conjugate, Mixture, Points, Restricted
from bayesviz.stats.beliefs.in_family import InFamily
from bayesviz.stats.beliefs.numerical import Numerical
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import Array, Flags, Reading, quiet

MOST_BATCHED_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class _Datasets(Dataset):
    """Only the summary and the true point are a batch. Rows are each stop's own."""

    typical_point: Array = field(kw_only=True)

    @property
    def empty(self) -> bool:
        return False

    @property
    def typical(self) -> Array:
        return self.typical_point

    @property
    def rows(self) -> Summary:
        raise ValueError("A batch of data sets has no rows of its own.")


@dataclass(frozen=True, eq=False)
class Stops(Scenario):
    """The focused prior or the data's summary is a batch, or neither if a page's control moves.

    Where a known constant moves, the model and the data are both batches.

    A prior that is a batch is proper at every stop. So is the posterior of data that are a batch,
    and their likelihood has an area.
    """

    scenarios: tuple[Scenario, ...] = ()

    def log_evidence_of(self, prior: NamedPrior) -> Reading:
        return prior.belief.log_evidence_of(self.data.summary)

    def answered(self) -> tuple[list[NamedPrior], list[str]]:
        first = self.scenarios[0]
        usable, reasons = first.answered()
        return [self.priors[first.priors.index(prior)] for prior in usable], reasons


def _stacked(values: Sequence[Any]) -> Any:
    first = values[0]
    if is_dataclass(first) and not isinstance(first, type):
        names = (part.name for part in fields(first))
        return replace(first, **{n: _stacked([getattr(v, n) for v in values]) for n in names})
    return np.array(values, dtype=float)


def _is_long(data: Dataset) -> bool:
    """Whether reading its rows anew for every stop would keep the first frame waiting."""
    return data.stored is not None and bool(data.summary.count > MOST_BATCHED_ROWS)


def _joined_models(models: Sequence[Model]) -> Model:
    """One model whose known constants are arrays, with an entry for each of these."""
    joined = models[0].starter()
    for name in joined.constants:
        setattr(joined, name, np.array([model.constants[name] for model in models]))
    return joined


def _suits_batch(base: Scenario, prior: Belief) -> bool:
    """Whether a batch under this prior is quick, and shows what each of its stops shows alone."""
    if isinstance(prior, Conjugate) or (isinstance(prior, Points) and not base.groups):
        return True
    if isinstance(prior, Mixture) and sum(isinstance(p, Restricted) for p in prior.parts) > 1:
        # So many integrals at once would keep the first frame waiting for seconds.
        return False
    # A restriction on one of three or more parameters is simulated, with fewer draws in a batch.
    is_exact = isinstance(prior, Numerical) or len(base.model.parameters) < 3
    return is_exact and not base.groups


def _joined(base: Scenario, scenarios: Sequence[Scenario]) -> Stops | None:
    """One batch, if the scenarios differ from `base` in a way that can be."""
    parts = {part.name: getattr(base, part.name) for part in fields(base)}
    beliefs = [scenario.prior.belief for scenario in scenarios]
    if any(scenario.model != base.model for scenario in scenarios):
        conjugate = all(isinstance(prior.belief, Conjugate) for prior in base.priors)
        if base.groups or not (conjugate and base.model.constant_fields):
            return None
        parts["model"] = model = _joined_models([scenario.model for scenario in scenarios])
        parts["priors"] = tuple(
            replace(prior, belief=replace(prior.belief, model=model)) for prior in base.priors
        )
    if any(scenario.data is not base.data for scenario in scenarios):
        if any(_is_long(scenario.data) for scenario in scenarios):
            return None
        # A written model keeps its rows, so its data sets have no summaries to stack.
        priors = [prior.belief for prior in base.priors]
        if any(isinstance(one, Numerical) or not _suits_batch(base, one) for one in priors):
            return None
        truths = [scenario.data.truth for scenario in scenarios]
        # Only the data in view are a batch, so what needs the groups takes its stops singly.
        parts["groups"] = None
        parts["data"] = _Datasets(
            parts["model"],
            _stacked([scenario.data.summary for scenario in scenarios]),
            truth=None if base.data.truth is None else _stacked(truths),
            typical_point=base.typical,
        )
    elif any(belief is not base.prior.belief for belief in beliefs):
        batch = beliefs[0].joined(beliefs)
        if batch is None or not _suits_batch(base, batch):
            return None
        parts["priors"] = tuple(
            replace(prior, belief=batch) if prior is base.prior else prior for prior in base.priors
        )
    return Stops(**parts, scenarios=tuple(scenarios))


def _has_posterior(prior: Belief, data: Summary) -> Flags:
    if isinstance(prior, InFamily):
        return prior.absorb(data).proper
    return prior.log_evidence_of(data) > -np.inf


def _of_one_form(scenarios: dict[int, Scenario]) -> dict[int, Scenario]:
    """Without any stops where a truncated prior becomes another kind, as when its ends meet."""
    kinds = Counter(type(scenario.prior.belief) for scenario in scenarios.values())
    usual = max(kinds, key=kinds.__getitem__, default=None)
    return {stop: one for stop, one in scenarios.items() if type(one.prior.belief) is usual}


@quiet
def batched(base: Scenario, scenarios: dict[int, Scenario]) -> tuple[list[int], Stops | None]:
    """Those of the stops that can be computed together, and their batch."""
    scenarios = _of_one_form(scenarios)
    stops = _joined(base, list(scenarios.values())) if scenarios else None
    if stops is None:
        return [], None
    regular = np.ones(len(scenarios), bool)
    if stops.data is not base.data:
        regular &= (stops.data.summary.weight > 0) & stops.data.likelihood(stops.j).proper
        for prior in stops.priors:
            answers = _has_posterior(prior.belief, stops.data.summary)
            # Another prior that has no answer at any stop is left out at all of them.
            if prior is stops.prior or np.any(answers):
                regular &= answers
    elif stops.prior is not base.prior:
        regular &= stops.prior.belief.proper
    kept = [place for place, good in zip(scenarios, regular, strict=True) if good]
    if len(kept) < 2:
        return [], None
    return kept, stops if regular.all() else _joined(base, [scenarios[place] for place in kept])


def can_batch(base: Scenario, some: Sequence[Scenario]) -> bool:
    """Whether stops like these differ from `base` in a way that can be a batch."""
    alike = _of_one_form(dict(enumerate(some)))
    return _joined(base, list(alike.values())) is not None
