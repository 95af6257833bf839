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
def laws(prior):
    posterior = prior.update(observations(prior.model))
    predictions = forecasts(posterior, 4)
    return [*marginals(posterior), predictions[0], *predictions[1:][-1:]]


@every_prior
def test_draws_follow_the_marginals_and_their_data_the_predictives(prior):
    model, rng = prior.model, RandomState(0)
    theta = prior.sample(4000, rng)
    for j, law in enumerate(marginals(prior)):
        assert_drawn_from(law, theta[:, j])
    future = replicate(model, theta, 3, rng)
    for k, law in enumerate(forecasts(prior, 3)):
        assert_drawn_from(law, model.observed(future, k))


@every_prior
def test_tails_quantiles_and_moments_follow_from_the_density_and_masses(prior):
    for law in laws(prior):
        q = np.array([1e-7, 1e-5, 1e-3, 0.03, 0.2, 0.5, 0.8, 0.97, 0.999, 1 - 1e-5, 1 - 1e-7])
        x = law.ppf(q)
        below = law.cdf(x)
        assert_allclose(below + law.sf(x), 1, atol=1e-7)
        assert np.all((below > q * (1 - 1e-5)) & (below - law.pmf(x) < q * (1 + 1e-5)))

        if law.counts:
            points = np.arange(x[0], x[-1] + 1)
            mass = law.pmf(points)
        else:
            edges = np.unique(np.clip(np.append(x, law.outline(12)), x[0], x[-1]))
            half = np.diff(edges)[:, None] / 2
            inner = edges[:-1, None] + half * (NODES + 1)
            points = np.append(inner, law.atoms()[0])
            mass = np.append(law.pdf(inner) * half * WEIGHTS, law.atoms()[1])
        assert mass.sum() == pytest.approx(1, abs=1e-5)
        assert mass[points <= x[5]].sum() == pytest.approx(below[5], abs=1e-5)
        assert mass @ points == pytest.approx(
            law.mean(), abs=(1e-3 + law.error) * law.std() + 1e-12
        )
        assert mass @ (points - law.mean()) ** 2 == pytest.approx(
            law.var(), rel=0.02 + 5 * law.error
        )


@every_route
def test_the_highest_density_region_holds_its_level_and_the_top_mode(prior):
    for law in laws(prior)[-2:] if len(prior.model.parameters) < 3 else laws(prior)[:1]:
        pieces = law.hdi(0.8)
        held = sum(law.between(low, high) for low, high in pieces)
        if law.counts or len(law.atoms()[0]):
            assert held >= 0.8 - 1e-7
        else:
            assert held == pytest.approx(0.8, abs=1e-6)
            x = law.outline()
            inside = np.any([(x >= low) & (x <= high) for low, high in pieces], axis=0)
            assert law.pdf(x[inside]).min() >= law.pdf(x[~inside]).max() * (1 - 1e-6)
            assert law.pdf(law.modes()).max() >= law.pdf(x).max() * (1 - 1e-9)
        assert any(low <= mode <= high for low, high in pieces for mode in law.modes())


@every_route
def test_a_law_beats_its_twin_half_the_time(prior):
    for law in laws(prior)[-1:]:
        gap = bv.difference(law, law)
        assert gap.sf(0) + gap.pmf(0) / 2 == pytest.approx(0.5, abs=1e-5)
        assert gap.between(*gap.interval(0.9)) >= 0.9 - 1e-6


@every_route
def test_a_square_root_keeps_probabilities_along_a_path(prior):
    path = prior.path(observations(prior.model)[:2])
    for law in marginals(path)[-1], path.predictive(2):
        if np.all(law.support[0] >= 0):
            x = law.ppf(0.7)
            assert_allclose(law.transform("square root").cdf(np.sqrt(x)), law.cdf(x), 1e-5)
            assert_allclose(law.transform("square root").pmf(np.sqrt(x)), law.pmf(x), 1e-6)
