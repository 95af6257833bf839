"""The bar that leads to the pages, and the links between them."""

import streamlit as st

from bayesviz.lesson.catalogue import HOME, IN_ORDER, LESSONS, USES_SCENARIO, Page

__all__ = ["HOME", "LESSONS", "USES_SCENARIO"]

# These pages are no lessons. Each draws all of itself, and looks after its own address.
LECTURES = Page("lectures", "Lectures", "Follow a guided course, or write your own.")
LECTURE = Page("lecture", "Lecture", "")
ROOM = Page("room", "Room", "Put a whole class's priors on the projector, or join in.")
PAGES = LESSONS | {page.id: page for page in (LECTURES, LECTURE, ROOM)}
_NAME = '<p class="bv-name"><b>bayesviz</b> <span>see a belief learn</span></p>'


def navigate() -> Page:
    """Tell Streamlit the pages' addresses, and give the page that was asked for."""
    if "menu" not in st.session_state:
        st.session_state["menu"] = [
            st.Page(page.file, title=f"{page.title} · bayesviz", default=page.id == HOME)
            for page in PAGES.values()
        ]
    return PAGES[st.navigation(st.session_state["menu"], position="hidden").url_path or HOME]


def link(lesson_id: str, label: str) -> None:
    """A link to another page, with the same scenario."""
    st.page_link(PAGES[lesson_id].file, label=label)


def masthead(here: Page) -> None:
    """The product's name, the main lessons in order, and a menu of the others."""
    with st.container(key="masthead", horizontal=True, vertical_alignment="center", gap=None):
        st.html(_NAME, width="content")
        for lesson in IN_ORDER:
            if lesson.tab:
                link(lesson.id, f"**{lesson.tab}**" if lesson is here else lesson.tab)
        # A key for each page shuts the menu once one of its links has been followed.
        with st.popover(
            "More", type="tertiary", key=f"more-{'tab' if here.tab else 'in'}-{here.id}"
        ):
            for lesson in PAGES.values():
                if lesson.invitation and not lesson.tab:
                    link(lesson.id, f"**{lesson.title}** {lesson.invitation}")


def next_step(lesson: Page) -> None:
    """A link to the page that follows this one in a course."""
    after = IN_ORDER[(IN_ORDER.index(lesson) + 1) % len(IN_ORDER)]
    lead = "Back to the start" if after is IN_ORDER[0] else "Next"
    with st.container(key="next-step"):
        link(after.id, f"**{lead}: {after.title}.** {after.invitation} →")
