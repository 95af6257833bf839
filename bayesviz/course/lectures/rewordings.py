"""Titles and questions of the shipped lectures that have been reworded since their release.

A student's stored answer goes by its step's title and question. So whoever rewords either adds
the old words here. The options of a choice must also stay as they are, and in their order.
"""

from msgspec.structs import replace

from bayesviz.course.lectures.lecture import Step

# Today's words, and those that were released.
_RELEASED = {
    "Test again: the posterior becomes the prior": "Test again: the answer is the new start",
    "A prior has a sample size": "A prior is worth so many flips",
    "How often will the number of heads fall in the plug-in's 95% interval?": (
        "How often will the plug-in's 95% interval be right?"
    ),
    "What average should we expect from the best player from now on?": (
        "What should we expect of the best from now on?"
    ),
    "A hierarchical model learns how much to pool": "Let the data choose how much",
}


def as_released(step: Step) -> Step:
    """The step with the title and the question under which its answers are stored."""
    question = step.question
    if question and question.ask in _RELEASED:
        question = replace(question, ask=_RELEASED[question.ask])
    return replace(step, title=_RELEASED.get(step.title, step.title), question=question)
