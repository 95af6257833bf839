"""What the page itself says of a visitor's own data: what was guessed, and how they were read."""

from contextlib import nullcontext
from functools import partial
from threading import Lock

import streamlit as st

from bayesviz.course.lectures.subject import GROUPS_PAGE
from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.starting import has_a_scale
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.sidebar.table_view import show_reading
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, bound, note
from bayesviz.work import Brought
from bayesviz.work.brought import LARGEST_KEPT_OPEN

MOST_OFFERED = 4
# Large files are read in turn. Together they would be no quicker, and take many times the memory.
_READER = Lock()


def give(session: Session, source: str, brought: Brought, adopt: bool = False) -> None:
    with _READER if brought.size > LARGEST_KEPT_OPEN else nullcontext():
        session.move(lambda work: work.give(source, brought, adopt))
    given = session.work.study.brought[source]
    session.reviewing |= bool(given.problem and not given.asks and source == "uploaded")


def own_data(session: Session) -> None:
    study = session.work.study
    brought = study.brought.get(study.source)
    session.reviewing &= brought is not None
    if brought and (study.guessed or brought.problem):
        _offer_models(session, brought)
    if session.page != GROUPS_PAGE:
        _say_which_group(study.scenario)
    if study.has_own_data and not study.scenario.data.empty:
        _admit_following(session)
    if brought and (session.reviewing or brought.asks):
        _review(session, brought)


def _say_which_group(scenario: Scenario) -> None:
    groups = scenario.groups
    if not groups or len(groups) < 2:
        return
    every = "both" if len(groups) == 2 else f"all {len(groups)}"
    if scenario.group is not None:
        shown = f"only “{groups.names[scenario.group]}”, of {len(groups)} groups"
    elif scenario.sd_is_given:
        shown = f"{every} groups as one estimate, weighted by precision"
    else:
        shown = f"{every} groups together"
    with st.container(horizontal=True, vertical_alignment="center", key="which-group"):
        st.markdown(f"**This page shows {plain(shown)}.**", width="content")
        menu.link(GROUPS_PAGE, "Compare the groups →")


def _admit_following(session: Session) -> None:
    scenario = session.scenario
    model = scenario.model
    priors = [f"“{prior.name}”" for prior in scenario.priors if prior.follows]
    known = model.constant_fields * (scenario.constants_follow and not scenario.sd_is_given)
    following = [f"the prior{'s' * (len(priors) > 1)} {' and '.join(priors)}"] * bool(priors)
    following += [constant.symbol for constant in known]
    if following and has_a_scale(model):
        verb = "follows" if len(priors) + len(known) == 1 else "follow"
        cost = "uses the data twice" + " and flatters the evidence" * (session.page == "evidence")
        note(
            f"To start with, {', and '.join(following)} {verb} your data's scale, which {cost}. "
            "Set what you believed beforehand."
        )


def _offer_models(session: Session, brought: Brought) -> None:
    now = session.scenario.model.id
    titles = {
        model.id: model.title
        for place, model in enumerate(brought.fits)
        if place < MOST_OFFERED or model.id == now
    }
    if not titles.keys() - {now}:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="fitting-models"):
        st.markdown("Models that fit your data:", width="content")
        bound(
            st.pills,
            "Models that fit your data",
            "fitting",
            now if now in titles else None,
            lambda name: session.move(lambda work: work.choose_model(name)),
            options=list(titles),
            format_func=titles.get,
            required=now in titles,
            label_visibility="collapsed",
        )


def _review(session: Session, brought: Brought) -> None:
    """The table behind the data. It stays while the reader has a question about it."""
    source = session.work.study.source

    def changed(entry: Entry) -> None:
        give(session, source, Brought(entry, brought.file_name))

    with st.container(border=True, key="review-panel"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("How your data are read", anchor=False)
            if not brought.asks:
                action("Done", "reviewed", partial(setattr, session, "reviewing", False))
        if brought.problem and not session.scenario.data.empty:
            note("Until this is settled, the story and the charts are about the earlier data.")
        show_reading(brought.entry, session.scenario.model, f"reading:{source}", changed)
