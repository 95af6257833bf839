"""Showing a lesson: each kind of block as Streamlit elements."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from bayesviz import lesson
from bayesviz.lesson import Axes, Controls
from bayesviz.lesson.blocks import Block, Lesson
from bayesviz.lesson.catalogue import Page
from bayesviz.lesson.section import Section, run
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.live import frame_requests
from bayesviz.ui.live.parts import show_part
from bayesviz.ui.state import address
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.add_observation import add_point, called_observations
from bayesviz.ui.widgets.controls import expander, note_shown, show_control
from bayesviz.ui.widgets.inputs import action, note
from bayesviz.ui.widgets.slider import lesson_sliders
from bayesviz.work import edits


def show_page(page: Page) -> None:
    """Show a file in `pages/`, whether or not it is a lesson."""
    if page.lesson:
        show_lesson(page.lesson)
    else:
        page.module.show()


def show_lesson(shown: Lesson) -> None:
    """Run a lesson on the visitor's scenario, and show it."""
    session = current()
    controls = Controls(_chosen(), session.presenting)
    _show(_again(shown, controls) or run(shown, session.scenario, controls, _held_axes(main=None)))


def _again(shown: Lesson, controls: Controls) -> Section | None:
    """Most clicks, such as those on a fold or on Share, change nothing that a lesson reads."""
    session = current()
    found = (one.again(shown, session.scenario, controls) for one in session.screen.earlier)
    return next(filter(None, found), None)


def hint(text: str) -> None:
    """A few quiet sentences under a page's heading."""
    st.html(f'<p class="bv-look-for">{escape(text)}</p>')


def _chosen() -> dict[str, object]:
    session = current()
    return session.screen.defaults.get(session.page, {}) | session.controls


def _held_axes(main: str | None) -> Axes:
    session = current()
    return Axes(dict(session.screen.axes.get(session.page, {})), session.screen.released, main)


def _show(section: Section) -> None:
    session, controls = current(), section.controls
    session.screen.sections[section.fold] = section
    session.screen.axes.setdefault(session.page, {}).update(section.axes.given)
    note_shown(controls)
    session.screen.defaults.setdefault(session.page, {}).update(controls.shown_defaults)
    _show_blocks(section, section.blocks)


def _show_blocks(section: Section, blocks: Iterable[Block]) -> None:
    for block in blocks:
        match block:
            case lesson.View():
                place = list(section.drawn).index(block)
                show_part(f"{section.fold}:{place}", section.drawn[block], clicked=add_point)
            # A lecture's step has a title of its own.
            case lesson.Heading() if not current().visit:
                st.title(plain(block.text), anchor=False)
            case lesson.Hint():
                hint(block.text)
            case lesson.Prose():
                st.markdown(block.markdown)
            case lesson.Equations():
                for line in block.lines:
                    # A narrow page may break a line, but never inside a conditional.
                    st.latex(line.replace(r"\mid", r"\mid\nobreak "))
            case lesson.Sentence():
                st.markdown(plain(str(block.text)))
            case lesson.Note():
                note(block.text)
            case lesson.Message():
                st.info(plain(str(block.text)))
            case lesson.PageLink():
                menu.link(block.page, block.markdown)
            case lesson.Row() if block.members:
                _show_row(section, block)
            case lesson.Aside():
                _show_blocks(section, block.blocks)
            case lesson.TwoColumns():
                narrow, wide = st.columns([1, 2], gap="medium")
                with wide:
                    _show_blocks(section, block.wide)
                with narrow:
                    _show_blocks(section, block.narrow)
            case lesson.Fold():
                if (box := expander(block.key, block.label)).open:
                    with box:
                        st.fragment(_show_fold)(section, block.key)


def _show_row(section: Section, row: lesson.Row) -> None:
    values = section.controls.values
    sliders = [one for one in row.members if isinstance(one, lesson.Slider)]
    if len(sliders) == len(row.members):
        lesson_sliders([(slider, values[slider.key]) for slider in sliders], section.fold)
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        for member in row.members:
            match member:
                case lesson.AddObservations():
                    called_observations(section.scenario)
                case lesson.Button():
                    look = "primary" if member.primary else "secondary"
                    key, press = f"button:{member.label}", partial(_press, member)
                    action(plain(member.label), key, press, type=look)
                case _:
                    show_control(member, values[member.key], section.fold)


def _press(button: lesson.Button) -> None:
    session = current()
    if button.example:
        session.move(lambda history: history.choose_example(button.example))
    if button.model:
        session.change(partial(edits.with_model, name=button.model))
    for key, value in (button.sets or {}).items():
        session.set_control(key, value)


def _show_fold(page: Section, key: str) -> None:
    """A control inside a fold reruns that fold alone, so nothing outside may read the control."""
    session = current()
    alone = not session.running
    if alone:
        if session.scenario is not page.scenario:
            st.rerun()
        session.screen.begin_fold(key)
    controls = replace(page.controls.copy(), chosen=_chosen())
    earlier = None if alone else _again(page.folds[key].lesson, controls)
    _show(earlier or page.open_fold(key, controls, _held_axes(main="")))
    frame_requests.attend(key)
    if alone:
        address.write()
