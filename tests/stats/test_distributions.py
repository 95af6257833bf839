"""Each marginal and predictive agrees with itself, with quadrature and with simulation."""

from functools import cache

import numpy as np
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose

import bayesviz as bv
from tests.stats.cases import (
    assert_drawn_from,
    every_prior,
    every_route,
    forecasts,
    marginals,
    observations,
    replicate,
)

NODES, WEIGHTS = np.polynomial.legendre.leggauss(12)


@cache
def distributions(prior):
    posterior = prior.update(observations(prior.model))
    predictions = forecasts(posterior, 4)
    return [*marginals(posterior), predictions[0], *predictions[1:][-1:]]


@every_prior
def test_draws_follow_the_marginals_and_their_data_the_predictives(prior):
    model, rng = prior.model, RandomState(0)
    theta = prior.sample(4000, rng)
    for j, distribution in enumerate(marginals(prior)):
        assert_drawn_from(distribution, theta[:, j])
    future = replicate(model, theta, 3, rng)
    for k, distribution in enumerate(forecasts(prior, 3)):
        assert_drawn_from(distribution, model.observed(future, k))


@every_prior
def test_tails_quantiles_and_moments_follow_from_the_density_and_masses(prior):
    for distribution in distributions(prior):
        q = np.array([1e-7, 1e-5, 1e-3, 0.03, 0.2, 0.5, 0.8, 0.97, 0.999, 1 - 1e-5, 1 - 1e-7])
        x = distribution.ppf(q)
        below = distribution.cdf(x)
        assert_allclose(below + distribution.sf(x), 1, atol=1e-7)
        assert np.all((below > q * (1 - 1e-5)) & (below - distribution.pmf(x) < q * (1 + 1e-5)))

        if distribution.counts:
            points = np.arange(x[0], x[-1] + 1)
            mass = distribution.pmf(points)
        else:
            edges = np.unique(np.clip(np.append(x, distribution.outline(12)), x[0], x[-1]))
            half = np.diff(edges)[:, None] / 2
            inner = edges[:-1, None] + half * (NODES + 1)
            points = np.append(inner, distribution.atoms()[0])
            mass = np.append(distribution.pdf(inner) * half * WEIGHTS, distribution.atoms()[1])
        assert mass.sum() == pytest.approx(1, abs=1e-5)
        assert mass[points <= x[5]].sum() == pytest.approx(below[5], abs=1e-5)
        assert mass @ points == pytest.approx(
            distribution.mean(), abs=(1e-3 + distribution.error) * distribution.std() + 1e-12
        )
        assert mass @ (points - distribution.mean()) ** 2 == pytest.approx(
            distribution.var(), rel=0.02 + 5 * distribution.error
        )


@every_route
def test_the_highest_density_region_holds_its_level_and_the_top_mode(prior):
    for distribution in (
        distributions(prior)[-2:] if len(prior.model.parameters) < 3 else distributions(prior)[:1]
    ):
        pieces = distribution.hdi(0.8)
        held = sum(distribution.between(low, high) for low, high in pieces)
        if distribution.counts or len(distribution.atoms()[0]):
            assert held >= 0.8 - 1e-7
        else:
            assert held == pytest.approx(0.8, abs=1e-6)
            x = distribution.outline()
            inside = np.any([(x >= low) & (x <= high) for low, high in pieces], axis=0)
            assert distribution.pdf(x[inside]).min() >= distribution.pdf(x[~inside]).max() * (
                1 - 1e-6
            )
            assert distribution.pdf(distribution.modes()).max() >= distribution.pdf(x).max() * (
                1 - 1e-9
            )
        assert any(low <= mode <= high for low, high in pieces for mode in distribution.modes())


@every_route
def test_a_distribution_beats_its_twin_half_the_time(prior):
    for distribution in distributions(prior)[-1:]:
        gap = bv.difference(distribution, distribution)
        assert gap.sf(0) + gap.pmf(0) / 2 == pytest.approx(0.5, abs=1e-5)
        assert gap.between(*gap.interval(0.9)) >= 0.9 - 1e-6


@every_route
def test_a_square_root_keeps_probabilities_along_a_path(prior):
    path = prior.path(observations(prior.model)[:2])
    for distribution in marginals(path)[-1], path.predictive(2):
        if np.all(distribution.support[0] >= 0):
            x = distribution.ppf(0.7)
            assert_allclose(
                distribution.transform("square root").cdf(np.sqrt(x)), distribution.cdf(x), 1e-5
            )
            assert_allclose(
                distribution.transform("square root").pmf(np.sqrt(x)), distribution.pmf(x), 1e-6
            )
