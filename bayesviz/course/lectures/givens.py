"""What a student must be told to answer a step's question, while its curves are hidden."""

from bayesviz.course.lectures import measures
from bayesviz.course.lectures.lecture import Step
from bayesviz.course.lectures.questions import NumberQuestion
from bayesviz.course.lectures.subject import GROUPS_PAGE, UNUSED, data_in_words, priors_of_pair
from bayesviz.lesson import Controls
from bayesviz.lesson.blocks import why_prior_is_ignored
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.lesson.section import lay_out
from bayesviz.scenario.links import Saved
from bayesviz.scenario.scenario import NamedPrior
from bayesviz.text.notation import belief_text
from bayesviz.text.numbers import sentences

_COMPARING_PRIORS = ("sensitivity", "evidence")


def givens(step: Step, view: Saved) -> str:
    """The priors and the data, in plain text."""
    if view.scenario is UNUSED or view.scenario.withheld:
        return ""
    question, measure = step.question, None
    if isinstance(question, NumberQuestion) and isinstance(question.answer, str):
        measure = measures.check(question.answer)
    # An author who chooses the curves also words the givens, unless bayesviz sets the answer.
    if step.curves is not None and measure is None:
        return ""
    priors = _behind_answer(view, *measure) if measure else _behind_view(view)
    stated = (f"The prior “{p.name}” is {belief_text(p.belief)}." for p in dict.fromkeys(priors))
    return sentences(*stated, f"The data: {data_in_words(view)}")


def _behind_answer(view: Saved, measure: str, argument: str) -> list[NamedPrior]:
    scenario = view.scenario
    if measure.startswith("difference"):
        return list(priors_of_pair(view))
    if measure.startswith("bayes factor"):
        return [scenario.prior, *(prior for prior in scenario.priors if prior.name == argument)]
    return [scenario.prior]


def _behind_view(view: Saved) -> list[NamedPrior]:
    if view.page in _COMPARING_PRIORS:
        return list(view.scenario.priors)
    lesson = LESSONS[view.page].lesson
    if lesson and why_prior_is_ignored(lay_out(lesson, view.scenario, Controls(view.controls))):
        return []
    return list(priors_of_pair(view)) if view.page == GROUPS_PAGE else [view.scenario.prior]
