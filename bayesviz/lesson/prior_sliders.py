"""The sliders for each kind of prior."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from bayesviz.charts.style import LOOKS, PRIOR
from bayesviz.lesson.controls import Change, ScenarioSlider, quantity_slider
from bayesviz.lesson.formula_sliders import formula_sliders
from bayesviz.lesson.spellings import TEXTBOOK, spellings_for
from bayesviz.scenario import Scenario
from bayesviz.scenario.priors import base_prior
from bayesviz.scenario.reading import Spec, as_spec
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.prior import ConjugatePrior, Spelling
from bayesviz.stats.core.quantity import Domain, Quantity
from bayesviz.stats.numerics import quiet

PROBABILITY = Domain(0, 1)
INNER_PROBABILITY = Domain(1e-9, 1 - 1e-9)
# The pages on which each prior has a colour of its own.
COMPARING = ("sensitivity", "evidence")
# Gives the scenario in which a function has changed the spec of one prior, or of one part.
RevisePrior = Callable[[Scenario, Callable[[Spec], Spec]], Scenario]


@dataclass(frozen=True)
class PriorPart:
    """The selected prior, or one part of it if it is a mixture."""

    scenario: Scenario
    # What its controls' keys begin with. Lectures store the keys of sliders.
    key: str
    spec: Spec
    revise: RevisePrior
    color: str

    @classmethod
    def selected(cls, scenario: Scenario, page: str) -> "PriorPart":
        """The whole of the selected prior, in the colour that it has on this page."""

        def revise(now: Scenario, change: Callable[[Spec], Spec]) -> Scenario:
            return now.with_prior(prior=change(now.prior.spec))

        prior = scenario.prior
        style = LOOKS[prior.look] if page in COMPARING else PRIOR
        return cls(scenario, f"prior:{prior.look}", prior.spec, revise, style.color)

    def part(self, i: int) -> "PriorPart":
        """One part of a mixture."""

        def revise(now: Scenario, change: Callable[[Spec], Spec]) -> Scenario:
            return self.revise(now, lambda spec: _put(spec, "parts", i, change(spec["parts"][i])))

        return replace(self, key=f"{self.key}:{i}", spec=self.spec["parts"][i], revise=revise)

    def put(self, name: str, index: int | None = None) -> Change:
        """The change that sets one field of the spec, or one entry of that field."""
        return lambda now, value: self.revise(now, lambda spec: _put(spec, name, index, value))

    @property
    def parameter(self) -> Quantity:
        """The parameter that this prior is about."""
        return self.scenario.model.point_field(self.scenario.typical, self.spec.get("of", 0))

    def sliders(self) -> list[ScenarioSlider]:
        """All of its sliders, in the order in which the sidebar shows them."""
        match self.spec["kind"]:
            case "conjugate":
                return self._hyperparameters()
            case "formula":
                return formula_sliders(self.scenario, self.key, self.color)
            case "quantiles":
                return self._quantiles()
            case "point":
                value = self._slider(f"{self.parameter.symbol} is exactly", "value")
                alone = len(self.scenario.model.parameters) == 1
                return [value] if alone else [value, *self._hyperparameters()]
            case "truncated":
                return [*self._bounds(), *self._hyperparameters()]
            case "drawn":
                return self._edges()
            case "mixture":
                places = range(len(self.spec["parts"]))
                return [one for i in places for one in (self.weight(i), *self.part(i).sliders())]
        return []

    def weight(self, i: int) -> ScenarioSlider:
        """The slider for one component's weight in a mixture. The others share what is left."""

        def change(now: Scenario, weight: float) -> Scenario:
            def changed(spec: Spec) -> Spec:
                return spec | {"weights": with_weight(spec["weights"], i, weight)}

            return self.revise(now, changed)

        slider = self._slider(
            f"Weight of component {i + 1}",
            "weights",
            i,
            self.scenario.parameter,
            domain=PROBABILITY,
            span=(0, 1),
            log=False,
            help=(
                "This component's prior probability. The other weights adjust, so that all add up "
                "to 1."
            ),
        )
        weights = self.spec["weights"]
        return replace(slider, default=float(f"{weights[i] / sum(weights):.4g}"), change=change)

    @cached_property
    def spellings(self) -> dict[str, Spelling]:
        return spellings_for(self.scenario)

    @property
    def chosen_spelling(self) -> str:
        name = self.spec.get("spelling")
        return name if name in self.spellings else TEXTBOOK

    @cached_property
    @quiet
    def spelling(self) -> str:
        """The chosen one, unless it can't describe this prior, as when that has no mean."""
        if self.chosen_spelling == TEXTBOOK:
            return TEXTBOOK
        spelling = self.spellings[self.chosen_spelling]
        values = spelling.read(_conjugate(self.scenario, self.spec))
        fits = all(q.domain.holds(q.read(values)) for q in spelling.quantities)
        return self.chosen_spelling if fits else TEXTBOOK

    @quiet
    def _hyperparameters(self) -> list[ScenarioSlider]:
        scenario, spelling = self.scenario, self.spellings[self.spelling]

        def change(quantity: Quantity, now: Scenario, value: float) -> Scenario:
            def changed(spec: Spec) -> Spec:
                old = _conjugate(now, spec)
                new = spelling.write(old, quantity.write(spelling.read(old), value))
                return {**spec, "hyperparameters": as_spec(new.values)}

            return self.revise(now, changed)

        values = spelling.read(_conjugate(scenario, self.spec))
        return [
            quantity_slider(
                scenario, q, self.key, q.read(values), partial(change, q), color=self.color
            )
            for q in spelling.quantities
        ]

    def _quantiles(self) -> list[ScenarioSlider]:
        sliders = []
        for i, label in enumerate(["I am this sure…", "And this sure…"]):
            sure = self._slider(
                label,
                "probabilities",
                i,
                domain=INNER_PROBABILITY,
                span=(0.01, 0.99),
                log=False,
                help="A probability: 0.9 is 90% sure.",
            )
            sliders += [sure, self._slider(f"…that {self.parameter.symbol} is below", "values", i)]
        return sliders

    def _bounds(self) -> list[ScenarioSlider]:
        at_least, anywhere = f"{self.parameter.symbol} is at least", Domain(-np.inf, np.inf)
        return [
            self._slider(at_least, "low", domain=anywhere, help="Type -inf for no bound."),
            self._slider("and at most", "high", domain=anywhere, help="Type inf for no bound."),
        ]

    def _edges(self) -> list[ScenarioSlider]:
        parameter = self.parameter
        ends = Domain(min(parameter.domain.low, 0), parameter.domain.high)
        return [
            self._slider(f"Left edge, {parameter.symbol} =", "low", domain=ends),
            self._slider(f"Right edge, {parameter.symbol} =", "high", domain=ends),
        ]

    def _slider(
        self,
        label: str,
        name: str,
        index: int | None = None,
        like: Quantity | None = None,
        **options: Any,
    ) -> ScenarioSlider:
        like = like or self.parameter
        value = self.spec[name] if index is None else self.spec[name][index]
        usual: dict[str, Any] = {"domain": like.domain, "span": like.typical, "log": like.log}
        usual["help"] = ""
        return ScenarioSlider(
            f"{self.key}:{self.spec['kind']}:{like.name}:{name}{index}",
            label,
            float(value),
            color=self.color,
            change=self.put(name, index),
            **usual | options,
        )


def with_weight(weights: list[float], i: int, weight: float) -> list[float]:
    """Weights that add up to 1, with this one at place i and the others in their old ratios."""
    others = [*weights[:i], *weights[i + 1 :]]
    if not others:
        return [1.0]
    if not sum(others):
        others = [1.0] * len(others)
    others = [(1 - weight) * other / sum(others) for other in others]
    return [*others[:i], weight, *others[i:]]


def _put(spec: Spec, name: str, index: int | None, value: Any) -> Spec:
    if index is not None:
        value = [*spec[name][:index], value, *spec[name][index + 1 :]]
    return {**spec, name: value}


def _conjugate(scenario: Scenario, spec: Spec) -> ConjugatePrior:
    """The conjugate prior that a spec's hyperparameters give."""
    prior = scenario.prior
    if spec is prior.spec and spec["kind"] == "conjugate" and isinstance(prior.belief, Conjugate):
        return prior.belief.distribution
    return base_prior(scenario.model, spec).distribution
