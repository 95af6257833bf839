"""A question on screen: taking an entry for it, and showing how that was marked."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

import streamlit as st

from bayesviz.course.lectures import (
    ChoiceQuestion,
    NumberQuestion,
    Question,
    SketchQuestion,
    measures,
    prose,
    sketches,
)
from bayesviz.course.lectures.questions import LONGEST_ENTRY, guess_hint, verdict_word
from bayesviz.scenario.links import Saved
from bayesviz.text.escaping import plain
from bayesviz.ui.components import exported
from bayesviz.ui.live.drag import sketch_pad
from bayesviz.ui.live.parts import still
from bayesviz.ui.widgets.inputs import bound


def line(text: str, view: Saved) -> str:
    """A short text of the lecture's, as Markdown."""
    return prose.line(prose.with_figures(text, view))


def entry(
    question: Question, view: Saved, key: str, value: Any, apply: Callable[[Any], object]
) -> None:
    """The input for any kind of question. `apply` gets each new entry, which may be unreadable."""
    match question:
        case ChoiceQuestion():
            labels = [line(option, view) for option in question.options]
            options: dict[str, Any] = {
                "options": range(len(labels)),
                "label_visibility": "collapsed",
            }
            bound(
                st.radio,
                "Your answer",
                key,
                value,
                apply,
                format_func=labels.__getitem__,
                **options,
            )
        case NumberQuestion():
            chance = measures.measure(question.answer, view).is_chance
            bound(
                st.text_input,
                "Your answer",
                key,
                value if isinstance(value, str) else "",
                apply,
                placeholder=guess_hint(chance),
                max_chars=LONGEST_ENTRY,
                autocomplete="off",
                label_visibility="collapsed",
            )
        case SketchQuestion():
            _pad(sketches.SketchTarget.at(view), key, value, apply)


def _pad(
    target: sketches.SketchTarget, key: str, value: Any, apply: Callable[[Any], object]
) -> None:
    """The chart without its posterior, under a pad to draw on."""
    try:
        heights = sketches.checked(value).tolist()
    except ValueError:
        heights = [0] * sketches.POINTS
    with st.container(key="sketch-pad", gap=None):
        still("pad", target.picture(revealed=False))
        label = "Your sketch. Left and right choose a point; up and down set its height."
        sketch_pad(key, label, heights, apply)
        exported("overlay")(key="overlay")


def options(question: ChoiceQuestion, view: Saved, told: bool) -> None:
    """For a show of hands."""
    for letter, option in zip(ascii_uppercase, question.options, strict=False):
        if not told or option == question.answer:
            with st.container(key=f"option-{letter}"):
                tick = " ✓" if told else ""
                st.markdown(f"**{letter}** {line(option, view)}{tick}")


def marked(question: Question, view: Saved, committed: Any, practice: bool = False) -> None:
    """The verdict on an entry. With None for the entry, only the answer.

    A `practice` entry came after the answer had been shown, so it earns no tick.
    """
    solution = line(question.solution(view), view)
    answer = f"{solution}." if isinstance(question, SketchQuestion) else f"The answer: {solution}"
    try:
        verdict = question.mark(committed, view)
    except ValueError:
        st.info(answer)
        return
    box, word = st.success if verdict.right else st.warning, verdict_word(verdict)
    if practice and verdict.right:
        st.info(f"That matches the answer that you were shown. Only a first try counts. {answer}")
    elif isinstance(question, SketchQuestion):
        box(f"**{word[0]}** {plain(verdict.text)}")
    else:
        box(f"**{word}** {plain(verdict.text)} {answer}")
