"""A learner's answers. Unlike a page's controls, they stay out of links."""

from dataclasses import dataclass, field

import streamlit as st

from bayesviz.escaping import plain
from bayesviz.exercises import DEFAULT_SEED, EXERCISES
from bayesviz.exercises.parts import Guesses, Part, Pick
from bayesviz.exercises.problem import Problem
from bayesviz.ui.widgets import action, complain, note

MOST_ATTEMPTS = 100
LONGEST_GUESS = 40


@dataclass
class Attempt:
    """One exercise at one seed."""

    key: str
    hints: int = 0
    # Empty until the learner commits, and fixed from then on.
    guesses: Guesses = field(default_factory=dict)
    # Why each part's entry couldn't be read.
    unread: dict[str, str] = field(default_factory=dict)

    def widget_key(self, part: Part) -> str:
        return f"guess:{self.key}:{part.key}"


@dataclass
class Workbook:
    # Where the learner was last, to come back to.
    title: str = next(iter(EXERCISES))
    seed: int = DEFAULT_SEED
    attempts: dict[str, Attempt] = field(default_factory=dict)
    # For each exercise answered: whether it has ever been wholly right.
    solved: dict[str, bool] = field(default_factory=dict)

    def turn_to(self, title: str, seed: int) -> Attempt:
        self.title, self.seed, key = title, seed, f"{title}:{seed}"
        attempt = self.attempts.pop(key, Attempt(key))
        self.attempts[key] = attempt
        if len(self.attempts) > MOST_ATTEMPTS:
            del self.attempts[next(iter(self.attempts))]
        return attempt


def workbook() -> Workbook:
    """Kept apart from the session's drafts, which following a link to a lesson would drop."""
    return st.session_state.setdefault("workbook", Workbook())


def ask(title: str, problem: Problem, attempt: Attempt) -> None:
    """The form. It commits only when every part holds a guess that can be read."""

    def commit() -> None:
        guesses, attempt.unread = {}, {}
        for part in problem.parts:
            try:
                guesses[part.key] = part.read(st.session_state.get(attempt.widget_key(part)) or "")
            except ValueError as error:
                attempt.unread[part.key] = str(error)
        if not attempt.unread and not attempt.guesses:
            attempt.guesses, solved = guesses, workbook().solved
            solved[title] = solved.get(title) or all(v.right for v in problem.mark(guesses))

    with st.form(f"form:{attempt.key}", border=False):
        if all(isinstance(part, Pick) for part in problem.parts):
            with st.container(gap="xxsmall"):
                for part in problem.parts:
                    _entry(part, attempt)
        else:
            for start in range(0, len(problem.parts), 2):
                for column, part in zip(st.columns(2), problem.parts[start:], strict=False):
                    with column:
                        _entry(part, attempt)
        st.form_submit_button("Commit to my guess", type="primary", on_click=commit)
    rules = dict.fromkeys(part.rule for part in problem.parts if not isinstance(part, Pick))
    note(*rules, "A committed guess can't be changed.")


def _entry(part: Part, attempt: Attempt) -> None:
    label, key = plain(part.label), attempt.widget_key(part)
    if isinstance(part, Pick):
        st.radio(label, part.options, index=None, key=key, horizontal=True)
    else:
        st.text_input(
            label, key=key, placeholder=part.example, max_chars=LONGEST_GUESS, autocomplete="off"
        )
    if part.key in attempt.unread:
        complain(attempt.unread[part.key])


def offer_hints(problem: Problem, attempt: Attempt) -> None:
    def one_more() -> None:
        attempt.hints += 1

    for place, hint in enumerate(problem.hints[: attempt.hints], 1):
        st.info(f"**Hint {place}.** {hint}")
    if attempt.hints < len(problem.hints):
        action(f"Show hint {attempt.hints + 1} of {len(problem.hints)}", "hint", one_more)


def show_marks(problem: Problem, attempt: Attempt) -> None:
    for part, verdict in zip(problem.parts, problem.mark(attempt.guesses), strict=True):
        box, word = (st.success, "✓ Right") if verdict.right else (st.warning, "✗ Wrong")
        # Not in italics, which turn θ into ϑ and α into a.
        box(f"{plain(part.label)}  \n**{word}.** {plain(verdict.text)}")
