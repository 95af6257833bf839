"""The controls for each kind of prior."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from bayesviz.charts.prediction import draw_expected_data
from bayesviz.lesson.scene import Note
from bayesviz.scenario import Scenario
from bayesviz.scenario.format import MOST_PARTS
from bayesviz.scenario.point_table import points_text, read_points
from bayesviz.scenario.priors import KINDS, base_prior, build_prior, starting_spec
from bayesviz.scenario.reading import Spec
from bayesviz.stats.beliefs import conjugate_behind
from bayesviz.stats.core.quantity import NOT_NEGATIVE, Domain, Quantity
from bayesviz.stats.models import Model
from bayesviz.text.notation import belief_text, reference_labels
from bayesviz.ui.live.drag import Edit, hand_control, together
from bayesviz.ui.live.parts import picture, still
from bayesviz.ui.live.stage import stage
from bayesviz.ui.sidebar.hyperparameters import (
    Revise,
    hyperparameter_sliders,
    prior_color,
    spelling_picker,
)
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, bound, complain, note
from bayesviz.ui.widgets.slider import slider

INNER_PROBABILITY = Domain(1e-9, 1 - 1e-9)


def forget(session: Session, prefix: str) -> None:
    """Drop what was kept for a removed prior or part, as the next new one takes over its keys."""
    session.work.study = session.work.study.forgetting(prefix)
    for kept in session.refused, stage().spans:
        for key in [key for key in kept if key.startswith(prefix)]:
            del kept[key]


@dataclass(frozen=True)
class Editor:
    """Edits one prior, or one part of a mixture."""

    session: Session
    key: str
    spec: Spec
    revised: Revise
    is_part: bool = False

    @property
    def model(self) -> Model:
        return self.session.scenario.model

    def change(self, change: Callable[[Spec], Spec]) -> None:
        self.session.edit(lambda scenario: self.revised(scenario, change))

    def put(self, name: str, index: int | None = None) -> Edit:
        def changed(spec: Spec, value: Any) -> Spec:
            entries = (
                value if index is None else [*spec[name][:index], value, *spec[name][index + 1 :]]
            )
            return {**spec, name: entries}

        return Edit(lambda now, value: self.revised(now, lambda spec: changed(spec, value)))

    def fields(self) -> None:
        getattr(self, f"_{self.spec['kind']}")()

    def kind_picker(self) -> None:
        barred = {
            "updated",
            *(["mixture"] if self.is_part else []),
            *(["drawn"] if len(self.model.parameters) > 1 else []),
        }
        kinds = [kind for kind in KINDS if kind not in barred or kind == self.spec["kind"]]
        bound(
            st.selectbox,
            "Kind of prior",
            f"{self.key}:kind",
            self.spec["kind"],
            self._become,
            options=kinds,
            format_func=lambda kind: KINDS[kind].title,
            label_visibility="collapsed" if self.is_part else "visible",
            help="Bayes' theorem works for any of these. Only the arithmetic differs.",
        )
        if self.spec["kind"] in ("conjugate", "truncated") and not self.is_part:
            spelling_picker(self.session.scenario, self.key, self.spec, self.revised)

    def _become(self, kind: str) -> None:
        scenario, work = self.session.scenario, self.session.work
        like = conjugate_behind(build_prior(self.model, self.spec))
        spec = work.study.kinds_aside.get(f"{self.key}:{kind}") or starting_spec(
            kind, self.model, like, scenario.typical, scenario.j
        )
        self.change(lambda _: spec)
        aside = work.study.kinds_aside | {f"{self.key}:{self.spec['kind']}": self.spec}
        work.study = replace(work.study, kinds_aside=aside)
        self.session.refused.clear()

    def _conjugate(self) -> None:
        hyperparameter_sliders(self.session.scenario, self.key, self.spec, self.revised)

    def _parameter(self) -> Quantity:
        """The parameter that this prior is about, with a picker if there is a choice."""
        symbols = [parameter.symbol for parameter in self.model.parameters]
        scenario = self.session.scenario

        def choose(symbol: str) -> None:
            like = base_prior(self.model, self.spec)
            spec = starting_spec(
                self.spec["kind"], self.model, like, scenario.typical, symbols.index(symbol)
            )
            self.change(lambda _: spec)

        if len(symbols) > 1:
            bound(
                st.selectbox,
                "It is about",
                f"{self.key}:of",
                symbols[self.spec["of"]],
                choose,
                options=symbols,
                help="The other parameters stay unknown, under the conjugate prior.",
            )
        return self.model.point_field(scenario.typical, self.spec.get("of", 0))

    def _value(
        self, parameter: Quantity, label: str, name: str, index: int | None = None, **options: Any
    ) -> None:
        value = self.spec[name] if index is None else self.spec[name][index]
        options = {
            "domain": parameter.domain,
            "span": parameter.typical,
            "log": parameter.log,
            "color": prior_color(self.session.scenario),
            **options,
        }
        key = f"{self.key}:{self.spec['kind']}:{parameter.name}:{name}{index}"
        slider(label, key, float(value), self.put(name, index), **options)

    def _reference(self) -> None:
        names = reference_labels(self.model)
        name = next(known for known in names if known.lower() == self.spec["name"].lower())
        bound(
            st.selectbox,
            "Reference prior",
            f"{self.key}:reference",
            name,
            self.put("name"),
            options=list(names),
            format_func=names.get,
            help="Priors chosen by a rule, not by an opinion.",
        )
        prior = self.model.reference(name)
        note(names[name] + ("." if prior.proper else ", which is improper."))

    def _quantiles(self) -> None:
        parameter = self._parameter()
        with together():
            for i in range(2):
                label = "I am this sure…" if i == 0 else "And this sure…"
                self._value(
                    parameter,
                    label,
                    "probabilities",
                    i,
                    domain=INNER_PROBABILITY,
                    span=(0.01, 0.99),
                    log=False,
                    help="A probability: 0.9 is 90% sure.",
                )
                self._value(parameter, f"…that {parameter.symbol} is below", "values", i)
        if not self.is_part:
            made, belief = (
                picture("What this prior predicts", 190),
                build_prior(self.model, self.spec),
            )
            draw_expected_data(made, belief, self.spec["of"], self.session.scenario.words)
            still(made, Note(made.description))

    def _point(self) -> None:
        parameter = self._parameter()
        self._value(parameter, f"{parameter.symbol} is exactly", "value")
        if len(self.model.parameters) > 1:
            note("The rest comes from this conjugate prior, given that value:")
            self._conjugate()

    def _truncated(self) -> None:
        parameter, anywhere = self._parameter(), Domain(-np.inf, np.inf)
        with together():
            self._value(
                parameter,
                f"{parameter.symbol} is at least",
                "low",
                domain=anywhere,
                help="Type -inf for no bound.",
            )
            self._value(
                parameter, "and at most", "high", domain=anywhere, help="Type inf for no bound."
            )
            self._conjugate()

    def _points(self) -> None:
        symbols = [field.symbol for field in self.model.point_fields]

        bound(
            st.text_area,
            "One point a line, then its weight",
            f"{self.key}:points",
            points_text(self.spec),
            lambda text: self.change(lambda _: read_points(self.model, text)),
            max_chars=8000,
            help="Weights needn't add up to 1. You can paste from a spreadsheet.",
        )
        note(f"Columns: {', '.join(symbols)}, weight.")

    def _drawn(self) -> None:
        parameter, key = self._parameter(), f"{self.key}:sketch"
        note("Draw the prior's shape here.")
        label = "The prior's shape. Left and right choose a point; up and down move it."
        top = max(*self.spec["heights"], 1)
        data = {"label": label, "heights": [height / top for height in self.spec["heights"]]}
        hand_control("sketch", key, data, self.put("heights"))
        if refusal := self.session.refused.pop(key, None):
            complain(refusal[1])
        ends = Domain(min(parameter.domain.low, 0), parameter.domain.high)
        with together():
            self._value(parameter, f"Left edge, {parameter.symbol} =", "low", domain=ends)
            self._value(parameter, f"Right edge, {parameter.symbol} =", "high", domain=ends)

    def _mixture(self) -> None:
        parts, scenario = self.spec["parts"], self.session.scenario

        def change_part(i: int, now: Scenario, change: Callable[[Spec], Spec]) -> Scenario:
            return self.revised(
                now,
                lambda spec: {
                    **spec,
                    "parts": [change(p) if k == i else p for k, p in enumerate(spec["parts"])],
                },
            )

        def keep(kept: list[int]) -> None:
            self.change(
                lambda spec: (
                    spec | {name: [spec[name][i] for i in kept] for name in ("parts", "weights")}
                )
            )
            forget(self.session, f"{self.key}:{len(kept)}:")

        for i, part in enumerate(parts):
            with st.container(border=True):
                editor = Editor(
                    self.session, f"{self.key}:{i}", part, partial(change_part, i), is_part=True
                )
                editor.kind_picker()
                self._value(
                    scenario.parameter,
                    f"Weight of part {i + 1}",
                    "weights",
                    i,
                    domain=NOT_NEGATIVE,
                    span=(0, 1),
                    log=False,
                    help="Weights are rescaled to add up to 1.",
                )
                editor.fields()
        with st.container(horizontal=True):
            everything = list(range(len(parts)))
            action(
                "Add a part",
                f"{self.key}:add",
                partial(keep, [*everything, -1]),
                disabled=len(parts) == MOST_PARTS,
            )
            action(
                "Drop the last",
                f"{self.key}:drop",
                partial(keep, everything[:-1]),
                disabled=len(parts) == 1,
            )

    def _updated(self) -> None:
        seen = self.session.scenario.words.size(self.spec["seen"]["weight"])
        law = belief_text(build_prior(self.model, self.spec))
        note(f"The posterior of an earlier study of {seen}: {law}.")
