"""What a model offers the pages beyond updating: fits, summaries, dealing and tempering."""

import numpy as np
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose

import bayesviz as bv
from tests.stats.cases import every_model, lopsided, observations, replicate, with_priors


def pooled(model, n=40):
    return model.rows(observations(model, n)).pooled()


def assert_same_data(first, second):
    for name in ("weight", "total", "scatter"):
        assert_allclose(getattr(first, name), getattr(second, name), rtol=1e-9, atol=1e-9)


@every_model
@pytest.mark.parametrize("n", [0, 1, 2, 40])
def test_a_summary_survives_the_sliders(model, n):
    s = pooled(model, n)
    assert_same_data(model.kind.from_summary(model.to_summary(s)), s)


@every_model
@pytest.mark.parametrize("sizes", [[1], [1, 1], [1] * 40, [25, 1, 14]])
def test_dealt_rows_pool_to_their_summary(model, sizes):
    s = pooled(model, sum(sizes))
    assert_same_data(model.kind.deal(s, np.array(sizes, float), RandomState(0)).pooled(), s)


@every_model
def test_no_point_beats_the_best_fit(model):
    s = pooled(model)
    rivals = lopsided(model).absorb(s).sample(500)
    assert model.log_likelihood_of(model.best_fit(s), s) > model.log_likelihood_of(rivals, s).max()
    for j in range(len(model.parameters)):
        assert model.profile(s, j).modes() == pytest.approx([model.best_fit(s)[j]])


@every_model
def test_under_a_flat_prior_the_mode_is_the_best_fit(model):
    s = pooled(model)
    assert_allclose(model.reference("flat").absorb(s).mode(), model.best_fit(s))


@every_model
@pytest.mark.parametrize("power", [0.5, 3])
def test_tempering_a_likelihood_is_scaling_the_data(model, power):
    flat, s, fresh = model.reference("flat"), pooled(model), observations(model, seed=9)
    tempered, scaled = flat.absorb(s).tempered(power), flat.absorb(s.scaled(power))
    assert tempered.log_evidence(fresh) == pytest.approx(scaled.log_evidence(fresh))


@with_priors("conjugate", "truncated 0", "free-form", "points")
def test_tempering_raises_density_ratios_to_the_power(prior):
    if len(prior.model.parameters) > 1:
        assert prior.tempered(2).marginal().std() < prior.marginal().std()
        return
    x = prior.marginal().ppf([0.1, 0.9])
    before, after = (
        distribution.pdf(x) + distribution.pmf(x)
        for distribution in (prior.marginal(), prior.tempered(2).marginal())
    )
    assert after[0] / after[1] == pytest.approx((before[0] / before[1]) ** 2)


@with_priors("conjugate", "points", "one-sided", "free-form")
def test_the_evidence_of_a_fraction_of_the_data_obeys_the_chain_rule(prior):
    half = pooled(prior.model, 3).scaled(0.5)
    in_two = prior.log_evidence_of(half) + prior.absorb(half).log_evidence_of(half)
    assert in_two == pytest.approx(prior.log_evidence_of(half + half))


@every_model
def test_a_prior_in_plain_terms_has_what_was_asked(model):
    like = lopsided(model)
    for j in range(len(model.parameters)):
        low, high = like.marginal(j).ppf([0.3, 0.8])
        prior = model.from_mean(low, 7, of=j, like=like)
        assert prior.marginal(j).mean() == pytest.approx(low)
        assert prior.strength(j) == pytest.approx(7)
        prior = model.from_quantiles({0.1: low, 0.6: high}, of=j, like=like)
        assert prior.marginal(j).cdf([low, high]) == pytest.approx([0.1, 0.6])


@every_model
def test_a_longer_simulation_begins_with_the_shorter(model):
    assert np.array_equal(observations(model, 20)[:5], observations(model, 5))


def test_ellipses_hold_their_level():
    model, rng = bv.MultivariateNormal(2), RandomState(0)
    belief = model.prior(mean=[1, -2], kappa=2, df=4, scale=[[3, -1], [-1, 1]])
    theta = belief.sample(20000, rng)
    draws = {"mean": theta[:, :2], "next observation": replicate(model, theta, 1, rng).total}
    for name, ring in belief.distribution.regions(0, 0.9).items():
        corners = np.transpose(ring)
        sides, reach = np.diff(corners, axis=0), draws[name][:, None] - corners[:-1]
        turns = np.sign(sides[:, 0] * reach[..., 1] - sides[:, 1] * reach[..., 0])
        assert np.mean(np.ptp(turns, axis=1) == 0) == pytest.approx(0.9, abs=0.01)
