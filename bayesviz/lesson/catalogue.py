"""The dashboard's pages, in the order of a course."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from bayesviz.lesson.blocks import Lesson


@dataclass(frozen=True)
class Page:
    """A file in `pages/`. Its `page` is a lesson or, if it needs the session, it has a `show`."""

    # The file's name, which is also its address.
    id: str
    title: str
    # What a learner comes here to find out.
    question: str
    # Its name in the top bar, if it stands there. A phone leaves out the words in asterisks.
    tab: str = ""
    uses_scenario: bool = True

    @property
    def file(self) -> str:
        return f"pages/{self.id}.py"

    @property
    def module(self) -> ModuleType:
        return import_module(f"bayesviz.lesson.pages.{self.id}")

    @property
    def lesson(self) -> Lesson | None:
        return getattr(self.module, "page", None)


HOME = "update"
COURSE = {
    "From prior to posterior": (
        Page("events", "Events", "You test positive. Are you ill?", uses_scenario=False),
        Page("update", "Update", "What should we believe after seeing the data?", "Update"),
        Page(
            "sensitivity",
            "Prior sensitivity",
            "Would another prior change the answer?",
            "*Prior* sensitivity",
        ),
        Page(
            "sequential",
            "Sequential updating",
            "How does the posterior change with each observation?",
            "Sequential *updating*",
        ),
    ),
    "Predicting and comparing": (
        Page("predictive", "Prediction", "What will happen next?", "Prediction"),
        Page("evidence", "Evidence", "Which prior predicted the data best?", "Evidence"),
        Page("groups", "Groups", "Is A better than B, and what do groups share?", "Groups"),
        Page("coverage", "Coverage", "Is a credible interval a confidence interval?"),
    ),
    "Theory and computing": (
        Page("exchangeability", "Exchangeability", "Why have a parameter at all?"),
        Page("families", "Exponential families", "Why does a conjugate update only need addition?"),
        Page("computing", "Computing a posterior", "What if the posterior has no formula?"),
        Page("gibbs", "Collapsed Gibbs sampling", "Which cluster does a point belong to?"),
    ),
}
EXERCISES = Page("exercises", "Exercises", "Can you guess the answer first?", uses_scenario=False)
IN_ORDER = (*(page for pages in COURSE.values() for page in pages), EXERCISES)
LESSONS = {page.id: page for page in IN_ORDER}
USES_SCENARIO = {page.id: page.uses_scenario for page in IN_ORDER}
