"""What a scenario's priors make of each of its groups."""

import numpy as np

from bayesviz.beliefs import Belief
from bayesviz.lessons import NoAnswerError
from bayesviz.lessons.comparison import Pair, Ranking
from bayesviz.lessons.pooling import Hierarchy
from bayesviz.numerics import remembered
from bayesviz.scenario.groups import Groups
from bayesviz.scenario.priors import build_prior
from bayesviz.scenario.scenario import NamedPrior, Scenario


def groups_of(scenario: Scenario) -> Groups:
    if scenario.groups is None or len(scenario.groups) < 2:
        raise NoAnswerError("These data are not in groups, so there is nothing to compare.")
    return scenario.groups


@remembered
def group_prior(scenario: Scenario, prior: NamedPrior) -> Belief:
    """The prior, as the groups' own model holds it."""
    model = groups_of(scenario).model
    return prior.belief if model is scenario.model else build_prior(model, prior.spec)


def group_posterior(scenario: Scenario, prior: NamedPrior, group: int) -> Belief:
    groups = groups_of(scenario)
    if not 0 <= group < len(groups):
        raise ValueError(f"A group's place must be from 0 to {len(groups) - 1}.")
    name = groups.names[group]
    try:
        posterior = group_prior(scenario, prior).absorb(groups.summaries[group])
    except ValueError:
        raise NoAnswerError(f"The data of “{name}” are impossible under “{prior.name}”.") from None
    if not np.all(posterior.proper):
        raise NoAnswerError(
            f"“{prior.name}” is improper, and “{name}” has too few data to make its posterior "
            "proper. Choose a proper prior."
        )
    return posterior


@remembered
def pair_of(
    scenario: Scenario, a: int, b: int, priors: tuple[NamedPrior, NamedPrior] | None = None
) -> Pair:
    """Two groups, which both start from the focused prior unless each is given its own."""
    first, second = priors or (scenario.prior, scenario.prior)
    beliefs = group_posterior(scenario, first, a), group_posterior(scenario, second, b)
    names = groups_of(scenario).names
    return Pair((names[a], names[b]), *beliefs, scenario.j)


@remembered
def ranking_of(scenario: Scenario, places: tuple[int, ...]) -> Ranking:
    """Some of the groups, which all start from the focused prior."""
    beliefs = [group_posterior(scenario, scenario.prior, place) for place in places]
    data = groups_of(scenario).summaries[list(places)]
    return Ranking(group_prior(scenario, scenario.prior), data, beliefs, scenario.j)


@remembered
def hierarchy_of(groups: Groups) -> Hierarchy:
    return Hierarchy(groups.model, groups.summaries)
