"""A model, one to four named priors, and data."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.updating import landmark
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import starting
from bayesviz.scenario.data import build_data
from bayesviz.scenario.format import MOST_PRIORS
from bayesviz.scenario.groups import Estimates, Groups, build_groups
from bayesviz.scenario.priors import build_prior, formula_spec
from bayesviz.scenario.reading import Spec, numbers, one_of
from bayesviz.stats.beliefs import Belief, Conjugate, conjugate_behind
from bayesviz.stats.core.quantity import Quantity
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.models import MODELS, Model, WrittenModel
from bayesviz.stats.numerics import Array, Reading
from bayesviz.tables import Options
from bayesviz.text.story import Words, checked_nouns

LONGEST_PRIOR_NAME = 24
# More than this many names would need more sliders than a sidebar can hold.
MOST_NAMES = {"categories": 12, "coordinates": 4}

SURELY_LINKED_ROWS = 200
# The room that a name and a summary take in a link.
ROWS_FOR_A_GROUP = 10


@dataclass(frozen=True, eq=False)
class NamedPrior:
    name: str
    # Which of the four looks is this prior's own.
    look: int
    spec: Spec
    belief: Belief
    # Empty if a person or an example gave it. `format.PriorEntry` lists the others.
    origin: str = ""

    @property
    def stated(self) -> bool:
        """Whether it is somebody's belief, and so may be judged by how well it predicted."""
        return self.origin not in ("default", "data")

    @property
    def entry(self) -> Spec:
        written = {"name": self.name, "look": self.look, "prior": self.spec}
        return written | ({"origin": self.origin} if self.origin else {})


@dataclass(frozen=True, eq=False)
class Result:
    """What a prior makes of the data, worked out when it is first asked for."""

    prior: Belief
    summary: Summary

    @cached_property
    def posterior(self) -> Belief:
        try:
            return self.prior.absorb(self.summary)
        except ValueError as error:
            raise NoAnswerError(str(error)) from None

    @cached_property
    def log_evidence(self) -> float:
        return float(self.prior.log_evidence_of(self.summary))


@dataclass(frozen=True, eq=False)
class Scenario:
    """Always valid: an edit that can't hold raises ValueError, and changes nothing."""

    model: Model
    priors: tuple[NamedPrior, ...]
    data_spec: Spec
    data: Dataset
    example: str | None = None
    # The prior and the parameter that pages showing only one are about.
    focus: int = 0
    j: int = 0
    # The story's words, where they differ from the model's own.
    nouns: dict[str, str] = field(default_factory=dict)
    # Whether nobody has chosen the known constants, so that a person's own data may supply them.
    constants_follow: bool = False
    # "typed" or "uploaded" once anything here may derive from such data. Edits never clear it.
    own_data: str = ""
    # Where the data are in groups, `data` is the one at `group`, or with None all together.
    groups: Groups | None = None
    group: int | None = None

    @classmethod
    def from_spec(cls, spec: Spec) -> "Scenario":
        """From a spec whose shape is known to be right. `format.check` tells that."""
        model, example = build_model(spec["model"]), spec.get("example")
        supplied = {} if example is None else one_of(example, "example", EXAMPLES).nouns
        groups = build_groups(model, spec["data"])
        group = spec.get("group") if groups else None
        if groups and (group or 0) >= len(groups):
            raise ValueError(f"The group must be from 0 to {len(groups) - 1}.")
        data = groups.view(group) if groups else build_data(model, spec["data"])
        model = _model_of(data, model)
        return cls(
            model,
            tuple(_named(model, entry) for entry in spec["priors"]),
            spec["data"],
            data,
            example,
            spec["focus"],
            model.parameter_index(spec["parameter"]),
            checked_nouns(spec.get("nouns", supplied)),
            spec["model"].get("follows", False),
            _own_data_in(spec),
            groups,
            group,
        )

    @classmethod
    def from_example(cls, name: str) -> "Scenario":
        example = one_of(name, "example", EXAMPLES)
        spec: Spec = {"example": name, "model": example.model, "data": example.data}
        spec["parameter"] = example.parameter or build_model(example.model).main_parameter
        return cls.from_spec({**spec, "priors": _listed(example.priors), "focus": 0})

    @classmethod
    def for_model(cls, model: Model, data_spec: Spec | None = None) -> "Scenario":
        """A demonstration: a weak and a firm prior, with simulated data or near these ones."""
        origin = "data"
        if data_spec is None:
            origin = "demonstration"
            data_spec = {
                "source": "simulated",
                "truth": list(model.default_point),
                "n": 20,
                "seed": 1,
            }
        scenario = cls._under_reference_prior(model, data_spec)
        specs = starting.weak_and_firm(scenario._for_scale)
        priors = (_named(scenario.model, entry | {"origin": origin}) for entry in _listed(specs))
        return replace(scenario, priors=tuple(priors))

    @classmethod
    def for_own_data(
        cls, model: Model, data_spec: Spec, nouns: dict[str, str] | None = None
    ) -> "Scenario":
        """A person's data under the model's usual reference prior, which owes nothing to them."""
        scenario = cls._under_reference_prior(model, data_spec)
        return scenario.with_constants_from_data().with_nouns(nouns or {})

    @classmethod
    def _under_reference_prior(cls, model: Model, data_spec: Spec) -> "Scenario":
        groups = build_groups(model, data_spec)
        data = groups.view(None) if groups else build_data(model, data_spec)
        model = _model_of(data, model)
        priors = (_reference(model),)
        return cls(model, priors, data_spec, data, j=model.main_parameter, groups=groups)

    @classmethod
    def from_data(
        cls,
        data: str | PathLike[str] | pd.DataFrame,
        model: str | Model | None = None,
        *,
        success: str | None = None,
        options: Options | None = None,
        **columns: str | Sequence[str] | None,
    ) -> "Scenario":
        """A file, pasted text or a DataFrame, under the model's usual reference prior.

        Keywords give columns their roles, as in `values="deaths", trials="n", group="arm"`.
        Raises `tables.Ambiguous` where the dashboard would ask a question.
        """
        # Reading makes use of scenarios, so it can't be imported before this module is.
        from bayesviz.scenario.from_data import read_data

        return cls.for_own_data(*read_data(data, model, options, success, columns))

    def __post_init__(self) -> None:
        if not 0 <= self.focus < len(self.priors):
            raise ValueError("A scenario needs at least one prior, and its focus must be on one.")
        if len({prior.name for prior in self.priors}) < len(self.priors):
            raise ValueError("Two priors can't share a name.")
        if len({prior.look for prior in self.priors}) < len(self.priors):
            raise ValueError("Two priors can't share a look.")
        if self.data_spec["source"] == "uploaded" and not self.data_spec.get("shared"):
            object.__setattr__(self, "own_data", "uploaded")
        if not np.ndim(self.data.summary.weight):
            object.__setattr__(self, "model", self.model.with_x_of(self.data.summary))
        if self.sd_is_given:
            # The data that come after these mustn't inherit their standard error.
            object.__setattr__(self, "constants_follow", True)

    @property
    def spec(self) -> Spec:
        model = {"id": self.model.id, "constants": self.model.constants}
        spec = {
            "example": self.example,
            "model": model | ({"follows": True} if self.constants_follow else {}),
            "priors": [prior.entry for prior in self.priors],
            "focus": self.focus,
            "parameter": self.j,
            "data": self.data_spec,
        }
        if self.group is not None:
            spec["group"] = self.group
        if self.nouns != (EXAMPLES[self.example].nouns if self.example else {}):
            spec["nouns"] = self.nouns
        return spec | ({"private": self.own_data} if self.own_data else {})

    @cached_property
    def words(self) -> Words:
        return Words.of(self.model, self.nouns)

    @property
    def private(self) -> bool:
        """Whether it may hold something that is in no link, and so belongs to one visitor."""
        rows = self.data_spec.get("values", ())
        size = len(rows) + ROWS_FOR_A_GROUP * len(self.groups or ())
        return bool(self.own_data) or size > SURELY_LINKED_ROWS

    @property
    def from_upload(self) -> bool:
        """Whether it may hold something from an uploaded file, which leaves only with consent."""
        return self.own_data == "uploaded"

    @property
    def own_priors(self) -> tuple[NamedPrior, ...]:
        """The priors that a person has set. The others came with the model or the example."""
        if not self.model.conjugate:
            # They are part of the formula, so they stay with it.
            return self.priors
        supplied = EXAMPLES[self.example].priors.values() if self.example else ()
        return tuple(p for p in self.priors if not p.origin and p.spec not in supplied)

    @property
    def sd_is_given(self) -> bool:
        """Whether the data are estimates, whose standard error is the model's known sd."""
        return isinstance(self.groups, Estimates)

    @property
    def _for_scale(self) -> Dataset:
        return self.groups.for_scale if self.groups else self.data

    @property
    def prior(self) -> NamedPrior:
        return self.priors[self.focus]

    @property
    def parameter(self) -> Quantity:
        return self.model.parameters[self.j]

    @property
    def withheld(self) -> bool:
        """Whether the real data were left out of the address that this came from."""
        return self.data_spec["source"] == "withheld"

    @property
    def typical(self) -> Array:
        return self.data.typical

    @property
    def landmark(self) -> float:
        typical = self.typical
        if self.data.empty and np.all(self.prior.belief.proper):
            # Only the prior knows the scale.
            middle = np.median(self.prior.belief.marginal(self.j).median())
            typical = np.where(np.arange(len(typical)) == self.j, middle, typical)
        return landmark(self.model, self.data.summary, typical, self.j)

    @property
    def conjugate_like(self) -> Conjugate:
        """The focused prior if it is conjugate and proper, or else the nearest thing that is."""
        base = conjugate_behind(self.prior.belief)
        if base and base.proper:
            return base
        return self.model.weak_prior(self.typical)

    @cached_property
    def _results(self) -> dict[NamedPrior, Result]:
        return {prior: Result(prior.belief, self.data.summary) for prior in self.priors}

    def posterior_of(self, prior: NamedPrior) -> Belief:
        return self._results[prior].posterior

    def log_evidence_of(self, prior: NamedPrior) -> Reading:
        return self._results[prior].log_evidence

    @property
    def posterior(self) -> Belief:
        return self.posterior_of(self.prior)

    def answered(self) -> tuple[list[NamedPrior], list[str]]:
        """The priors that have a proper posterior, and for each other one the reason why not."""
        usable, reasons = [], []
        for prior in self.priors:
            try:
                if self.posterior_of(prior).proper:
                    usable.append(prior)
                else:
                    reasons.append(f"“{prior.name}” is improper, and so far its posterior is too.")
            except NoAnswerError:
                reasons.append(
                    f"The data are impossible under “{prior.name}”, so it has no posterior."
                )
        return usable, reasons

    def with_data(self, spec: Spec) -> "Scenario":
        return self.with_model(self.model, spec)

    def with_group(self, group: int | None) -> "Scenario":
        """With one group in view, or with None all together."""
        if self.groups is None:
            return self
        return replace(self, group=group)._showing(self.model, self.groups.view(group))

    def following_group(self, other: "Scenario") -> "Scenario":
        """With the group that the other has in view, if the two have the same groups."""
        same = self.groups and other.groups and self.groups.names == other.groups.names
        return self.with_group(other.group) if same else self

    def _group_among(self, groups: Groups | None) -> int | None:
        name = self.groups.names[self.group] if self.groups and self.group is not None else None
        return groups.names.index(name) if groups and name in groups.names else None

    def _showing(self, model: Model, data: Dataset) -> "Scenario":
        """Priors stay unless they no longer fit the model."""
        model = _model_of(data, model)
        changed = replace(self, model=model, data=data)
        if model is self.model:
            return changed
        if (model.id, len(model.parameters)) == (self.model.id, len(self.model.parameters)):
            return replace(changed, priors=tuple(_named(model, p.entry) for p in self.priors))
        return replace(changed, j=model.main_parameter).with_reference_prior()

    def with_nouns(self, nouns: dict[str, str]) -> "Scenario":
        return replace(self, nouns=checked_nouns(nouns))

    def with_prior(self, **changes: Any) -> "Scenario":
        """Change the focused prior's `name`, `prior` or `origin`. To edit it is to state it."""
        entry = self.prior.entry | changes
        if "origin" not in changes and _numbers_of(entry["prior"]) != _numbers_of(self.prior.spec):
            entry["origin"] = ""
        is_no_reference = entry["name"] == "Reference" and entry["prior"]["kind"] != "reference"
        if is_no_reference and self.prior.spec["kind"] == "reference":
            entry["name"] = self._unused_name("Mine")
        edited = _named(self.model, entry)
        changed = replace(self, priors=tuple(edited if p is self.prior else p for p in self.priors))
        # The other priors' results still hold.
        kept = self._results.keys() & changed.priors
        changed._results.update({prior: self._results[prior] for prior in kept})
        return changed

    def with_priors(self, entries: list[Spec], focus: int = 0) -> "Scenario":
        """With these priors, written as `NamedPrior.entry` writes them, in place of its own."""
        return replace(self, priors=tuple(_named(self.model, e) for e in entries), focus=focus)

    def with_another_prior(self) -> "Scenario":
        if len(self.priors) == MOST_PRIORS:
            raise ValueError(f"A scenario holds at most {MOST_PRIORS} priors.")
        look = min(set(range(MOST_PRIORS)) - {prior.look for prior in self.priors})
        name = self._unused_name()
        copy = replace(self.prior, name=name, look=look)
        return replace(self, priors=(*self.priors, copy), focus=len(self.priors))

    def _unused_name(self, *wanted: str) -> str:
        numbered = (f"Prior {number}" for number in range(len(self.priors) + 1, 99))
        taken = {prior.name for prior in self.priors}
        return next(name for name in (*wanted, *numbered) if name not in taken)

    def without_prior(self) -> "Scenario":
        return replace(self, priors=tuple(p for p in self.priors if p is not self.prior), focus=0)

    def with_constants(self, constants: Spec, data_spec: Spec | None = None) -> "Scenario":
        """The same model with constants that were chosen, and so no longer follow the data."""
        model = build_model({"id": self.model.id, "constants": constants})
        return replace(self.with_model(model, data_spec or self.data_spec), constants_follow=False)

    def with_model(self, model: Model, data_spec: Spec) -> "Scenario":
        groups = build_groups(model, data_spec)
        group = self._group_among(groups)
        data = groups.view(group) if groups else build_data(model, data_spec)
        changed = replace(self, data_spec=data_spec, groups=groups, group=group)
        return changed._showing(model, data)

    def with_constants_from_data(self) -> "Scenario":
        """With any known sd or mean taken from the data. In groups, the sd is that within them."""
        if not self.model.constant_fields or self.sd_is_given:
            return self
        data = self.groups.within if self.groups else self.data
        model = self.model.starter().scaled_to(data.summary)
        return replace(self.with_model(model, self.data_spec), constants_follow=True)

    def with_reference_prior(self) -> "Scenario":
        """With the model's usual reference prior in place of all its priors."""
        return replace(self, priors=(_reference(self.model),), focus=0)

    def with_believed_ranges(self, ranges: dict[int, starting.Range]) -> "Scenario":
        """With the focused prior made from a 95% range for each parameter, by its index."""
        spec = starting.from_ranges(self.model, ranges, self.j)
        return self.with_prior(prior=spec, origin="")

    def with_illustrative_priors(self) -> "Scenario":
        """With a low and a high prior added round the data, as far as there is room."""
        names, looks = {p.name for p in self.priors}, {p.look for p in self.priors}
        specs = starting.low_and_high(self._for_scale, self.j)
        free_names = [name for name in specs if name not in names]
        free_looks = [look for look in range(MOST_PRIORS) if look not in looks]
        added = (
            _named(self.model, {"name": name, "look": look, "prior": specs[name], "origin": "data"})
            for name, look in zip(free_names, free_looks, strict=False)
        )
        return replace(self, priors=(*self.priors, *added))


def _own_data_in(spec: Spec) -> str:
    private = spec.get("private", "")
    # Versions 1 and 2 marked only uploads, and with an object.
    return private if isinstance(private, str) else "uploaded"


def _numbers_of(prior: Spec) -> Spec:
    return {key: value for key, value in prior.items() if key != "spelling"}


def _model_of(data: Dataset, model: Model) -> Model:
    """This very model, unless the data bring a known sd of their own."""
    return model if data.model == model else data.model


def _reference(model: Model) -> NamedPrior:
    if isinstance(model, WrittenModel):
        return _named(model, {"name": "Prior 1", "look": 0, "prior": formula_spec(model.formula)})
    spec = starting.reference_spec(model)
    return _named(model, {"name": "Reference", "look": 0, "prior": spec, "origin": "default"})


def build_model(spec: Spec) -> Model:
    given = spec["constants"]
    if spec["id"] == WrittenModel.id:
        return WrittenModel(given.get("formula"))
    family = one_of(spec["id"], "id", MODELS)
    constants: Spec = {known.name: numbers(given, known.name) for known in family.constant_fields}
    if family.names_are:
        constants["names"] = given.get("names")
        if not isinstance(constants["names"], list):
            raise ValueError("'names' must be a list.")
        if len(constants["names"]) > MOST_NAMES[family.names_are]:
            raise ValueError(
                f"The dashboard takes at most {MOST_NAMES[family.names_are]} {family.names_are}."
            )
        if not all(name.isprintable() for name in constants["names"]):
            raise ValueError("Each name must be one line of text.")
    return family(**constants)


def _listed(priors: dict[str, Spec]) -> list[Spec]:
    return [
        {"name": name, "look": i, "prior": spec} for i, (name, spec) in enumerate(priors.items())
    ]


def _named(model: Model, entry: Spec) -> NamedPrior:
    name, look = entry["name"].strip(), entry["look"]
    if not 0 < len(name) <= LONGEST_PRIOR_NAME or not name.isprintable():
        raise ValueError(f"A prior's name needs 1 to {LONGEST_PRIOR_NAME} characters, on one line.")
    # Pages show a run of spaces as one, so names mustn't differ by that alone.
    name = " ".join(name.split())
    if not 0 <= look < MOST_PRIORS:
        raise ValueError(f"A prior's look must be from 0 to {MOST_PRIORS - 1}.")
    spec = entry["prior"]
    # In version 2, `follows` marked a prior that was fitted to the data.
    origin = "data" if entry.get("follows") else entry.get("origin", "")
    return NamedPrior(name, look, spec, build_prior(model, spec), origin)
