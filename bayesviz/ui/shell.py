"""What surrounds every page: the menu, the sidebar, the toolbar and the address."""

from contextlib import nullcontext
from functools import cache

import streamlit as st

from bayesviz.examples import DEFAULT_EXAMPLE
from bayesviz.lesson.catalogue import Page
from bayesviz.ui import hosting, menu, story_header, styles
from bayesviz.ui.components import page_script, static_file
from bayesviz.ui.course.lectures import opening, return_bar
from bayesviz.ui.dialogs.export import export_dialog
from bayesviz.ui.dialogs.share import open_file, share_dialog
from bayesviz.ui.formula_editor import formula_editor
from bayesviz.ui.live import frame_requests, presenter
from bayesviz.ui.page import show_page
from bayesviz.ui.sidebar import sidebar
from bayesviz.ui.sidebar.own_data import own_data
from bayesviz.ui.state import address, browser_storage
from bayesviz.ui.state.session import Session, current
from bayesviz.ui.streamlit_internals import one_run_at_a_time
from bayesviz.ui.widgets.inputs import action, bound, complain


def start_from_page() -> None:
    """Streamlit skips app.py if a new server's first visitor asks for a page. This ends that."""
    menu.navigate()
    st.rerun()


@cache
def _load_pages() -> None:
    """All at once, so that files that change under a running server never meet its older code."""
    for page in menu.PAGES.values():
        _ = page.module


@hosting.in_turn()
def run_dashboard() -> None:
    """Draw whichever page the address asks for, with all that surrounds it."""
    one_run_at_a_time()
    _load_pages()
    lesson = menu.navigate()
    session = current()
    if lesson is menu.LECTURE:
        hosting.warm_up()
    else:
        opening.leave(session)
        opening.divert()
    came_from, session.route, session.page = session.route, lesson.id, lesson.id
    if not came_from:
        hosting.make_room()
    if came_from != lesson.id:
        session.editing = None
        st.set_page_config(layout="wide", page_icon=static_file("icon.svg"))
    address.read(came_from)
    session.shown = {}
    session.screen.begin(session.scenario)
    st.html(styles.styles(lesson.id in menu.LESSONS, session.presenting))
    page_script()
    menu.masthead(lesson)
    browser_storage.listen()
    if session.tab.awaited:
        st.caption("Fetching your work from this browser…")
        return
    if lesson.id not in menu.LESSONS:
        _run(session, lesson)
        if not (session.visit and session.visit.projected):
            _offer_to_forget(session)
        session.screen.released = ""
        address.write(from_fold=False)
        return
    if session.link_problem:
        _damaged_link(session)
        return
    with sidebar(st.sidebar) if lesson.uses_scenario else nullcontext():
        share, export = _lesson(session, lesson)
    return_bar.bar(session)
    if not session.presenting:
        _offer_to_forget(session)
    frame_requests.attend()
    address.write(from_fold=False)
    if share:
        share_dialog()
    elif export:
        export_dialog()


def _lesson(session: Session, lesson: Page) -> tuple[bool, bool]:
    """Show the toolbar, the story and the lesson. Gives the clicks on Share and on Export."""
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
        own_data(session)
        _ask_for_data(session)
    else:
        above = session.presenting and st.container(horizontal=True, vertical_alignment="center")
        notes = None
        if lesson.uses_scenario and not session.presenting:
            story_header.story_card(session)
            # Its lines come and go. In a box that stays, they don't make all below mount anew.
            with (notes := st.container(key="own-data")):
                st.empty()
                own_data(session)
                formula_editor(session)
        _run(session, lesson)
        if notes:
            with notes:
                share |= story_header.own_data_notes(session)
        if above and (section := session.screen.lesson):
            with above:
                presenter.controls(section)
        elif not above:
            menu.next_step(lesson)
    return share, export


def _run(session: Session, page: Page) -> None:
    session.running = True
    try:
        show_page(page)
    finally:
        session.running = False


def _offer_to_forget(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="forget"):
        kept = "Your work is kept in this browser, and not on the server."
        if session.route == menu.ROOM.id:
            kept = "The server keeps a room for some hours. This browser keeps your place in it."
        st.caption(kept, width="content")
        action(
            "Forget everything",
            "forget-all",
            lambda: browser_storage.forget(session),
            type="tertiary",
            help="For a shared computer: erases your data, priors, answers and drafts in all tabs.",
        )


def _damaged_link(session: Session) -> None:
    st.title("This link can't be opened", anchor=False)
    complain(session.link_problem)

    def start_afresh() -> None:
        session.link_problem = ""
        session.move(lambda history: history.choose_example(DEFAULT_EXAMPLE))

    action("Start from an example instead", "start-afresh", start_afresh)
    open_file("open-instead")


def _ask_for_data(session: Session) -> None:
    st.title("This scenario needs its data", anchor=False)
    st.info(
        "An address never holds data that were typed or uploaded: they stay in the browser tab "
        "where they were given. Ask the sender for the link or the file that Share gives, or give "
        "the data in the sidebar."
    )
    open_file("open-for-data")
