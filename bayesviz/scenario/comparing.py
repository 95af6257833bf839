"""What a scenario's priors make of each of its groups."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.comparison import Pair, Ranking
from bayesviz.analysis.pooling import Hierarchy
from bayesviz.scenario.groups import Groups
from bayesviz.scenario.priors import build_prior
from bayesviz.scenario.scenario import NamedPrior, Scenario
from bayesviz.scenario.stops import Stops
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.core.summary import Summary, stacked
from bayesviz.stats.numerics import remembered


def _stops(scenario: Scenario) -> Sequence[Scenario]:
    """Each stop's own scenario, where the data differ from stop to stop."""
    return scenario.scenarios if isinstance(scenario, Stops) and not scenario.groups else ()


def groups_of(scenario: Scenario) -> Groups:
    if scenario.groups is None or len(scenario.groups) < 2:
        raise NoAnswerError("These data are not in groups, so there is nothing to compare.")
    return scenario.groups


def chosen_priors(scenario: Scenario, looks: Iterable[object]) -> tuple[NamedPrior, NamedPrior]:
    """Each group's prior: the one with its look, or else the one that the sidebar has selected."""
    first, second = (
        next((prior for prior in scenario.priors if prior.look == look), scenario.prior)
        for look in looks
    )
    return first, second


@remembered
def group_prior(scenario: Scenario, prior: NamedPrior) -> Belief:
    """The prior, as the groups' own model holds it."""
    model = groups_of(scenario).model if scenario.sd_is_given else scenario.model
    if isinstance(prior.belief, Conjugate):
        return replace(prior.belief, model=model)
    return prior.belief if model is scenario.model else build_prior(model, prior.spec)


def _posterior(scenario: Scenario, prior: NamedPrior, name: str, data: Summary) -> Belief:
    try:
        posterior = group_prior(scenario, prior).absorb(data)
    except ValueError:
        raise NoAnswerError(f"The data of “{name}” are impossible under “{prior.name}”.") from None
    if not np.all(posterior.proper):
        raise NoAnswerError(
            f"“{prior.name}” is improper, and “{name}” has too few data to make its posterior "
            "proper. Choose a proper prior."
        )
    return posterior


def _group(scenario: Scenario, place: int) -> tuple[str, Summary]:
    if stops := _stops(scenario):
        if stops[0].sd_is_given:
            raise ValueError("Each set of estimates has a model of its own.")
        name = groups_of(stops[0]).names[place]
        return name, stacked([groups_of(stop).summaries[place] for stop in stops])
    groups = groups_of(scenario)
    if not 0 <= place < len(groups):
        raise ValueError(f"A group's place must be from 0 to {len(groups) - 1}.")
    return groups.names[place], groups.summaries[place]


@remembered
def pair_of(
    scenario: Scenario, a: int, b: int, priors: tuple[NamedPrior, NamedPrior] | None = None
) -> Pair:
    """Two groups, which both start from the focused prior unless each is given its own."""
    of_a, of_b = priors or (scenario.prior, scenario.prior)
    first, second = _group(scenario, a), _group(scenario, b)
    beliefs = _posterior(scenario, of_a, *first), _posterior(scenario, of_b, *second)
    return Pair((first[0], second[0]), *beliefs, scenario.j)


@remembered
def ranking_of(scenario: Scenario, places: tuple[int, ...]) -> Ranking:
    """Some of the groups, which all start from the focused prior."""
    prior, data = group_prior(scenario, scenario.prior), groups_of(scenario).summaries[list(places)]
    if not (isinstance(prior, Conjugate) and np.all(prior.proper)):
        for place in places:
            _posterior(scenario, scenario.prior, *_group(scenario, place))
    return Ranking(prior, data, scenario.j)


@remembered
def hierarchy_of(groups: Groups) -> Hierarchy:
    return Hierarchy(groups.model, groups.summaries)
