"""Before a room: a student types its code, or a lecturer chooses what it is about."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import urlencode

import streamlit as st
from msgspec.structs import replace

from bayesviz.course.rooms.names import CODE_LENGTH, read_code
from bayesviz.course.rooms.room import HOURS, MOST_STUDENTS
from bayesviz.course.rooms.topic import Topic, setting_of
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario, links
from bayesviz.stats.models import MODELS
from bayesviz.tables import read_number
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.course.rooms import joining, ownership
from bayesviz.ui.dialogs.share import page_address
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import action, complain, note
from bayesviz.work import example_scenario

OWN, LINKED = "own", "linked"
DRAFT_STEP = "draft-step"
SETTING_UP = "bayesviz setting up a room"


def show() -> None:
    """Most who come here are students, so the lecturer's form waits to be asked for."""
    from_a_lecture = "s" in st.query_params or DRAFT_STEP in st.query_params
    if from_a_lecture or st.session_state.get(SETTING_UP):
        _set_up()
        return
    st.title("Join a room", anchor=False)
    with st.container(key="room-join", width=440):
        _ask_for_code()
    st.caption("Are you the lecturer? In a room, each student gives a prior on their phone.")
    action("Set up a room", "room-set-up", partial(_setting_up, True))


def _setting_up(on: bool) -> None:
    st.session_state[SETTING_UP] = on
    st.query_params.clear()


def _set_up() -> None:
    def open_room(topic: Topic) -> None:
        ownership.open_room(topic)
        st.session_state[SETTING_UP] = False

    st.title("Set up a room", anchor=False)
    with st.container(width=720):
        st.markdown(
            "You show one QR code, and each student gives a prior on their phone. As you add data, "
            "their posteriors draw together, and a table shows whose prior predicted the data best."
        )
        choose_topic("Open the room", open_room)
        note(
            f"A room holds up to {MOST_STUDENTS} students, who need no account and get made-up",
            f"names. It ends after {HOURS} hours. Only this browser can control it.",
        )
        joining.warn_if_unreachable()
        join = partial(_setting_up, False)
        action("Join a room instead", "room-join-instead", join, type="tertiary")


def _ask_for_code() -> None:
    with st.form("room-code", border=False):
        typed = st.text_input(
            "The code on the projector", max_chars=2 * CODE_LENGTH, autocomplete="off"
        )
        if st.form_submit_button("Join", type="primary", width="stretch"):
            try:
                st.query_params.from_dict({joining.CODE: read_code(typed)})
            except ValueError as error:
                complain(str(error))
            else:
                st.rerun()


def address_for(scenario: Scenario | None) -> str:
    """Of this page, with a lecture's scenario on offer."""
    query = {}
    if scenario and not scenario.own_data:
        query = links.to_query(links.Saved(scenario, menu.HOME, {}))
    elif scenario:
        # A person's own data stay out of addresses. The new tab finds them in the draft.
        for number, view in enumerate(current().library.draft.views, 1):
            if view.scenario is scenario:
                query = {DRAFT_STEP: str(number)}
    return f"{page_address(menu.ROOM.id)}?{urlencode(query)}".removesuffix("?")


def _lectures_scenario() -> Scenario | None:
    """The one that `address_for` put on offer."""
    query = st.query_params.to_dict()
    with suppress(LookupError, ValueError):
        if DRAFT_STEP in query:
            return current().library.draft.views[int(query[DRAFT_STEP]) - 1].scenario
        return links.from_query(query).scenario
    return None


def choose_topic(label: str, apply: Callable[[Topic], object]) -> None:
    """The form for what a room is about. Its button has this label."""
    at_hand = {OWN: current().scenario}
    if offered := _lectures_scenario():
        at_hand = {LINKED: offered} | at_hand
    titles = {LINKED: "The lecture's scenario", OWN: "The scenario that you have open"}
    names = {name: titles[name] for name in at_hand} | {
        name: example.title
        for name, example in EXAMPLES.items()
        if example.model["id"] in MODELS
        and len(MODELS[example.model["id"]].starter().parameters) == 1
    }
    # The draft comes from the browser a moment late, and its scenario must then be selected.
    key = "room-topic-offered" if offered else "room-topic"
    name = st.selectbox("What it is about", names, format_func=names.__getitem__, key=key)
    scenario = at_hand.get(name) or example_scenario(name)
    consent = scenario.from_upload and st.checkbox(
        "Use my uploaded data, their words and their scale. Students will see them, and the server "
        "will keep them with the room.",
        key="room-consent",
    )
    try:
        topic = Topic.of(scenario, consent)
        setting = setting_of(topic)
    except ValueError as error:
        st.info(plain(f"{error} Choose an example above, or another model on Update."))
        return
    st.markdown(f"Students will be asked: **{plain(setting.question)}**")
    keys = {end: f"room-{end}-{getattr(topic, end)}" for end in ("low", "high")}

    def chosen() -> None:
        apply(replace(topic, **{e: read_number(st.session_state[key]) for e, key in keys.items()}))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for end, word in ("low", "Priors run from"), ("high", "to"):
            st.text_input(word, f"{getattr(topic, end):.15g}", key=keys[end], width=130)
        action(label, "room-open", chosen, type="primary")
