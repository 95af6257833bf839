"""Taking a learner's answers, and marking them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bayesviz.course.exercises.parts import ChoicePart, Guesses, ProblemPart
from bayesviz.course.exercises.problem import Problem
from bayesviz.text.escaping import plain
from bayesviz.ui.widgets.inputs import action, bound, complain, note
from bayesviz.work.workbook import Attempt, Progress

LONGEST_GUESS = 40


def ask(key: str, problem: Problem, attempt: Attempt, progress: Progress) -> None:
    """The boxes, which keep what is typed. They commit only when each holds a readable guess."""
    form = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        committing = st.button("Check my answers", type="primary", key=f"commit:{key}")
        action(
            "Show the solution",
            "derivation",
            lambda: setattr(attempt, "shown", True),
            type="tertiary",
            help="Shows the worked solution without marking your answers.",
        )
    guesses, unread = attempt.guesses(problem)
    if committing and not unread:
        right = all(verdict.right for verdict in problem.mark(guesses))
        progress.solved |= right
        attempt.committed = progress.answered = True
        st.rerun()
    entry = partial(_entry, key, attempt, unread if committing else {})
    with form:
        if all(isinstance(part, ChoicePart) for part in problem.parts):
            with st.container(gap="xxsmall"):
                for part in problem.parts:
                    entry(part)
        else:
            for start in range(0, len(problem.parts), 2):
                for column, part in zip(st.columns(2), problem.parts[start:], strict=False):
                    with column:
                        entry(part)
    note(*dict.fromkeys(part.rule for part in problem.parts if not isinstance(part, ChoicePart)))


def _entry(key: str, attempt: Attempt, unread: dict[str, str], part: ProblemPart) -> None:
    def enter(text: str) -> None:
        attempt.entries[part.key] = text

    label, key, text = plain(part.label), f"guess:{key}:{part.key}", attempt.entries.get(part.key)
    if isinstance(part, ChoicePart):
        chosen = text if text in part.options else None
        bound(st.radio, label, key, chosen, enter, options=part.options, horizontal=True)
    else:
        box = {"placeholder": part.example, "max_chars": LONGEST_GUESS, "autocomplete": "off"}
        bound(st.text_input, label, key, text or "", enter, **box)
    if part.key in unread:
        complain(unread[part.key])


def offer_hints(problem: Problem, attempt: Attempt) -> None:
    """The hints so far, and a button for the next."""

    def one_more() -> None:
        attempt.hints += 1

    for place, hint in enumerate(problem.hints[: attempt.hints], 1):
        st.info(f"**Hint {place}.** {hint}")
    if attempt.hints < len(problem.hints):
        action(f"Show hint {attempt.hints + 1} of {len(problem.hints)}", "hint", one_more)


def show_marks(problem: Problem, guesses: Guesses, renew: Callable[[], None]) -> None:
    """Each guess's mark, and unless all are right, the offer to `renew` the numbers."""
    verdicts = problem.mark(guesses) if guesses else []
    for part, verdict in zip(problem.parts, verdicts, strict=False):
        box, word = (st.success, "✓ Right") if verdict.right else (st.warning, "✗ Wrong")
        # Not in italics, which turn θ into ϑ and α into a.
        box(f"{plain(part.label)}  \n**{word}.** {plain(verdict.text)}")
    if not (verdicts and all(verdict.right for verdict in verdicts)):
        label = "Try again" if verdicts else "Try one myself"
        action(label, "try-again", renew, help="Gives you this exercise with new numbers.")
