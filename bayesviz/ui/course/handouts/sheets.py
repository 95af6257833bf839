"""A sheet is one step, or one chart: its words as HTML, and its frames for `static/handout`."""

from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from html import escape
from typing import Any

import msgspec
import streamlit as st

from bayesviz.charts.picture import Picture
from bayesviz.course.lectures import (
    Choice,
    Lecture,
    Number,
    Question,
    Sketch,
    measures,
    prose,
    sketches,
)
from bayesviz.course.lectures.drafts import Library
from bayesviz.course.lectures.subject import data_in_words
from bayesviz.course.lectures.visit import Visit
from bayesviz.lesson import packets as wire
from bayesviz.lesson.scene import Scene, items
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.text.numbers import sentences
from bayesviz.ui import menu
from bayesviz.ui.course.handouts import backstage, frames, markup
from bayesviz.ui.course.handouts.frames import Budget
from bayesviz.ui.course.lectures import opening
from bayesviz.ui.live import presenter
from bayesviz.ui.live.parts import live, picture
from bayesviz.ui.live.stage import Hand, Part, stage
from bayesviz.ui.page import explained
from bayesviz.ui.sidebar import sidebar
from bayesviz.ui.state.session import current

# Compressed bytes. As text they take a third more, so ten steps and Vega stay under 5 MB.
STEP_ROOM, CHART_ROOM = 320_000, 1_500_000


class Sheet(msgspec.Struct):
    # Both are HTML.
    title: str
    body: str
    # What its maker should know, in plain text.
    remark: str = ""


def _slider(
    hand: Hand | None, parts: Mapping[str, Part], budget: Budget
) -> tuple[dict[str, Any] | None, bytes, str]:
    """Its facts, its frames, and a remark."""
    if hand is None:
        return None, b"", ""
    values, packets = frames.swept(hand, parts, budget)
    if not values:
        return None, b"", f"It has no slider, as “{hand.label}” would take too much room or time."
    fewer = f"“{hand.label}” has {len(values)} of its {len(hand.stops)} stops."
    return frames.slider_facts(hand, values), packets, fewer * (len(values) < 0.9 * len(hand.stops))


def _as_prepared(hands: Mapping[str, Hand]) -> str:
    """What the sidebar and the page's sliders would have told."""
    session = current()
    scenario, uses = session.scenario, menu.LESSONS[session.page].uses_scenario
    values = "; ".join(f"{h.label}: {h.shown['text'].replace('inf', '∞')}" for h in hands.values())
    told = sentences(
        uses and data_in_words(Saved(scenario, session.page, session.controls)),
        uses and f"The selected prior is “{scenario.prior.name}”.",
        values and f"{values}.",
    )
    return told and f'<p class="bv-note"><b>As prepared.</b> {escape(told)}</p>'


def _view(packets: bytes, **plan: Any) -> str:
    packed = b64encode(frames.squeezed(wire.packet(**plan) + packets)).decode()
    return f'<div class="view"><script type="text/plain">{packed}</script></div>'


def of_chart(title: str, slider: str, seconds: float) -> Sheet:
    """A chart on the visitor's own stage, with the numbers and sentences that go with it."""
    parts, budget = part_with(title), Budget(CHART_ROOM, seconds)
    rest = frames.Resting()
    rest.add(parts, state=0)
    budget.room -= rest.size
    hands = frames.sliders(parts)
    facts, swept, remark = _slider(hands.get(slider), parts, budget)
    pieces = [*({"part": key} for key in parts), {"html": _as_prepared(hands)}]
    return Sheet(escape(title), _view(rest.packets + swept, states=[pieces], slider=facts), remark)


def part_with(title: str) -> dict[str, Part]:
    return {
        key: part
        for key, part in stage().parts.items()
        if any(isinstance(item, Picture) and item.title == title for item in items(part.scene))
    }


def of_step(app: str, lecture: Lecture, place: int, seconds: float) -> Sheet:
    """`app` is the path of app.py."""
    return backstage.apart(partial(_of_step, app, lecture, place, seconds))


def _of_step(app: str, lecture: Lecture, place: int, seconds: float) -> Sheet:
    visit, budget = Visit(lecture, Library(), {}), Budget(STEP_ROOM, seconds)
    visit.open(place)
    step, view = visit.step, visit.view
    title, text = _line(step.title, view), _said(step.text, view)
    if reason := _not_shown(view):
        words = f'<div class="words">{text}</div><p class="view bv-message">{reason}</p>'
        return Sheet(title, words, "It shows only its words.")

    states, prompts, rest, remarks = list[list[dict[str, str]]](), list[str](), frames.Resting(), []
    try:
        asked, answer = _question(step.question, view) if step.question else ("", "")
    except ValueError as error:
        remarks.append(f"Its question can't be put. {error}")
        asked = answer = ""
        visit.tell()
    sketched = bool(asked) and isinstance(step.question, Sketch)
    while True:
        shown = backstage.run(app, partial(_draw, visit, sketched))
        parts = stage().parts
        states.append(list(map(_piece, shown)))
        # The conclusion is about where the player ends.
        ended = len(states) > 1 and visit.told and step.player is not None
        cue = ["ending", step.until] if ended else ["opening", step.player]
        rest.add(parts, state=len(states) - 1, cue=cue)
        if visit.told:
            break
        hidden = presenter.curves() - visit.curves
        light = budget.time_left > seconds / 2 and rest.size < STEP_ROOM / 4
        prompts.append("Reveal the next curve" if hidden > 0 else "Show the conclusion")
        if hidden > 1 and light and not asked:
            visit.curves += 1
        else:
            visit.tell()

    if step.fold not in ("", *stage().folds) and not sketched:
        remarks.append(f"Its page has no fold “{step.fold}”.")
    hands = frames.sliders(parts)
    if step.slider and step.slider not in hands:
        remarks.append(f"It has no slider “{step.slider}”. It has: {', '.join(hands) or 'none'}.")
    usual = next(iter(hands), "")
    budget.room -= rest.size
    facts, swept, remark = _slider(hands.get(step.slider or usual), parts, budget)
    prepared = {"html": _as_prepared(hands)}
    states[-1].append(prepared)
    # A question can't be answered without what is given.
    for state in states[:-1] if asked and not sketched else ():
        state.insert(0, prepared)
    plan = {"states": states, "prompts": prompts, "slider": facts}
    words = (
        f'<div class="words">{text}{asked}<div class="told" aria-live="polite"><div hidden>'
        f"{answer}{_said(step.after, view)}</div></div></div>"
    )
    pad = [0] * sketches.POINTS if sketched else None
    return Sheet(
        title, words + _view(rest.packets + swept, pad=pad, **plan), sentences(*remarks, remark)
    )


def _not_shown(view: Saved) -> str:
    if view.page == "exercises":
        return "The exercises need the dashboard, which sets and marks them."
    if menu.LESSONS[view.page].uses_scenario and view.scenario.withheld:
        return "This step is about data that its author has left out."
    return ""


def _draw(visit: Visit, sketched: bool) -> None:
    session, lesson = current(), menu.LESSONS[visit.step.page]
    opening.set_stage(session, visit)
    if lesson.uses_scenario and visit.told:
        with st.sidebar:
            sidebar()
    session.running = True
    presenter.begin()
    with explained():
        if not sketched:
            menu.run(lesson)
            return
        target = sketches.Target.at(visit.view)

        @live
        def under_the_pad(now: Scenario) -> Scene:
            return [target.picture(revealed=visit.told, picture=picture(sketches.TITLE), now=now)]


def _piece(shown: backstage.Shown) -> dict[str, str]:
    if shown.part:
        return {"part": shown.part}
    return {"html": f'<div class="{shown.look}">{markup.paragraphs(shown.markdown)}</div>'}


def _line(text: str, view: Saved) -> str:
    return markup.line(prose.line(prose.with_figures(text, view)))


def _said(text: str, view: Saved) -> str:
    return markup.paragraphs(prose.markdown(prose.with_figures(text, view)))


def _question(question: Question, view: Saved) -> tuple[str, str]:
    """Its form and its answer. An entry is right if it lies from `low` to `high`."""
    solution = _line(question.solution(view), view)
    answer, check = f"The answer: {solution}", "<button>Check my answer</button>"
    match question:
        case Choice():
            low = high = float(question.options.index(question.answer))
            entry = "".join(
                f'<label><input type="radio" name="entry" value="{i}" required> '
                f"<span>{_line(option, view)}</span></label>"
                for i, option in enumerate(question.options)
            )
        case Number():
            chance = measures.measure(question.answer, view).is_chance
            low, high = (end * (100 if chance else 1) for end in question.accepted(view))
            entry = '<label>Your answer <input type="number" name="entry" step="any" required' + (
                ' min="0" max="100"> %</label>' if chance else "></label>"
            )
        case Sketch():
            low = high = 0
            entry = '<p class="bv-note">Draw on the chart. Only the shape counts.</p>'
            answer, check = f"{solution}.", ""
    form = (
        f'<form data-low="{float(low)!r}" data-high="{float(high)!r}"><fieldset>'
        f"<legend>{_said(question.ask, view)}</legend>{entry}"
        f'<p class="actions">{check}<button type="button">Show me</button></p></fieldset></form>'
    )
    return form, f'<p class="answer"><b></b> {answer}</p>'
