"""The story above each lesson: what the data are, one thing to try, and the words to tell it in."""

import re
from functools import partial

import streamlit as st

from bayesviz.examples import EXAMPLES, Example
from bayesviz.lesson.prior_sliders import PriorPart
from bayesviz.scenario import Scenario
from bayesviz.text.escaping import plain
from bayesviz.text.story import LONGEST_NOUN, LONGEST_STORY, PLURALS
from bayesviz.ui import menu
from bayesviz.ui.sidebar.prior_range import range_form
from bayesviz.ui.state import address
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, bound, note

_LABELS = {
    "parameter": "What is unknown",
    "quantity": "What is measured",
    "success": "What is counted",
    "failure": "The other outcome",
    "trial": "One observation",
    "unit": "The unit",
    "x": "What x is",
    "x_unit": "The unit of x",
}


def story_card(session: Session) -> None:
    """The story, its source and one thing to try."""
    scenario = session.scenario
    example = _untouched_example(scenario)
    story = scenario.words.story or (example.story if example else _bare_story(scenario))
    at_home, citation = session.page == menu.HOME, example.citation if example else ""
    # The home page has room for the author and the year.
    cited = re.sub(r"(?<=\d{4}\)).*", ".", citation) if at_home else citation
    source = cited and f"*Source: {plain(cited)}*"
    with st.container(key="story", gap=None):
        with st.container(key="story-text"):
            st.markdown(f"{plain(story)} {source}" if at_home else plain(story))
        with st.container(key="story-foot", horizontal=True, vertical_alignment="center"):
            if at_home:
                st.markdown(
                    f"**Try this** {plain(_first_step(scenario, example))}", width="content"
                )
                st.page_link(
                    menu.LECTURE.file,
                    label="New to Bayes? Start here",
                    query_params={"lecture": "chapter"},
                )
            elif source:
                st.markdown(source, width="content")
        if st.session_state.get(menu.EDIT_WORDS):
            _editor(session, story)


def own_data_notes(session: Session) -> bool:
    """Say what nobody stated, and if the address lacks the data. Gives a click on Share."""
    scenario = session.scenario
    note(_taken_from_data(scenario))
    has_one_prior = len(scenario.priors) == 1 and scenario.model.conjugate
    if session.page == "sensitivity" and has_one_prior and not scenario.data.empty:
        action(
            "Add a low and a high prior, for illustration",
            "illustrate",
            partial(session.edit, Scenario.with_illustrative_priors),
            type="primary",
        )
    lacks_data = address.lacks_data()
    lacks_prior = not (scenario.prior.stated or session.screen.why_prior_is_ignored)
    if not (lacks_prior or lacks_data):
        return False
    with st.container(horizontal=True, vertical_alignment="center", key="address-note"):
        if lacks_prior and scenario.prior.origin == "default":
            st.caption("This is the usual reference prior.", width="content")
        if lacks_prior:
            with st.popover("Set a prior of your own", type="tertiary", key="own-prior"):
                range_form(session)
        if not lacks_data:
            return False
        st.caption("The address of this page doesn't hold your data.", width="content")
        return st.button("Share them…", type="tertiary", key="share-data")


def _taken_from_data(scenario: Scenario) -> str:
    fitted = [f"“{prior.name}”" for prior in scenario.priors if prior.origin == "data"]
    said = []
    if fitted:
        verb = "was" if len(fitted) == 1 else "were"
        said.append(
            f"{' and '.join(fitted)} {verb} chosen to suit the data, for illustration. A real "
            "prior is chosen before the data are seen."
        )
    is_estimated = scenario.constants_follow and scenario.data.truth is None
    if is_estimated and not (scenario.sd_is_given or scenario.data.empty):
        for constant in scenario.model.constant_fields:
            said.append(
                f"This model treats {constant.symbol} as known, and it was estimated from the "
                "data. If you know it, set it in the sidebar."
            )
    return " ".join(said)


def _untouched_example(scenario: Scenario) -> Example | None:
    """The scenario's example, as long as its story is true of the data."""
    example = EXAMPLES.get(scenario.example or "")
    same = example and (example.data, example.model["id"]) == (
        scenario.data_spec,
        scenario.model.id,
    )
    return example if same else None


def _first_step(scenario: Scenario, example: Example | None) -> str:
    """An example's suggestion may name its priors, so it holds only while they are there."""
    if not scenario.prior.stated:
        return "Set a prior of your own, and see how far the posterior moves."
    if not PriorPart.selected(scenario, menu.HOME).sliders():
        return "Change the prior, and see how far the posterior moves."
    if example and {prior.name for prior in scenario.priors} >= example.priors.keys():
        return example.try_this
    return "Drag one of the prior's sliders, and see how far the posterior moves."


def _bare_story(scenario: Scenario) -> str:
    words, data = scenario.words, scenario.data
    unknown = f"The unknown is {scenario.parameter.symbol}, {words.subject(scenario.j)}."
    if not scenario.model.conjugate:
        unknown = "The model is the formula below."
    if groups := scenario.groups:
        if scenario.sd_is_given:
            return f"The data are {words.size(len(groups))}, each with a standard error. {unknown}"
        whole = words.data(groups.view(None).summary)
        return f"The data are {whole}, in {len(groups)} groups. {unknown}"
    if data.empty:
        return f"There are no data yet, only a prior. {unknown}"
    origin = "The data are" if data.truth is None else "A simulation gives"
    return f"{origin} {words.data(data.summary)}. {unknown}"


def _editor(session: Session, story: str) -> None:
    nouns, now = session.scenario.nouns, session.scenario.words.editable

    def change(key: str, text: str) -> None:
        # The old plural would be wrong for a new noun.
        kept = {k: old for k, old in session.scenario.nouns.items() if k != PLURALS.get(key)}
        session.edit(lambda scenario: scenario.with_nouns({**kept, key: text}))

    def close() -> None:
        st.session_state[menu.EDIT_WORDS] = False

    def field(key: str, label: str) -> None:
        is_story = key == "story"
        bound(
            st.text_area if is_story else st.text_input,
            label,
            f"noun:{key}",
            nouns.get(key, ""),
            partial(change, key),
            placeholder=now.get(key, story),
            max_chars=LONGEST_STORY if is_story else LONGEST_NOUN,
            width="stretch" if is_story else 165,
        )

    with st.container(key="words-editor"):
        st.caption("Axes, sliders and sentences use these words.")
        field("story", "The story")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for key, label in _LABELS.items():
                if key in now:
                    field(key, label)
                    if PLURALS.get(key) in now:
                        field(PLURALS[key], f"Plural of {plain(now[key])}")
            action("Done", "words-done", close, type="primary")
