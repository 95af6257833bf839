"""Data in groups: each group's summary, and what a page that knows no groups is shown."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bayesviz.scenario.data import build_data
from bayesviz.scenario.format import LONGEST_GROUP_NAME
from bayesviz.scenario.reading import Spec, numbers
from bayesviz.stats.core.quantity import POSITIVE, REAL, Quantity, around, decades, rounded
from bayesviz.stats.core.summary import Summary, stacked
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.models import Model, NormalMean
from bayesviz.stats.numerics import Array, remembered

T = TypeVar("T")
ESTIMATE = Quantity("estimate", "y", "estimate", REAL)
STANDARD_ERROR = Quantity("se", "σ", "standard error", POSITIVE, log=True)


@dataclass(frozen=True, eq=False)
class Groups:
    """Groups that are known by their summaries."""

    model: Model
    names: tuple[str, ...]
    # A batch, with an entry for each group.
    summaries: Summary

    def __len__(self) -> int:
        return len(self.names)

    @remembered
    def view(self, group: int | None) -> Dataset:
        """One group's data, or with None all of them together."""
        return self._together() if group is None else self._one(group)

    def _one(self, group: int) -> Dataset:
        return Dataset(self.model, self.summaries[group])

    def _together(self) -> Dataset:
        # As one summary: 3 of 5 and 1 of 5 are 4 of 10, whichever way those were split.
        values = self.model.to_summary(self.summaries.pooled())
        return Dataset(self.model, self.model.kind.from_summary(values))

    @property
    def for_scale(self) -> Dataset:
        """What starting priors are scaled to."""
        return self.view(None)

    @cached_property
    def within(self) -> Dataset:
        """All the data, with only the spread that they have inside their groups."""
        whole, each = self.view(None).summary, self.summaries
        freedom = whole.weight - np.count_nonzero(each.weight)
        if freedom < 1 or not each.scatter.any():
            return self.view(None)
        scatter = each.scatter.sum(axis=0) * (whole.weight - 1) / freedom
        return Dataset(self.model, replace(whole, scatter=scatter))

    def fields(self) -> tuple[Quantity, ...]:
        """The numbers that stand for one group."""
        return self.model.summary_fields(self.for_scale.typical)

    def values(self, group: int) -> Spec:
        return self.model.to_summary(self.summaries[group])


@dataclass(frozen=True, eq=False)
class GroupedRows(Groups):
    whole: Dataset
    # Each row's group.
    members: NDArray[np.intp]

    def _one(self, group: int) -> Dataset:
        rows = self.whole.rows[self.members == group]
        return Dataset.of_rows(self.model, rows, caveat=self.whole.caveat)

    def _together(self) -> Dataset:
        return self.whole


@dataclass(frozen=True, eq=False)
class Estimates(Groups):
    """An estimate is one normal value, whose known sd is its standard error.

    To treat them all at once, `model` has a typical error as its sd, and each summary has the
    weight that gives it its own.
    """

    estimates: Array
    errors: Array

    def _one(self, group: int) -> Dataset:
        return _one_value(self.estimates[group], self.errors[group])

    def _together(self) -> Dataset:
        """For the mean that they would share, their weighted mean says all that they do."""
        mean = self.summaries.pooled().mean[0]
        return _one_value(mean, np.sum(self.errors**-2.0) ** -0.5)

    @cached_property
    def _spread(self) -> float:
        return float(rounded(np.hypot(self.estimates.std(), self.errors.mean())))

    @property
    def for_scale(self) -> Dataset:
        return _one_value(float(self.view(None).summary.sum), min(self._spread, POSITIVE.high))

    def fields(self) -> tuple[Quantity, ...]:
        return (
            replace(ESTIMATE, typical=around(self.estimates.mean(), 3 * self._spread)),
            replace(STANDARD_ERROR, typical=decades(np.median(self.errors), 1, 1)),
        )

    def values(self, group: int) -> Spec:
        return {"estimate": self.estimates[group], "se": self.errors[group]}


def _one_value(estimate: float, error: float) -> Dataset:
    model = NormalMean(error)
    return Dataset.of_rows(model, model.rows([estimate]))


def build_groups(model: Model, spec: Spec) -> Groups | None:
    if not spec.get("groups"):
        if spec.get("summaries") or len(spec.get("members", ())):
            raise ValueError("'groups' is missing.")
        return None
    if model.data_columns:
        raise ValueError("A written model takes no groups. Give it a column that tells them apart.")
    names = _checked_names(spec["groups"])
    if not spec.get("summaries"):
        return _of_rows(model, names, spec)
    if len(spec["summaries"]) != len(names) or len(spec.get("values", ())):
        raise ValueError("Give one of the 'summaries' for each group, in place of 'values'.")
    given = dict(zip(names, spec["summaries"], strict=True))
    if STANDARD_ERROR.name in spec["summaries"][0]:
        return _of_estimates(model, names, *np.transpose(_each(_estimate, given)))
    return Groups(model, names, stacked(_each(model.checked_summary, given)))


def _each(read: Callable[[Spec], T], summaries: dict[str, Spec]) -> list[T]:
    found = []
    for name, values in summaries.items():
        try:
            found.append(read(values))
        except ValueError as error:
            raise ValueError(f"In the group “{name}”: {error}") from None
    return found


def _checked_names(names: list[str]) -> tuple[str, ...]:
    for name in names:
        if not 0 < len(name) <= LONGEST_GROUP_NAME or not name.isprintable() or name.isspace():
            raise ValueError(
                f"A group's name needs 1 to {LONGEST_GROUP_NAME} characters, on one line."
            )
    if len({" ".join(name.split()) for name in names}) < len(names):
        raise ValueError("Two groups can't share a name.")
    return tuple(names)


def _of_rows(model: Model, names: tuple[str, ...], spec: Spec) -> GroupedRows:
    members = numbers(spec, "members")
    whole = build_data(model, spec)
    rows = whole.rows
    if np.shape(members) != (len(rows),) or not np.isin(members, range(len(names))).all():
        raise ValueError("'members' must give each value's place among the 'groups', from 0.")
    members = members.astype(np.uint8)
    summaries = stacked([rows[np.flatnonzero(members == at)].pooled() for at in range(len(names))])
    return GroupedRows(model, names, summaries, whole, members)


def _estimate(values: Spec) -> list[float]:
    fields = {field.name: field for field in (ESTIMATE, STANDARD_ERROR)}
    if values.keys() != fields.keys():
        raise ValueError("Give an 'estimate' and its 'se', and nothing else.")
    return [f.domain.check_one(values[name], f"The {f.meaning}") for name, f in fields.items()]


def _of_estimates(
    model: Model, names: tuple[str, ...], estimates: Array, errors: Array
) -> Estimates:
    if not isinstance(model, NormalMean):
        raise ValueError(f"Estimates with standard errors need the {NormalMean.title} model.")
    model = NormalMean(np.mean(errors**-2.0) ** -0.5)
    weights = (model.sd / errors) ** 2
    summaries = Summary.of((weights * estimates)[:, None], weight=weights, scatter=[[0]])
    return Estimates(model, names, summaries, estimates, errors)
