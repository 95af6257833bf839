"""The page of lectures: those that can be opened, and the visitor's own draft."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from zlib import crc32

import streamlit as st

from bayesviz.course.lectures import Lecture, editing, files, prose
from bayesviz.course.lectures.drafts import BLANK, Errand
from bayesviz.course.lectures.lecture import LONGEST_TITLE
from bayesviz.course.lectures.proofreading import slips
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.course.lectures import opening, return_bar, share_dialog, step_editor
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, bound, complain, note

MOST_LISTED = 30


def _row(key: str | None = None) -> "st.delta_generator.DeltaGenerator":
    return st.container(horizontal=True, vertical_alignment="center", gap="small", key=key)


def _ways_in(name: str) -> None:
    for label, mode in ("Study", {}), ("Present", {"present": "1"}):
        st.page_link(menu.LECTURE.file, label=label, query_params={opening.NAME: name} | mode)


def catalogue(session: Session) -> None:
    for name in list(files.by_name())[:MOST_LISTED]:
        try:
            lecture = files.named(name)
        except ValueError as error:
            complain(f"{name}.toml can't be opened. {error}")
        else:
            _listed(session, lecture, name)
    # Under a new key it lets go of its file, when everything is to be forgotten.
    upload = st.file_uploader(
        "Open a lecture file",
        type="toml",
        key=f"lecture-file-{session.tab.forgotten}",
        max_upload_size=files.LARGEST_FILE // 10**6,
    )
    if upload is not None:
        try:
            lecture = files.from_file(upload.getvalue())
            lecture.require_pages(menu.USES_SCENARIO)
        except ValueError as error:
            complain(f"This file can't be opened. {error}")
        else:
            session.library.open(lecture)
    if opened := session.library.opened:
        _listed(session, opened, opening.FILE)
        for slip in slips(opened):
            st.warning(plain(slip))


def _listed(session: Session, lecture: Lecture, name: str) -> None:
    def edit() -> None:
        lecture.require_pages(menu.USES_SCENARIO)
        _restructure(session, lambda: session.library.begin(lecture))

    with _row(f"listed-{name}"):
        st.markdown(f"{prose.line(lecture.title)} · {len(lecture.steps)} steps", width="stretch")
        _ways_in(name)
        action("Edit a copy", f"edit:{name}", edit, type="tertiary")


def _restructure(session: Session, change: Callable[[], None], editing: int | None = None) -> None:
    """Steps change places, so whatever refers to one by its place is dropped."""
    change()
    session.refused, session.editing = {}, editing
    if errand := session.library.errand:
        session.library.errand = Errand(own_view=errand.own_view)


def draft(session: Session) -> None:
    library = session.library
    lecture = library.draft
    if lecture.steps:
        _heading(session, lecture)
        for place in range(len(lecture.steps)):
            _step(session, lecture, place)
    else:
        st.markdown(
            "Press **Start writing**, set up a view on any page, and add it as a step. Then give "
            "the step its words, and a question if you like."
        )
    with _row():
        if st.button("Add a step" if lecture.steps else "Start writing", type="primary"):
            library.errand = Errand()
            st.switch_page(menu.LESSONS[menu.HOME].file)
        for label, act, stack in (
            ("Undo", library.undo, library.undone),
            ("Redo", library.redo, library.redone),
        ):
            move = partial(_restructure, session, act)
            action(label, label.lower(), move, disabled=not stack, repeats=True)
        if lecture.steps:
            begin = partial(_restructure, session, partial(library.begin, BLANK))
            action("Start another lecture", "new-lecture", begin, type="tertiary")
    _scenarios(session, lecture)
    if library.store.refused:
        st.warning("This browser has no room for your drafts, or keeps nothing. Save to a file.")
    _earlier_drafts(session)


def _earlier_drafts(session: Session) -> None:
    library = session.library
    for title, text in reversed(library.earlier):
        # The key names the draft, so that a late second click can't reach another.
        key = f"earlier:{crc32(text.encode())}"
        with _row():
            bring = partial(_restructure, session, partial(library.bring_back, text))
            action(f"Bring back “{plain(title)}”", key, bring, type="tertiary")
            with st.popover("Delete…", type="tertiary", key=f"{key}:asking"):
                delete = partial(library.delete_earlier, text)
                action(f"Delete “{plain(title)}” for good", f"{key}:delete", delete)


def _heading(session: Session, lecture: Lecture) -> None:
    library = session.library
    with _row("draft-heading"):
        bound(
            st.text_input,
            "The lecture's title",
            "lecture-title",
            lecture.title,
            lambda title: library.revise(editing.retitled(library.draft, title)),
            max_chars=LONGEST_TITLE,
            label_visibility="collapsed",
        )
        _ways_in(opening.DRAFT)
        if st.button("Share or save", key="share-lecture"):
            share_dialog.share_dialog(lecture, opening.DRAFT)
    note(lecture.private and "Its uploaded data are kept only until this tab is closed.")


def _step(session: Session, lecture: Lecture, place: int) -> None:
    library, step, is_open = session.library, lecture.steps[place], session.editing == place
    lesson = menu.LESSONS.get(step.page)

    def button(label: str, change: Callable[[Lecture], Lecture], off: bool = False) -> None:
        act = partial(_restructure, session, lambda: library.revise(change(lecture)))
        action(
            label,
            f"{label.lower()}:{place}",
            act,
            disabled=off,
            type="tertiary",
        )

    with _row(f"listed-step-{place}"):
        about = [
            lesson.title if lesson else "",
            type(step.question).__name__.removesuffix("Question").lower() if step.question else "",
        ]
        st.markdown(
            f"**{place + 1}** {prose.line(step.title)} :gray[· {' · '.join(filter(None, about))}]",
            width="stretch",
        )
        toggle = partial(setattr, session, "editing", None if is_open else place)
        action("Close" if is_open else "Edit", f"edit:{place}", toggle, type="tertiary")
        if st.button("Change view", key=f"view:{place}", type="tertiary", disabled=not lesson):
            return_bar.set_out(session, lecture.views[place], step.fold, Errand(place=place))
        button("Up", partial(editing.moved, place=place, to=place - 1), off=not place)
        button(
            "Down",
            partial(editing.moved, place=place, to=place + 1),
            off=place == len(lecture.steps) - 1,
        )
        button("Delete", partial(editing.without_step, place=place))
    if is_open:
        with st.container(border=True):
            step_editor.form(place)


def _scenarios(session: Session, lecture: Lecture) -> None:
    if lecture.shared:
        st.subheader("Its scenarios", anchor=False)
        st.caption("Steps with the same model and data share them, so one correction serves all.")
    for count, (name, scenario) in enumerate(lecture.shared.items()):
        places = [str(i) for i, step in enumerate(lecture.steps, 1) if step.scenario == name]
        data = (
            "no data: they were left out"
            if scenario.withheld
            else scenario.words.data(scenario.data.summary)
        )
        with _row(f"listed-scenario-{count}"):
            st.markdown(
                f"{plain(f'{scenario.model.title}, {data}')} "
                f":gray[· {'step' if len(places) == 1 else 'steps'} {', '.join(places)}]",
                width="stretch",
            )
            if places and st.button("Correct", key=f"correct:{count}", type="tertiary"):
                view = lecture.views[int(places[0]) - 1]
                shared = replace(view, scenario=scenario, page=menu.HOME, controls={})
                return_bar.set_out(session, shared, "", Errand(scenario=name))
