"""The sets of numbers that can describe one conjugate prior, such as its mean and strength."""

from dataclasses import replace

from bayesviz.analysis.updating import with_mean_and_sd
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.prior import ConjugatePrior, Spelling
from bayesviz.stats.core.quantity import POSITIVE, SHAPE, Quantity, decades

TEXTBOOK, PLAIN, MOMENTS = "Textbook hyperparameters", "Mean and strength", "Mean and sd"
STRENGTHS = (0.1, 1000)


def spellings_for(scenario: Scenario) -> dict[str, Spelling]:
    """Each way to set a prior for the scenario's parameter, by the name that links store."""
    model, j, typical = scenario.model, scenario.j, scenario.typical
    parameter = model.point_field(typical, j)
    span = (0.01, 0.99) if parameter.typical == (0, 1) else parameter.typical
    mean = replace(parameter, name=f"mean {j}", meaning="prior mean", typical=span)
    size = f"prior sample size in {model.kind.units}"
    in_plain_terms = Spelling[ConjugatePrior](
        (mean, Quantity("strength", "Strength", size, SHAPE, STRENGTHS, log=True)),
        lambda old: {mean.name: old.marginal(j).mean(), "strength": model.strength(old, j)},
        lambda old, new: (
            model.from_mean(new[mean.name], new["strength"], j, Conjugate(model, old)).distribution
        ),
    )
    reach = typical[j] if parameter.log else (span[1] - span[0]) / 4
    spreads = (0.005, 0.45) if parameter.typical == (0, 1) else decades(reach, 2, 1)
    sd = Quantity(f"sd {j}", "sd", "prior standard deviation", POSITIVE, spreads, log=True)
    by_moments = Spelling[ConjugatePrior](
        (mean, sd),
        lambda old: {mean.name: old.marginal(j).mean(), sd.name: old.marginal(j).std()},
        lambda old, new: (
            with_mean_and_sd(Conjugate(model, old), j, new[mean.name], new[sd.name]).distribution
        ),
    )
    textbook = Spelling[ConjugatePrior](
        model.hyper_fields(typical), lambda old: old.values, lambda _, new: model.family(**new)
    )
    return {
        TEXTBOOK: textbook,
        PLAIN: in_plain_terms,
        MOMENTS: by_moments,
        **model.spellings(typical),
    }
