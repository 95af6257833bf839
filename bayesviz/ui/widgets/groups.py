"""What the page of groups needs besides sliders: choosing among groups, and ways to get some."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.analysis.comparison import CONTRASTS
from bayesviz.course.lectures.subject import GROUPS_PAGE
from bayesviz.examples import EXAMPLES
from bayesviz.scenario.comparing import chosen_priors
from bayesviz.scripts.two_groups import Comparison
from bayesviz.stats.models import MODELS
from bayesviz.text.escaping import plain
from bayesviz.ui.live.stage import stage
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.controls import Choice, Control
from bayesviz.ui.widgets.inputs import action, bound
from bayesviz.work import edits


@dataclass
class Pick(Control[int]):
    """One of some named things. Its value is a number, so an upload's names stay out of links."""

    options: Mapping[int, str]

    def accepts(self, value: Any) -> bool:
        return type(value) is int and value in self.options

    def show(self) -> int:
        value = self.value
        bound(
            st.selectbox,
            plain(self.label),
            self._widget_key,
            value,
            self.set,
            options=list(self.options),
            format_func=self.options.get,
            help=plain(self.help),
            width=142,
        )
        return value


class Tabs(Choice):
    """Which of a page's questions is on screen. It stays out of a presented fold."""

    def show(self) -> str:
        value = self.value
        if not stage().offstage:
            bound(
                st.segmented_control,
                self.label,
                self._widget_key,
                value,
                self.set,
                options=self.options,
                required=True,
                label_visibility="collapsed",
            )
        return value


def comparison_on_screen() -> Comparison | None:
    session = current()
    scenario, shown = session.scenario, session.shown
    if session.page != GROUPS_PAGE or not {"contrast", "level"} <= shown.keys():
        return None
    priors = chosen_priors(scenario, (shown["prior:a"], shown["prior:b"]))
    margin = shown.get("factor", shown.get(f"margin:{scenario.j}"))
    contrast = CONTRASTS[shown["contrast"]]
    return Comparison(scenario, shown["a"], shown["b"], priors, contrast, shown["level"], margin)


def offer_examples() -> None:
    def choose(name: str) -> None:
        current().move(lambda history: history.choose_example(name))

    with st.container(horizontal=True):
        for name, example in EXAMPLES.items():
            if "groups" in example.data:
                action(example.title, f"groups:{name}", partial(choose, name))


def offer_simpler_models(view: Tabs) -> None:
    """The models that take the same data, and have the parameter in view as their only one."""
    session = current()
    scenario = session.scenario

    def switch(name: str) -> None:
        question = view.value
        session.change(partial(edits.with_model, name=name))
        view.set(question)

    for name, family in MODELS.items():
        model = family.starter()
        is_alike = type(model.kind) is type(scenario.model.kind)
        if is_alike and model.parameters == (scenario.parameter,) != scenario.model.parameters:
            choose = partial(switch, name)
            action(f"Use {model.title}: {model.about}", f"groups:{name}", choose, type="primary")
