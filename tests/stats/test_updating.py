"""Bayes' theorem holds for every model and every kind of prior."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.random import RandomState
from numpy.testing import assert_allclose
from scipy import special

import bayesviz as bv
from tests.stats.cases import every_model, every_prior, lopsided, observations, priors, replicate


def fingerprint(belief):
    """Beliefs that give the same evidence to several fresh data sets are the same belief."""
    return [belief.log_evidence(observations(belief.model, n, seed=n)) for n in (1, 2, 9)]


@every_prior
def test_one_at_a_time_in_any_order_equals_all_at_once(prior):
    data = observations(prior.model)
    belief, log_evidence = prior, 0
    for row in RandomState(0).permutation(len(data)):
        log_evidence += belief.log_evidence(data[[row]])
        belief = belief.update(data[[row]])
    assert_allclose(fingerprint(belief), fingerprint(prior.update(data)), rtol=1e-9)
    assert_allclose(log_evidence, prior.log_evidence(data), rtol=1e-9)


@every_model
@settings(derandomize=True, database=None, deadline=None, max_examples=12)
@given(seed=st.integers(0, 10**6), n=st.integers(0, 30), cut=st.integers(0, 30), kind=st.data())
def test_any_split_of_the_data_gives_the_same_evidence(model, seed, n, cut, kind):
    prior = priors(model)[kind.draw(st.sampled_from(list(priors(model))))]
    data = observations(model, n, seed)
    in_two = prior.log_evidence(data[cut:]) + prior.update(data[cut:]).log_evidence(data[:cut])
    assert in_two == pytest.approx(prior.log_evidence(data), rel=1e-9, abs=1e-9)


@every_prior
def test_one_step_predictives_multiply_to_the_evidence(prior):
    model = prior.model
    if model.kind.width > 1:
        pytest.skip("a predictive is for one coordinate, and the evidence for all")
    data = observations(model, 4)
    rows, total, error = model.rows(data), 0, 1e-7
    for i in range(len(data)):
        k = np.argmax(rows[i].total)
        distribution, y = prior.update(data[:i]).predictive(of=k), model.observed(rows[i], k)
        total += distribution.logpmf(y) if distribution.counts else distribution.logpdf(y)
        error += distribution.error
    assert total == pytest.approx(prior.log_evidence(data), abs=error)


@every_prior
def test_evidence_and_posterior_are_the_prior_weighted_by_the_likelihood(prior):
    model, data = prior.model, observations(prior.model, 2)
    theta = prior.sample(4000, seed=4)
    logs = model.log_likelihood(theta, data)
    weights = special.softmax(logs)
    error = 4.5 * np.sqrt((weights**2).sum())
    estimate = special.logsumexp(logs) - np.log(len(theta))
    assert prior.log_evidence(data) == pytest.approx(estimate, abs=error)
    for j in range(len(model.parameters)):
        x = np.median(theta[:, j]) + 1e-12
        share = weights[theta[:, j] <= x].sum()
        assert prior.update(data).marginal(j).cdf(x) == pytest.approx(share, abs=error / 2)


@every_prior
def test_a_path_equals_the_loop(prior):
    data = observations(prior.model, 2)
    path, last = prior.path(data), prior.update(data)
    pairs = [(path.marginal(j), last.marginal(j)) for j in range(len(prior.model.parameters))]
    for batch, distribution in [*pairs, (path.predictive(3), last.predictive(3))]:
        close = {"rtol": 0.03 if distribution.approximate else 1e-5, "atol": 1e-9}
        low, high = distribution.interval(0.8)
        assert_allclose(np.array(batch.interval(0.8))[:, -1], [low, high], **close)
        assert_allclose(batch.mean()[-1], distribution.mean(), **close)
        assert_allclose(batch.pdf([[low], [high]])[:, -1], distribution.pdf([low, high]), **close)
        assert_allclose(batch.between(low, high)[-1], distribution.between(low, high), **close)
        assert np.shape(batch.bulk()) == (2, 3)
        assert batch.outline(24).shape[1:] == (3,)
        assert np.isfinite(batch.outline(24)).all()
    assert path.marginal().mean()[0] == pytest.approx(prior.marginal().mean())
    running = prior.model.rows(data).running()
    one_by_one = [prior.log_evidence(data[:n]) for n in range(3)]
    assert_allclose(prior.log_evidence_of(running), one_by_one, rtol=1e-9)


@every_model
def test_a_reference_prior_ends_proper_and_has_evidence_only_if_it_starts_so(model):
    data = observations(model, 60)
    for name in model.references:
        prior = model.reference(name)
        proper = prior.path(data).proper
        assert proper[-1]
        assert list(proper) == sorted(proper)
        assert_allclose(
            fingerprint(prior.update(data[:1]).update(data[1:])), fingerprint(prior.update(data))
        )
        if not proper[0]:
            for question in (prior.marginal, prior.predictive, prior.log_evidence):
                with pytest.raises(bv.ImproperError, match="improper"):
                    question()


@every_model
@pytest.mark.parametrize("kind", ["conjugate", "mixture", "one-sided", "spike and slab"])
def test_the_90_percent_interval_holds_a_drawn_parameter_90_percent_of_the_time(model, kind):
    prior, rng = priors(model)[kind], RandomState(0)
    theta = prior.sample(2000, rng)
    distribution = prior.absorb(replicate(model, theta, 5, rng)).marginal()
    low, high = distribution.interval(0.9)
    held = np.mean((low <= theta[:, 0]) & (theta[:, 0] <= high))
    # An interval that ends on a spike holds more than its level.
    promised = np.mean(distribution.between(low, high))
    assert promised == pytest.approx(0.9, abs=0.1 if kind == "spike and slab" else 1e-6)
    assert held == pytest.approx(promised, abs=0.025)


@every_model
def test_cutting_a_prior_in_two_and_mixing_the_halves_restores_it(model):
    whole, data = lopsided(model), observations(model)
    for j in range(len(model.parameters)):
        cut = whole.marginal(j).ppf(0.3)
        halves = [whole.truncate(high=cut, of=j), whole.truncate(low=cut, of=j)]
        restored = bv.mix(halves, [0.3, 0.7])
        assert restored.log_evidence(data) == pytest.approx(whole.log_evidence(data))
