"""Priors with small shapes, wide spreads or lopsided counts, whole and cut on one side."""

from itertools import cycle

import numpy as np
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose

import bayesviz as bv
from tests.stats.cases import (
    MODELS,
    assert_drawn_from,
    assert_near_simulated,
    halved,
    lopsided,
    marginals,
    observations,
)

# Taken in turn by a model's shapes, scales and counts.
SIZES = {"vague": [0.2], "small then large": [0.3, 300], "large then small": [300, 0.3]}
LEVELS = np.array([0.001, 0.025, 0.2, 0.5, 0.8, 0.975, 0.999])


def with_sizes(model, sizes):
    h, sizes = lopsided(model).distribution.values, cycle(sizes)
    for field in model.hyper_fields(np.array(model.default_point)):
        if field.log:
            h = field.write(h, next(sizes) + (model.kind.width - 1) * (field.name == "df"))
    if "df" in h:
        sd = np.sqrt(np.diag(h["scale"]))
        h["scale"] = np.outer(sd, sd) * (0.9 + 0.1 * np.eye(model.kind.width))
    return model.prior(**h)


every_vague_prior = pytest.mark.parametrize(
    "whole",
    [
        pytest.param(with_sizes(model, sizes), id=f"{name}-{kind}")
        for name, model in MODELS.items()
        for kind, sizes in SIZES.items()
    ],
)


def first_and_last(model):
    return sorted({0, len(model.parameters) - 1})


def whole_and_cut(whole):
    yield whole
    for j in first_and_last(whole.model):
        cut = whole.marginal(j).ppf(0.3)
        yield whole.truncate(high=cut, of=j)
        yield whole.truncate(low=cut, of=j)


@every_vague_prior
def test_draws_follow_the_marginals_and_their_data_the_predictives(whole):
    model, rng = whole.model, RandomState(0)
    for prior in whole_and_cut(whole):
        theta = prior.sample(4000, rng)
        for j, distribution in enumerate(marginals(prior)):
            assert_drawn_from(distribution, theta[:, j])
        totals = model.generate(theta, np.full(len(theta), 3.0), rng)
        for k, outcome in enumerate(model.outcomes):
            if outcome.is_total:
                assert_drawn_from(prior.predictive(3, k), totals[:, outcome.coordinate])


@every_vague_prior
def test_quantiles_invert_the_cdf(whole):
    for prior in whole_and_cut(whole):
        distributions = [prior.marginal(j) for j in first_and_last(whole.model)]
        for distribution in *distributions, prior.predictive(3, len(whole.model.outcomes) - 1):
            x = distribution.ppf(LEVELS)
            before, after = np.nextafter(x, -np.inf), np.nextafter(x, np.inf)
            assert np.all(distribution.cdf(before) < LEVELS + 1e-6)
            assert np.all(distribution.cdf(after) > LEVELS - 1e-6)


@every_vague_prior
def test_the_halves_of_a_prior_restore_its_path_and_its_predictive(whole):
    model = whole.model

    def distributions(belief):
        path = belief.path(observations(model, 1))
        return *marginals(path), belief.predictive(30, len(model.outcomes) - 1)

    for j in first_and_last(model):
        for distribution, exact in zip(
            distributions(halved(whole, j)), distributions(whole), strict=True
        ):
            x = exact.ppf(LEVELS[:, None])
            if distribution.simulated:
                assert_near_simulated(distribution, exact, x)
                continue
            assert_allclose(distribution.cdf(x), exact.cdf(x), atol=1e-4, rtol=0)
            assert_allclose(distribution.pdf(x), exact.pdf(x), rtol=1e-2)
            assert_allclose(
                [distribution.mean(), distribution.var()], [exact.mean(), exact.var()], 1e-3, 1e-9
            )


@pytest.mark.parametrize("alpha", [[0.001] * 3, [0.001, 0.001, 2], [5, 0.001, 0.001]])
def test_chances_that_round_to_0_or_1_keep_their_probability(alpha):
    whole = bv.Multinomial(3).prior(alpha=alpha)
    parts = [whole.truncate(high=0.3), whole.truncate(low=0.3)]
    halves = bv.mix(parts, [whole.marginal().cdf(0.3), whole.marginal().sf(0.3)])
    x, counts = [1e-200, 1e-30, 0.01, 0.5, 0.9, 1 - 1e-10], np.arange(10)
    for read, at in (lambda b: b.marginal(1), x), (lambda b: b.predictive(10, 1), counts):
        distribution = read(halves)
        assert_allclose(distribution.cdf(at), read(whole).cdf(at), atol=1.5 * distribution.error)
