"""The bar that leads to the pages, the map of the course, and the links between pages."""

import streamlit as st

from bayesviz.lesson.catalogue import (
    COURSE,
    EXERCISES,
    HOME,
    IN_ORDER,
    LESSONS,
    USES_SCENARIO,
    Page,
)
from bayesviz.ui.state.session import current

__all__ = ["HOME", "LESSONS", "USES_SCENARIO"]

# These pages are no lessons. Each draws all of itself, and looks after its own address.
LECTURES = Page("lectures", "Lectures", "Follow a guided course, or write your own.")
LECTURE = Page("lecture", "Lecture", "")
ROOM = Page("room", "Room", "Collect a class's priors, or join a class.")
GLOSSARY = Page("glossary", "Glossary", "Look up a term, and its other names.")
PAGES = LESSONS | {page.id: page for page in (LECTURES, LECTURE, ROOM, GLOSSARY)}
# Keys of the session's state that are true once an author has chosen these in the menu.
EDIT_WORDS, ADD_STEP = "words", "add step"
_CHOICES = "choices in the menu"
_NAME = '<p class="bv-name"><b>bayesviz</b> <span>see a belief learn</span></p>'


def navigate() -> Page:
    """Tell Streamlit the pages' addresses, and give the page that was asked for."""
    if "menu" not in st.session_state:
        st.session_state["menu"] = {
            page.id: st.Page(page.file, title=f"{page.title} · bayesviz", default=page.id == HOME)
            for page in PAGES.values()
        }
    asked_for = st.navigation(list(st.session_state["menu"].values()), position="hidden")
    return PAGES[asked_for.url_path or HOME]


def link(lesson_id: str, label: str) -> None:
    """A link to another page, with the same scenario."""
    st.page_link(st.session_state["menu"][lesson_id], label=label)


def masthead(here: Page) -> None:
    """The product's name, the main lessons in order, and a menu with the whole course."""
    with st.container(key="masthead", horizontal=True, vertical_alignment="center", gap=None):
        st.html(_NAME, width="content")
        for lesson in IN_ORDER:
            if lesson.tab:
                link(lesson.id, f"**{lesson.tab}**" if lesson is here else lesson.tab)
        # A new key shuts the menu, once one of its links or buttons has been used.
        key = f"more-{'tab' if here.tab else 'in'}-{here.id}-{st.session_state.get(_CHOICES, 0)}"
        # Drawn only while it is open, as it would be a third of every run's elements.
        if (box := st.popover("More", type="tertiary", key=key, on_change="rerun")).open:
            with box, st.container(key="course-map"):
                _course_map(here)


def _course_map(here: Page) -> None:
    for unit, pages in COURSE.items():
        with st.container(gap=None):
            st.caption(unit)
            for page in pages:
                link(page.id, f"**{IN_ORDER.index(page) + 1}. {page.title}** {page.question}")
    with st.container(gap=None):
        st.caption("For study")
        for page in LECTURES, EXERCISES, GLOSSARY:
            link(page.id, f"**{page.title}** {page.question}")
    with st.container(gap=None):
        st.caption("For lecturers")
        link(ROOM.id, f"**{ROOM.title}** {ROOM.question}")
        if USES_SCENARIO.get(here.id) and not current().presenting:
            _offer("Edit the words", EDIT_WORDS)
        # While a lecture is being written, this button floats over the page.
        if here.id in LESSONS and not current().library.errand:
            _offer("Add this view as a step", ADD_STEP)


def _offer(label: str, key: str) -> None:
    def choose() -> None:
        st.session_state[key] = True
        st.session_state[_CHOICES] = st.session_state.get(_CHOICES, 0) + 1

    st.button(label, key=f"offer-{key}", on_click=choose, type="tertiary")


def next_step(lesson: Page) -> None:
    """A link to the page that follows this one in a course."""
    after = IN_ORDER[(IN_ORDER.index(lesson) + 1) % len(IN_ORDER)]
    lead = "Back to the start" if after is IN_ORDER[0] else "Next"
    with st.container(key="next-step"):
        link(after.id, f"**{lead}: {after.title}.** {after.question} →")
