"""A sheet is one step, or one chart: its words as HTML, and its frames for `static/handout`."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from typing import Any

import msgspec

from bayesviz import lesson
from bayesviz.course.handouts import frames
from bayesviz.course.handouts.frames import SliderAt
from bayesviz.course.lectures import (
    ChoiceQuestion,
    Lecture,
    NumberQuestion,
    Question,
    SketchQuestion,
    measures,
    prose,
    sketches,
)
from bayesviz.course.lectures.drafts import Library
from bayesviz.course.lectures.givens import givens
from bayesviz.course.lectures.subject import data_in_words
from bayesviz.course.lectures.visit import Visit
from bayesviz.lesson.blocks import Block, flattened
from bayesviz.lesson.catalogue import LESSONS, Page
from bayesviz.lesson.packets import packet
from bayesviz.lesson.section import DrawnView, Section, run
from bayesviz.lesson.slider_stops import box_text
from bayesviz.scenario.links import Saved
from bayesviz.text import markup
from bayesviz.text.numbers import sentences
from bayesviz.work.store import Store

# Compressed bytes. As text they take a third more, so ten steps and Vega stay under 5 MB.
STEP_ROOM, CHART_ROOM = 320_000, 1_500_000


class Sheet(msgspec.Struct):
    # Both are HTML.
    title: str
    body: str
    # What its maker should know, in plain text.
    remark: str = ""


def of_lesson(page: Page, section: Section, title: str, slider: str | None = None) -> Sheet:
    """A lesson's charts, words and numbers, with one slider: by default the first that it has."""
    parts = _parts(section)
    return _lone_sheet(page, section, parts, _pieces(section), title, slider)


def of_chart(page: Page, section: Section, part: DrawnView, title: str, slider: str) -> Sheet:
    """One chart, with the numbers and sentences that go with it."""
    return _lone_sheet(page, section, {"0": part}, [{"part": "0"}], title, slider)


def of_step(lecture: Lecture, place: int) -> Sheet:
    """A step, in each of its states: as it opens, after each reveal, and as it ends."""
    visit = Visit(lecture, Library(Store()), {})
    visit.open(place)
    step, view, question, page = visit.step, visit.view, visit.question, LESSONS[visit.step.page]
    title, text = _line(step.title, view), _said(step.text, view)
    if page.lesson is None or (page.uses_scenario and view.scenario.withheld):
        reason = "This view is unavailable, because the lecture was shared without its data."
        if page.lesson is None:
            reason = "The exercises need the dashboard, which sets and marks them."
        words = f'<div class="words">{text}</div><p class="view bv-message">{reason}</p>'
        return Sheet(title, words, "It shows only its words.")

    asked, answer = _question(question, view) if question else ("", "")
    sketched = isinstance(question, SketchQuestion)
    states, prompts, rest = list[list[dict[str, str]]](), list[str](), frames.Resting()
    while True:
        shown = sketches.lesson(view, revealed=visit.told) if sketched else page.lesson
        controls = lesson.Controls(view.controls | visit.presentation, presenting=True)
        section = run(shown, view.scenario, controls, lesson.Axes())
        states.append(_pieces(section))
        # The conclusion is about where the player ends.
        ended = len(states) > 1 and visit.told and step.player is not None
        cue = ["ending", step.until] if ended else ["opening", step.player]
        rest.add(_parts(section), state=len(states) - 1, cue=cue)
        if visit.told:
            break
        hidden = section.reveal.total - visit.curves
        prompts.append("Reveal the next curve" if hidden > 0 else "Show the conclusion")
        if hidden > 1 and rest.size < STEP_ROOM / 4 and not asked:
            visit.curves += 1
        else:
            visit.tell()

    remarks, parts = [visit.problem], _parts(section)
    if step.fold != section.fold and not sketched:
        remarks.append(f"Its page has no fold “{step.fold}”.")
    offered = frames.sliders(page, section, list(parts.values()))
    if step.slider and step.slider not in offered:
        remarks.append(f"It has no slider “{step.slider}”. It has: {', '.join(offered) or 'none'}.")
    slider = offered.get(step.slider or next(iter(offered), ""))
    facts, swept, remark = _slider(section, slider, parts, STEP_ROOM - rest.size)

    prepared = {"html": _as_prepared(page, section, offered)}
    states[-1].append(prepared)
    if asked and not sketched:
        # A question can't be answered without what is given.
        given = {"html": _note(givens(step, view))} if page.uses_scenario else {}
        for state in states[:-1]:
            state.insert(0, given if given.get("html") else prepared)
    words = (
        f'<div class="words">{text}{asked}<div class="told" aria-live="polite"><div hidden>'
        f"{answer}{_said(step.after, view)}</div></div></div>"
    )
    pad = [0] * sketches.POINTS if sketched else None
    body = _view(rest.packets + swept, pad=pad, states=states, prompts=prompts, slider=facts)
    return Sheet(title, words + body, sentences(*remarks, remark))


def _lone_sheet(
    page: Page,
    section: Section,
    parts: Mapping[str, DrawnView],
    pieces: list[dict[str, str]],
    title: str,
    slider: str | None,
) -> Sheet:
    rest = frames.Resting()
    rest.add(parts, state=0)
    offered = frames.sliders(page, section, list(parts.values()))
    chosen = offered.get(next(iter(offered), "") if slider is None else slider)
    if slider and not chosen:
        raise ValueError(f"It has no slider “{slider}”. It has: {', '.join(offered) or 'none'}.")
    facts, swept, remark = _slider(section, chosen, parts, CHART_ROOM - rest.size)
    pieces = [*pieces, {"html": _as_prepared(page, section, offered)}]
    return Sheet(escape(title), _view(rest.packets + swept, states=[pieces], slider=facts), remark)


def _parts(section: Section) -> dict[str, DrawnView]:
    return {str(place): drawn for place, drawn in enumerate(section.drawn.values())}


def _pieces(section: Section) -> list[dict[str, str]]:
    """Each view by its key in `_parts`, and each text as HTML. Controls are left out."""
    pieces, views = [], list(section.drawn)
    for block in flattened(section.blocks):
        if isinstance(block, lesson.View):
            pieces.append({"part": str(views.index(block))})
        elif html := _html(block):
            pieces.append({"html": html})
    return pieces


def _html(block: Block) -> str:
    match block:
        case lesson.Prose():
            return markup.paragraphs(block.markdown)
        case lesson.Equations():
            return "".join(markup.paragraphs(f"$$\n{line}\n$$") for line in block.lines)
        case lesson.Sentence():
            return f"<p>{escape(str(block.text))}</p>"
        case lesson.Note() | lesson.Hint():
            return _note(str(block.text))
        case lesson.Message():
            return f'<p class="bv-message">{escape(str(block.text))}</p>'
    return ""


def _note(text: str) -> str:
    return f'<p class="bv-note">{escape(text)}</p>' if text else ""


def _slider(
    section: Section, chosen: SliderAt | None, parts: Mapping[str, DrawnView], room: int
) -> tuple[dict[str, Any] | None, bytes, str]:
    """Its facts, its frames, and a remark."""
    if chosen is None:
        return None, b"", ""
    slider = chosen.slider
    values, packets = frames.swept(section, slider, parts, room)
    if not values:
        return None, b"", f"It has no slider, as “{slider.label}” would take too much room."
    remark = ""
    if len(values) < 0.9 * len(slider.stops):
        remark = f"“{slider.label}” has {len(values)} of its {len(slider.stops)} stops."
    return chosen.facts(values), packets, remark


def _as_prepared(page: Page, section: Section, offered: Mapping[str, SliderAt]) -> str:
    """What the sidebar and the page's sliders would have told."""
    scenario, uses = section.scenario, page.uses_scenario
    values = "; ".join(
        f"{one.slider.label}: {box_text(one.value).replace('inf', '∞')}" for one in offered.values()
    )
    told = sentences(
        uses and data_in_words(Saved(scenario, page.id, section.controls.values)),
        uses and f"The selected prior is “{scenario.prior.name}”.",
        values and f"{values}.",
    )
    return told and f'<p class="bv-note"><b>As prepared.</b> {escape(told)}</p>'


def _view(packets: bytes, **plan: Any) -> str:
    packed = b64encode(frames.compressed(packet(**plan) + packets)).decode()
    return f'<div class="view"><script type="text/plain">{packed}</script></div>'


def _line(text: str, view: Saved) -> str:
    return markup.line(prose.line(prose.with_figures(text, view)))


def _said(text: str, view: Saved) -> str:
    return markup.paragraphs(prose.markdown(prose.with_figures(text, view)))


def _question(question: Question, view: Saved) -> tuple[str, str]:
    """Its form and its answer. An entry is right if it lies from `low` to `high`."""
    solution = _line(question.solution(view), view)
    answer, check = f"The answer: {solution}", "<button>Check my answer</button>"
    match question:
        case ChoiceQuestion():
            low = high = float(question.options.index(question.answer))
            entry = "".join(
                f'<label><input type="radio" name="entry" value="{i}" required> '
                f"<span>{_line(option, view)}</span></label>"
                for i, option in enumerate(question.options)
            )
        case NumberQuestion():
            chance = measures.measure(question.answer, view).is_chance
            low, high = (end * (100 if chance else 1) for end in question.accepted(view))
            entry = '<label>Your answer <input type="number" name="entry" step="any" required' + (
                ' min="0" max="100"> %</label>' if chance else "></label>"
            )
        case SketchQuestion():
            low = high = 0
            entry = '<p class="bv-note">Draw on the chart. Only the shape counts.</p>'
            answer, check = f"{solution}.", ""
    form = (
        f'<form data-low="{float(low)!r}" data-high="{float(high)!r}"><fieldset>'
        f"<legend>{_said(question.ask, view)}</legend>{entry}"
        f'<p class="actions">{check}<button type="button">Show me</button></p></fieldset></form>'
    )
    return form, f'<p class="answer"><b></b> {answer}</p>'
