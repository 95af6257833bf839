"""A model, one to four named priors, and data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bayesviz.beliefs import Belief, Conjugate, conjugate_behind
from bayesviz.core.quantity import Quantity
from bayesviz.core.summary import Summary
from bayesviz.dataset import Dataset
from bayesviz.examples import EXAMPLES
from bayesviz.families import MODELS, Model
from bayesviz.lessons import NoAnswerError
from bayesviz.lessons.updating import landmark
from bayesviz.numerics import Floats
from bayesviz.scenario.data import build_data
from bayesviz.scenario.priors import build_prior
from bayesviz.scenario.reading import Spec, as_spec, one_number, one_of, take

MOST_PRIORS = 4
LONGEST_PRIOR_NAME = 24
# More than this many names would need more sliders than a sidebar can hold.
MOST_NAMES = {"categories": 12, "coordinates": 4}


@dataclass(frozen=True, eq=False)
class NamedPrior:
    name: str
    # Which of the four looks is this prior's own.
    look: int
    spec: Spec
    belief: Belief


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

    @classmethod
    def from_spec(cls, spec: Spec) -> "Scenario":
        model = build_model(take(spec, "model", dict))
        priors = tuple(_named(model, entry) for entry in take(spec, "priors", list, MOST_PRIORS))
        data_spec = take(spec, "data", dict)
        example = spec.get("example")
        if example is not None:
            one_of(spec, "example", EXAMPLES)
        j = model.parameter_index(take(spec, "parameter", int))
        data = build_data(model, data_spec)
        return cls(model, priors, data_spec, data, example, take(spec, "focus", int), j)

    @classmethod
    def from_example(cls, name: str) -> "Scenario":
        example = one_of({"example": name}, "example", EXAMPLES)
        spec = {"example": name, "model": example.model, "data": example.data}
        return cls.from_spec(
            {**spec, "priors": _listed(example.priors), "focus": 0, "parameter": 0}
        )

    @classmethod
    def for_model(cls, model: Model, data_spec: Spec | None = None) -> "Scenario":
        """A weak and a firm prior, with these data or with simulated ones."""
        if data_spec is None:
            data_spec = {
                "source": "simulated",
                "truth": list(model.default_point),
                "n": 20,
                "seed": 1,
            }
        data = build_data(model, data_spec)
        weak = model.prior(**model.default_hyper(model.typical(data.summary)))
        firm = model.with_mean(weak.h, 0, weak.marginal().mean(), 10 * model.strength(weak.h, 0))
        specs = {"Weak": weak.h, "Firm": firm}
        listed = _listed(
            {
                name: {"kind": "conjugate", "hyperparameters": as_spec(h)}
                for name, h in specs.items()
            }
        )
        return cls(model, tuple(_named(model, entry) for entry in listed), data_spec, data)

    def __post_init__(self) -> None:
        if not 0 <= self.focus < len(self.priors):
            raise ValueError("A scenario needs at least one prior, and its focus must be on one.")
        if len({prior.name for prior in self.priors}) < len(self.priors):
            raise ValueError("Two priors can't share a name.")
        if len({prior.look for prior in self.priors}) < len(self.priors):
            raise ValueError("Two priors can't share a look.")

    @property
    def spec(self) -> Spec:
        return {
            "example": self.example,
            "model": {"id": self.model.id, "constants": self.model.constants},
            "priors": [{"name": p.name, "look": p.look, "prior": p.spec} for p in self.priors],
            "focus": self.focus,
            "parameter": self.j,
            "data": self.data_spec,
        }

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
    def typical(self) -> Floats:
        return self.data.typical

    @property
    def landmark(self) -> float:
        return landmark(self.model, self.data.summary, self.typical, self.j)

    @property
    def conjugate_like(self) -> Conjugate:
        """The focused prior if it is conjugate and proper, or else the nearest thing that is."""
        base = conjugate_behind(self.prior.belief)
        if base and base.proper:
            return base
        return self.model.prior(**self.model.default_hyper(self.typical))

    @cached_property
    def _results(self) -> dict[NamedPrior, Result]:
        return {prior: Result(prior.belief, self.data.summary) for prior in self.priors}

    def posterior_of(self, prior: NamedPrior) -> Belief:
        return self._results[prior].posterior

    def log_evidence_of(self, prior: NamedPrior) -> float:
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
        return replace(self, data_spec=spec, data=build_data(self.model, spec))

    def with_prior(self, **changes: Any) -> "Scenario":
        """Change the focused prior's `name` or `prior`."""
        edited = _named(self.model, {**self.spec["priors"][self.focus], **changes})
        changed = replace(self, priors=tuple(edited if p is self.prior else p for p in self.priors))
        # The other priors' results still hold.
        kept = self._results.keys() & changed.priors
        changed._results.update({prior: self._results[prior] for prior in kept})
        return changed

    def with_another_prior(self) -> "Scenario":
        if len(self.priors) == MOST_PRIORS:
            raise ValueError(f"A scenario holds at most {MOST_PRIORS} priors.")
        look = min(set(range(MOST_PRIORS)) - {prior.look for prior in self.priors})
        names = (f"Prior {number}" for number in range(len(self.priors) + 1, 99))
        name = next(name for name in names if name not in {prior.name for prior in self.priors})
        copy = replace(self.prior, name=name, look=look)
        return replace(self, priors=(*self.priors, copy), focus=len(self.priors))

    def without_prior(self) -> "Scenario":
        return replace(self, priors=tuple(p for p in self.priors if p is not self.prior), focus=0)

    def with_constants(self, constants: Spec, data_spec: Spec | None = None) -> "Scenario":
        """The same model with other constants. Priors stay unless they no longer fit it."""
        model = build_model({"id": self.model.id, "constants": constants})
        data_spec = data_spec or self.data_spec
        if len(model.parameters) != len(self.model.parameters):
            return Scenario.for_model(model, data_spec)
        priors = tuple(_named(model, entry) for entry in self.spec["priors"])
        data = build_data(model, data_spec)
        return replace(self, model=model, priors=priors, data_spec=data_spec, data=data)


def build_model(spec: Spec) -> Model:
    family, given = one_of(spec, "id", MODELS), take(spec, "constants", dict)
    constants: Spec = {
        field.name: one_number(given, field.name) for field in family.constant_fields
    }
    if family.names_are:
        constants["names"] = take(given, "names", list)
        if len(constants["names"]) > MOST_NAMES[family.names_are]:
            raise ValueError(
                f"The dashboard takes at most {MOST_NAMES[family.names_are]} {family.names_are}."
            )
        if not all(isinstance(name, str) and name.isprintable() for name in constants["names"]):
            raise ValueError("Each name must be one line of text.")
    return family(**constants)


def _listed(priors: dict[str, Spec]) -> list[Spec]:
    return [
        {"name": name, "look": i, "prior": spec} for i, (name, spec) in enumerate(priors.items())
    ]


def _named(model: Model, entry: Spec) -> NamedPrior:
    name, look = take(entry, "name", str).strip(), take(entry, "look", int)
    if not 0 < len(name) <= LONGEST_PRIOR_NAME or not name.isprintable():
        raise ValueError(f"A prior's name needs 1 to {LONGEST_PRIOR_NAME} characters, on one line.")
    # Pages show a run of spaces as one, so names mustn't differ by that alone.
    name = " ".join(name.split())
    if not 0 <= look < MOST_PRIORS:
        raise ValueError(f"A prior's look must be from 0 to {MOST_PRIORS - 1}.")
    spec = take(entry, "prior", dict)
    return NamedPrior(name, look, spec, build_prior(model, spec))
