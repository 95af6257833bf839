"""The one step from a reference prior to a prior of one's own: a range that one would believe."""

from functools import partial

import streamlit as st

from bayesviz.scenario import Scenario, starting
from bayesviz.text.escaping import plain
from bayesviz.text.numbers import exact
from bayesviz.text.story import capital
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, attempt, complain, note
from bayesviz.ui.widgets.slider import read_entry

KEY = "prior-range"
QUESTION = "Before these data, what range would you have believed?"


def range_form(session: Session) -> None:
    """Ask for a range for each parameter, and make the selected prior from them."""
    scenario = session.scenario
    asked = starting.parameters_to_ask(scenario.model, scenario.j)
    # Another model or parameter gets empty boxes.
    keys = {j: f"{KEY}:{scenario.model.id}:{j}" for j in asked}

    def state(_: object) -> None:
        texts = {j: [st.session_state[f"{key}:{end}"] for end in "01"] for j, key in keys.items()}
        ranges = {j: _read(scenario, j, *ends) for j, ends in texts.items()}
        session.edit(lambda now: now.with_believed_ranges(ranges))

    def submitted() -> None:
        attempt(KEY, None, state)

    with st.form(KEY, border=False):
        st.markdown(f"**{QUESTION}**")
        for j, key in keys.items():
            st.caption(plain(_label(scenario, j)))
            with st.container(horizontal=True, wrap=False):
                for end, word in enumerate(["From", "To"]):
                    st.text_input(
                        plain(f"{word}: {_label(scenario, j)}"),
                        key=f"{key}:{end}",
                        placeholder=word,
                        label_visibility="collapsed",
                        max_chars=30,
                    )
        if scenario.model.names_are and len(asked) > 2:
            note(
                "The means share one prior width, and so do the standard deviations. The other "
                "ranges only say where each is centred."
            )
        st.form_submit_button(
            "Use this as my prior",
            key=f"{KEY}:use",
            on_click=submitted,
            help="The prior will give each range a probability of 95%.",
        )
    if refusal := session.refused.pop(KEY, None):
        complain(refusal[1])
    if scenario.prior.origin == "default" and scenario.prior.belief.proper:
        keep = partial(session.edit, lambda now: now.with_prior(origin=""))
        action(
            "Any value seemed equally likely: keep the flat prior",
            f"{KEY}:keep",
            keep,
            type="tertiary",
        )


def _is_variance(scenario: Scenario, j: int) -> bool:
    return scenario.model.parameters[j].meaning == "variance"


def _label(scenario: Scenario, j: int) -> str:
    """People know a standard deviation better than a variance, and a line best near its data."""
    words, centre = scenario.words, starting.centre_of_x(scenario.model)
    name, unit = words.subject(j), words.unit_of(j)
    if _is_variance(scenario, j):
        renamed = name.replace("variance", "standard deviation")
        name, unit = renamed if renamed != name else f"the square root of {name}", words.unit
    elif centre is not None and j == 0:
        name = f"the line's height where {words.x} is {exact(centre)}"
    return capital(f"{name} ({unit})" if unit else name)


def _read(scenario: Scenario, j: int, *ends: str) -> starting.Range:
    domain = scenario.model.parameters[j].domain
    try:
        if not all(text.strip() for text in ends):
            raise ValueError("Give both ends of the range.")
        low, high = (read_entry(text, probability=domain.high == 1) for text in ends)
        if not low < high:
            raise ValueError("The first number must be smaller than the second.")
        if domain.high == 1 and not 0 < low < high < 1:
            raise ValueError("Give two numbers between 0 and 1, such as 0.2 and 0.6.")
        if domain.low >= 0 and low <= 0:
            raise ValueError("Both numbers must be greater than 0.")
        domain.check([low, high], "Each number")
    except ValueError as error:
        raise ValueError(f"{_label(scenario, j)}: {error}") from None
    return (low**2, high**2) if _is_variance(scenario, j) else (low, high)
