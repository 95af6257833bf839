"""Slips that leave a lecture valid, and would first show on the projector."""

from collections.abc import Iterator

from bayesviz.course.lectures import measures, prose
from bayesviz.course.lectures.lecture import Lecture, Step
from bayesviz.scenario.links import Saved
from bayesviz.stats.numerics import remembered

MOST_SLIPS = 5


def slips_in(step: Step, view: Saved) -> Iterator[str]:
    """Figures that can't be worked out for this view."""
    asked = step.question.ask if step.question else ""
    names = dict.fromkeys(prose.figures("\n".join([step.text, step.after, asked])))
    for name in list(names)[: prose.MOST_FIGURES]:
        try:
            measures.measure(name, view)
        except ValueError as error:
            yield str(error)


@remembered
def slips(lecture: Lecture) -> list[str]:
    """The first few, each with its step."""
    found: list[str] = []
    for place, (step, view) in enumerate(zip(lecture.steps, lecture.views, strict=True), 1):
        if len(found) < MOST_SLIPS and not view.scenario.withheld:
            found += (f"Step {place}: {slip}" for slip in slips_in(step, view))
            try:
                if step.question:
                    step.question.solution(view)
            except ValueError as error:
                found.append(f"Step {place}: Its question can't be put. {error}")
    return found[:MOST_SLIPS]
