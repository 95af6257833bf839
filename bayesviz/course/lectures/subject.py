"""What a step is about, which its figures and its question draw on."""

from bayesviz.analysis.comparison import Pair
from bayesviz.examples import DEFAULT_EXAMPLE
from bayesviz.scenario import Scenario
from bayesviz.scenario.comparing import chosen_priors, groups_of, pair_of
from bayesviz.scenario.links import Saved
from bayesviz.scenario.scenario import NamedPrior
from bayesviz.text.numbers import sentences
from bayesviz.text.story import capital

# The view of a step that names no scenario holds this one, which nobody sees.
UNUSED = Scenario.from_example(DEFAULT_EXAMPLE)
GROUPS_PAGE, MOST_TOLD = "groups", 4


class LeftOutError(ValueError):
    """The lecture was shared without this step's data, and the priors that were set for them."""


def any_scenario_of(view: Saved) -> Scenario:
    """The step's scenario. Every figure and answer is worked out through here."""
    if view.scenario is UNUSED:
        raise ValueError("This step's page has no prior or posterior of a parameter.")
    if view.scenario.withheld:
        raise LeftOutError("This step's data were left out of the lecture.")
    return view.scenario


def scenario_of(view: Saved) -> Scenario:
    """The scenario, if the step is about one posterior."""
    scenario = any_scenario_of(view)
    if view.page == GROUPS_PAGE and scenario.group is None:
        raise ValueError("This step has a posterior for each group. Ask about their difference.")
    return scenario


def _compared(view: Saved) -> tuple[int, int]:
    places = list(range(len(groups_of(view.scenario))))
    a = places.pop(places.index(view.controls["a"]) if view.controls.get("a") in places else 0)
    return a, places[places.index(view.controls["b"]) if view.controls.get("b") in places else 0]


def pair_in(view: Saved) -> Pair:
    """Groups A and B, each with its prior, as the step's controls choose them."""
    return pair_of(any_scenario_of(view), *_compared(view), priors_of_pair(view))


def priors_of_pair(view: Saved) -> tuple[NamedPrior, NamedPrior]:
    """The priors of groups A and B."""
    return chosen_priors(view.scenario, (view.controls.get(f"prior:{key}") for key in "ab"))


def data_in_words(view: Saved) -> str:
    """As in "14 heads in 20 flips.", or "" for a step that has none."""
    scenario, groups = view.scenario, view.scenario.groups
    if scenario is UNUSED or scenario.withheld:
        return ""
    seen = capital(scenario.words.data(scenario.data.summary))
    if not groups or len(groups) < 2:
        return f"{seen}."
    if view.page != GROUPS_PAGE:
        which = "all groups together" if scenario.group is None else groups.names[scenario.group]
        return f"{seen}, in {which}."
    told = range(len(groups)) if len(groups) <= MOST_TOLD else _compared(view)
    each = (f"{groups.names[at]}: {scenario.words.data(groups.view(at).summary)}." for at in told)
    return sentences(*each, len(told) < len(groups) and f"There are {len(groups)} groups.")
