"""The controls for each kind of prior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from bayesviz.charts.picture import Picture
from bayesviz.charts.prediction import draw_expected_data
from bayesviz.lesson.prior_sliders import PriorPart, with_weight
from bayesviz.lesson.scene import Note
from bayesviz.scenario.format import MOST_PARTS
from bayesviz.scenario.point_table import points_text, read_points
from bayesviz.scenario.priors import KINDS, base_prior, build_prior, starting_spec
from bayesviz.scenario.reading import Spec
from bayesviz.stats.beliefs import conjugate_behind
from bayesviz.stats.models import Model
from bayesviz.text.notation import belief_text, reference_labels
from bayesviz.text.story import capital
from bayesviz.ui.live.drag import Edit, sketch_pad
from bayesviz.ui.live.parts import still
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, bound, complain, note
from bayesviz.ui.widgets.slider import scenario_sliders


def forget(session: Session, prefix: str) -> None:
    """Drop what was kept for a removed prior or part, as the next new one takes over its keys."""
    for kept in session.refused, session.screen.spans:
        for key in [key for key in kept if key.startswith(prefix)]:
            del kept[key]


@dataclass(frozen=True)
class Editor:
    """Edits one prior, or one part of a mixture."""

    session: Session
    prior: PriorPart
    is_part: bool = False

    @property
    def model(self) -> Model:
        return self.session.scenario.model

    @property
    def key(self) -> str:
        return self.prior.key

    @property
    def spec(self) -> Spec:
        return self.prior.spec

    def change(self, change: Callable[[Spec], Spec]) -> None:
        self.session.edit(lambda scenario: self.prior.revise(scenario, change))

    def fields(self) -> None:
        getattr(self, f"_{self.spec['kind']}")()

    def kind_picker(self) -> None:
        barred = {"updated"}
        if self.is_part:
            barred.add("mixture")
        if len(self.model.parameters) > 1:
            barred.add("drawn")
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
            help=(
                "Bayes' theorem works for any of these. A conjugate prior gives a posterior in the "
                "same family, with a simple formula."
            ),
        )
        if self.spec["kind"] in ("conjugate", "truncated") and not self.is_part:
            bound(
                st.selectbox,
                "Set it with",
                f"{self.key}:spelling",
                self.prior.chosen_spelling,
                Edit(self.prior.put("spelling")),
                options=list(self.prior.spellings),
                help="Different sets of numbers that describe the same prior.",
            )

    def _become(self, kind: str) -> None:
        scenario = self.session.scenario
        like = conjugate_behind(build_prior(self.model, self.spec))
        spec = starting_spec(kind, self.model, like, scenario.typical, scenario.j)
        changed = self.prior.revise(scenario, lambda _: spec)
        # With no belief to go by, the new kind starts near the data. Editing it states it.
        has_belief = scenario.prior.stated and like is not None and like.proper
        if not (has_belief or kind == "reference" or scenario.data.empty):
            changed = changed.with_prior(origin="data")
        self.session.edit(lambda _: changed)
        self.session.refused.clear()

    def _formula(self) -> None:
        scenario_sliders(sliders := self.prior.sliders())
        if not sliders:
            note("These priors have no numbers to drag. Edit them in the formula.")

    def _conjugate(self) -> None:
        if (chosen := self.prior.chosen_spelling) != self.prior.spelling:
            note(f"“{chosen}” can't describe this prior, so its hyperparameters are shown.")
        scenario_sliders(self.prior.sliders())

    def _parameter_picker(self) -> None:
        symbols = [parameter.symbol for parameter in self.model.parameters]
        typical = self.session.scenario.typical

        def choose(symbol: str) -> None:
            like = base_prior(self.model, self.spec)
            spec = starting_spec(
                self.spec["kind"], self.model, like, typical, symbols.index(symbol)
            )
            self.change(lambda _: spec)

        if len(symbols) > 1:
            bound(
                st.selectbox,
                "The parameter that it describes",
                f"{self.key}:of",
                symbols[self.spec["of"]],
                choose,
                options=symbols,
                help="The other parameters keep their conjugate prior.",
            )

    def _reference(self) -> None:
        names = reference_labels(self.model)
        name = next(known for known in names if known.lower() == self.spec["name"].lower())
        bound(
            st.selectbox,
            "Reference prior",
            f"{self.key}:reference",
            name,
            Edit(self.prior.put("name")),
            options=list(names),
            format_func=capital,
            help="Noninformative priors, which come from a rule and not from an opinion.",
        )
        if self.model.reference(name).proper:
            note(f"{names[name]}.")
        else:
            note(f"{names[name]}. It is improper: its area is infinite.")

    def _quantiles(self) -> None:
        self._parameter_picker()
        scenario_sliders(self.prior.sliders())
        if not self.is_part:
            made = Picture("What this prior predicts", 190)
            belief = build_prior(self.model, self.spec)
            draw_expected_data(made, belief, self.spec["of"], self.session.scenario.words)
            still("expected data", made, Note(made.description))

    def _point(self) -> None:
        self._parameter_picker()
        self._conjugate()
        if len(self.model.parameters) > 1:
            note("Given that value, the other parameters follow this conjugate prior.")

    def _truncated(self) -> None:
        self._parameter_picker()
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
        key = f"{self.key}:sketch"
        note("Draw the prior's shape here.")
        label = "The prior's shape. Left and right choose a point; up and down move it."
        top = max(*self.spec["heights"], 1)
        heights = [height / top for height in self.spec["heights"]]
        sketch_pad(key, label, heights, Edit(self.prior.put("heights")))
        if refusal := self.session.refused.pop(key, None):
            complain(refusal[1])
        scenario_sliders(self.prior.sliders())

    def _mixture(self) -> None:
        everything = list(range(len(self.spec["parts"])))

        def add(spec: Spec) -> Spec:
            parts = [*spec["parts"], spec["parts"][-1]]
            weights = with_weight([*spec["weights"], 0], len(parts) - 1, 1 / len(parts))
            return spec | {"parts": parts, "weights": weights}

        def remove(spec: Spec) -> Spec:
            last = len(spec["parts"]) - 1
            forget(self.session, f"{self.key}:{last}:")
            weights = with_weight(spec["weights"], last, 0)
            return spec | {"parts": spec["parts"][:last], "weights": weights[:last]}

        for i in everything:
            with st.container(border=True):
                editor = Editor(self.session, self.prior.part(i), is_part=True)
                editor.kind_picker()
                scenario_sliders([self.prior.weight(i)])
                editor.fields()
        with st.container(horizontal=True):
            action(
                "Add a component",
                f"{self.key}:add",
                partial(self.change, add),
                disabled=len(everything) == MOST_PARTS,
            )
            action(
                "Remove the last",
                f"{self.key}:drop",
                partial(self.change, remove),
                disabled=len(everything) == 1,
            )

    def _updated(self) -> None:
        seen = self.session.scenario.words.size(self.spec["seen"]["weight"])
        posterior = belief_text(build_prior(self.model, self.spec))
        note(f"The posterior of an earlier study of {seen}: {posterior}.")
