"""What surrounds every page: the menu, the sidebar, the toolbar and the address."""

import gc

import streamlit as st
from starlette.formparsers import MultiPartParser

from bayesviz.examples import DEFAULT_EXAMPLE
from bayesviz.scenario import links
from bayesviz.ui import address, arrival, courier, look, menu, presenter
from bayesviz.ui.browser import component, web_file
from bayesviz.ui.export import export_dialog
from bayesviz.ui.page import explained
from bayesviz.ui.session import Session, current, example_scenario
from bayesviz.ui.share import open_file, share_dialog
from bayesviz.ui.sidebar import sidebar
from bayesviz.ui.stage import stage
from bayesviz.ui.widgets import action, bound, complain

# The server would otherwise spill any upload above 1 MB into a temporary file.
MultiPartParser.spool_max_size = 2 * links.LARGEST_FILE
# Everything imported by now lives for good, so spare the collector from scanning it.
gc.freeze()
# A run makes thousands of short-lived objects. Let them die before the collector looks.
gc.set_threshold(5000)


def run_dashboard() -> None:
    lesson, page = menu.navigate()
    session = current()
    came_from, session.page = session.page, lesson.id
    if came_from != lesson.id:
        st.set_page_config(layout="wide", page_icon=web_file("icon.svg"))
    address.read(came_from)
    session.shown = {}
    stage().begin()
    st.html(look.styles(session.presenting))
    menu.masthead(lesson)
    component("reconnect")(key="reconnect", on_at_change=lambda: None)
    if session.link_problem:
        _damaged_link(session)
        return
    if lesson.uses_scenario:
        with st.sidebar:
            sidebar()
    toolbar = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with toolbar:
        bound(
            st.toggle,
            "Present",
            "presenting",
            session.presenting,
            lambda on: setattr(session, "presenting", on),
            help="Large type, the chart and its controls only.",
        )
        share, export = st.button("Share", type="tertiary"), st.button("Export", type="tertiary")
    if lesson.uses_scenario and session.scenario.withheld:
        _ask_for_data(session)
    else:
        above = session.presenting and st.container(horizontal=True, vertical_alignment="center")
        if lesson.uses_scenario and not session.presenting:
            arrival.story_card(session)
        presenter.begin()
        session.running = True
        try:
            with explained():
                page.run()
        finally:
            session.running = False
        if above:
            with above:
                presenter.controls()
        else:
            menu.next_step(lesson)
    courier.attend()
    address.write()
    if share:
        share_dialog()
    elif export:
        export_dialog()


def _damaged_link(session: Session) -> None:
    st.title("This link can't be opened", anchor=False)
    complain(session.link_problem)

    def start_afresh() -> None:
        session.link_problem = ""
        session.load(example_scenario(DEFAULT_EXAMPLE))

    action("Start from an example instead", "start-afresh", start_afresh)
    open_file("open-instead")


def _ask_for_data(session: Session) -> None:
    st.title("This scenario needs its data", anchor=False)
    st.info(
        "The address leaves them out: they were uploaded, or too "
        "large for a link. Give them again in the sidebar, or open the scenario file."
    )
    open_file("open-for-data")
