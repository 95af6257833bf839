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
    # Why a learner would come here next.
    invitation: str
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
IN_ORDER = (
    Page("events", "Events", "Meet Bayes' theorem by counting.", uses_scenario=False),
    Page("update", "Update", "Go from prior to posterior, for any parameter.", "Update"),
    Page(
        "sensitivity",
        "Prior sensitivity",
        "Would another prior change the answer?",
        "*Prior* sensitivity",
    ),
    Page(
        "sequential",
        "Sequential updating",
        "Learn one observation at a time.",
        "Sequential *updating*",
    ),
    Page("predictive", "Prediction", "What will happen next?", "Prediction"),
    Page("evidence", "Evidence", "Which prior predicted the data best?", "Evidence"),
    Page("groups", "Groups", "Is A better than B? Compare groups, and pool them."),
    Page("coverage", "Coverage", "Is a credible interval a confidence interval?"),
    Page("exchangeability", "Exchangeability", "Why have a parameter at all?"),
    Page("families", "Exponential families", "Why is the update always an addition?"),
    Page("computing", "Computing a posterior", "Grids, approximations and MCMC."),
    Page("gibbs", "Collapsed Gibbs sampling", "Put predictives to work on clusters."),
    Page("exercises", "Exercises", "Guess first, then check.", uses_scenario=False),
)
LESSONS = {page.id: page for page in IN_ORDER}
USES_SCENARIO = {page.id: page.uses_scenario for page in IN_ORDER}
