"""The form for one step of the draft. Each field is kept as soon as it is left."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st
from msgspec.structs import replace

from bayesviz.course.lectures import (
    ChoiceQuestion,
    NumberQuestion,
    Question,
    SketchQuestion,
    Step,
    editing,
    measures,
    prose,
)
from bayesviz.course.lectures.lecture import ALL_CURVES, LAST_FRAME, LONGEST_TEXT, LONGEST_TITLE
from bayesviz.course.lectures.proofreading import slips_in
from bayesviz.course.lectures.questions import LONGEST_ASK, LONGEST_OPTION, MOST_OPTIONS
from bayesviz.lesson.blocks import TRY_THIS
from bayesviz.scenario.links import Saved
from bayesviz.tables import read_number
from bayesviz.text.escaping import plain
from bayesviz.ui.components import exported, last_event
from bayesviz.ui.state import browser_storage
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import bound, complain, note

Change = Callable[..., None]
MARKUP = (
    r"Write \*\*bold\*\*, \*italic\*, lists, \`code\`, \[a link\](its address), and mathematics "
    "between dollar signs. "
    "{{posterior mean}} is replaced by that number, and follows the data."
)
STARTERS: dict[str, Question | None] = {
    "None": None,
    "Choice": ChoiceQuestion("What do you expect?", ("Higher", "Lower"), "Higher"),
    "Number": NumberQuestion("What will the posterior mean be?", "posterior mean"),
    "Sketch": SketchQuestion("Sketch the posterior."),
}
# These pages have no one posterior to ask about, or to sketch.
OWN_NUMBERS: dict[str, Question] = {
    "events": NumberQuestion("How likely is illness, after a positive test?", "ill given positive"),
    "groups": NumberQuestion("How likely is it that A lies above B?", "difference above 0"),
    "exercises": NumberQuestion("What do you expect?", 0.5),
}
CURVES = {
    None: "All, unless there is a question",
    0: "None",
    1: "The first",
    2: "The first two",
    3: "The first three",
    ALL_CURVES: "All, even before the answer",
}
FRAMES = {0: "Its beginning", LAST_FRAME: "Its end"}


def _changer(place: int) -> Change:
    library = current().library
    return lambda **fields: library.revise(editing.with_step(library.draft, place, **fields))


def form(place: int) -> None:
    draft, change = current().library.draft, _changer(place)
    step, view = draft.steps[place], draft.views[place]

    def field(widget: Any, name: str, label: str, longest: int, **options: Any) -> None:
        value, key = getattr(step, name), f"step:{place}:{name}"
        bound(
            widget,
            label,
            key,
            value,
            lambda new: change(**{name: new}),
            max_chars=longest,
            **options,
        )

    left, right = st.columns(2)
    with left:
        field(st.text_input, "title", "Title", LONGEST_TITLE)
        field(st.text_area, "text", "Text", LONGEST_TEXT, height=130, help=MARKUP)
        field(st.text_area, "after", "Text after the reveal", LONGEST_TEXT, height=80, help=MARKUP)
        field(st.text_area, "note", "Speaker's note", LONGEST_TEXT, height=80)
    with right:
        _question(place, step, view, change)
        bound(
            st.selectbox,
            "Curves shown at first",
            f"step:{place}:curves",
            str(step.curves),
            lambda text: change(curves=None if text == "None" else int(text)),
            disabled=isinstance(step.question, SketchQuestion),
            options=list(dict.fromkeys(map(str, [*CURVES, step.curves]))),
            format_func=lambda text: {str(k): v for k, v in CURVES.items()}.get(text, text),
        )
        if step.player is not None:
            bound(
                st.selectbox,
                "The player opens at",
                f"step:{place}:player",
                step.player,
                lambda frame: change(player=frame),
                options=list(dict.fromkeys([*FRAMES, step.player])),
                format_func=lambda frame: FRAMES.get(frame, f"Frame {frame}"),
            )
        if written := "\n\n".join(filter(None, [step.text, step.after])):
            with st.container(border=True, key="step-preview"):
                st.markdown(prose.markdown(prose.with_figures(written, view)))
        if slip := next(slips_in(step, view), None):
            st.warning(plain(slip))


def _question(place: int, step: Step, view: Saved, change: Change) -> None:
    key, question, starters = f"step:{place}:question", step.question, dict(STARTERS)
    kind = type(question).__name__.removesuffix("Question") if question else "None"
    if step.page in OWN_NUMBERS:
        starters["Number"] = OWN_NUMBERS[step.page]
        starters = {name: q for name, q in starters.items() if name != "Sketch" or name == kind}

    def choose(kind: str) -> None:
        starter, session = starters[kind], current()
        session.refused = {k: why for k, why in session.refused.items() if not k.startswith(key)}
        reworded = question and question.ask not in [q and q.ask for q in starters.values()]
        change(
            question=replace(starter, ask=question.ask)
            if starter and question and reworded
            else starter
        )

    bound(
        st.segmented_control, "Question", key, kind, choose, options=list(starters), required=True
    )
    if question is None:
        return

    def revise(**fields: Any) -> None:
        # Two fields may change in one run, so each starts from the draft as it then stands.
        change(
            question=replace(current().library.draft.steps[place].question or question, **fields)
        )

    bound(
        st.text_input,
        "Ask",
        f"{key}:ask",
        question.ask,
        lambda ask: revise(ask=ask),
        max_chars=LONGEST_ASK,
    )
    if isinstance(question, ChoiceQuestion):
        _choice(key, question, revise)
    elif isinstance(question, NumberQuestion):
        _number(key, question, revise)
    if not isinstance(question, ChoiceQuestion):
        try:
            note(f"With these data: {question.solution(view)}.")
        except ValueError as error:
            complain(f"This question can't be asked. {error}")


def _options_in(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def _choice(key: str, question: ChoiceQuestion, revise: Change) -> None:
    """If an edit takes away the right option, it waits until the author has chosen another."""
    refused, options_key = current().refused, f"{key}:options"
    typed, _ = refused.get(options_key, ("\n".join(question.options), ""))
    options = _options_in(typed) if options_key in refused else question.options

    def apply(options: tuple[str, ...], answer: str) -> None:
        if any(len(option) > LONGEST_OPTION for option in options):
            raise ValueError(f"An option can have up to {LONGEST_OPTION} characters.")
        if answer not in options:
            raise ValueError(f"“{answer}” is no longer an option. Choose the right one below.")
        revise(options=options, answer=answer)
        refused.pop(options_key, None)
        refused.pop(f"{key}:right", None)

    bound(
        st.text_area,
        "Options, one to a line",
        options_key,
        typed,
        lambda text: apply(_options_in(text), question.answer),
        max_chars=MOST_OPTIONS * LONGEST_OPTION,
    )
    bound(
        st.selectbox,
        "The right one",
        f"{key}:right",
        question.answer if question.answer in options else None,
        partial(apply, options),
        options=options,
    )


def _number(key: str, question: NumberQuestion, revise: Change) -> None:
    def answer(text: str) -> None:
        given: str | float = text.strip()
        with suppress(ValueError):
            given = read_number(text)
        revise(answer=given)

    with st.container(horizontal=True, wrap=False):
        bound(
            st.text_input,
            "The answer",
            f"{key}:answer",
            str(question.answer),
            answer,
            max_chars=LONGEST_OPTION,
            help=f"A number, or one that bayesviz works out. {measures.GRAMMAR}",
        )
        bound(
            st.text_input,
            "Tolerance, in %",
            f"{key}:tolerance",
            f"{100 * question.tolerance:g}",
            lambda text: revise(tolerance=read_number(text.strip().removesuffix("%")) / 100),
            max_chars=10,
            width=130,
        )


def _view_fields(place: int) -> None:
    """What can be chosen only while the step's page is on screen."""
    screen, library, change = current().screen, current().library, _changer(place)
    step = library.draft.steps[place]

    def heard() -> None:
        frame = last_event(key, "at").get("frame")
        if type(frame) is int and 0 <= frame <= 10**6:
            library.amend(editing.with_step(library.draft, place, player=frame))

    key = "playhead-of-step"
    exported("playhead")(key=key, data=step.fold, on_at_change=heard)
    of_page = screen.lesson.folds.values() if screen.lesson else ()
    folds = {"": "The main chart"} | {one.key: one.label for one in of_page if one.key != TRY_THIS}
    labels = {key: one.label for key, one in screen.draggables.items() if one.label}
    sliders = {"": "The usual one"} | labels
    for column, (name, label, options) in zip(
        st.columns(2),
        [("fold", "Show", folds), ("slider", "The slider in a handout", sliders)],
        strict=True,
    ):
        with column:
            value = getattr(step, name)
            bound(
                st.selectbox,
                label,
                f"step:{place}:{name}",
                value if value in options else "",
                partial(lambda name, chosen: change(**{name: chosen}), name),
                options=list(options),
                format_func=options.get,
            )


@st.dialog("This view is now a step", width="large", dismissible=False)
def dialog(place: int) -> None:
    session = current()
    if place >= len(session.library.draft.steps):
        st.rerun()
    form(place)
    _view_fields(place)
    done = st.button("Done", type="primary", key="step-done")
    if done and not any(key.startswith("step:") for key in session.refused):
        session.editing = None
        st.rerun()
    if not session.running:
        browser_storage.keep(from_fold=True)
