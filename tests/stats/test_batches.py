"""A batch of beliefs answers as each of them does alone."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose

import bayesviz as bv
from tests.stats.cases import assert_drawn_from, every_model, lopsided, observations, with_priors


@every_model
def test_a_slider_s_stops_are_one_batch(model):
    prior, data = lopsided(model), model.rows(observations(model)).pooled()
    last, names = len(model.parameters) - 1, prior.distribution.values

    def readings(belief):
        after = belief.absorb(data)
        laws = belief.marginal(), belief.marginal(last), after.marginal(last), after.predictive(3)
        return [belief.log_evidence_of(data), *after.mode().T, *(law.std() for law in laws)]

    for field in model.hyper_fields(np.array(model.default_point)):
        stops = field.read(prior.distribution.values) * np.array([0.9, 1, 1.2])
        singles = [model.prior(**field.write(prior.distribution.values, stop)) for stop in stops]
        values = {name: [one.distribution.values[name] for one in singles] for name in names}
        batch = replace(prior, distribution=model.family(**values))
        assert_allclose(readings(batch), np.transpose([readings(one) for one in singles]))
        assert batch[2].hyperparameters == singles[2].hyperparameters


@with_priors("conjugate", "points", "spike", "one-sided", "free-form")
def test_each_belief_of_a_batch_draws_its_own_point(prior):
    model = prior.model
    running = model.rows(observations(model)).running()
    theta = prior.absorb(running[np.tile([0, -1], 400)]).draw_each(RandomState(0))
    for step, belief in enumerate([prior, prior.absorb(running[-1])]):
        for index in {0, len(model.parameters) - 1}:
            assert_drawn_from(belief.marginal(index), theta[step::2, index])


@every_model
def test_a_spelling_writes_what_it_reads(model):
    prior = lopsided(model).distribution
    for spelling in model.spellings(np.array(model.default_point)).values():
        assert spelling.write(prior, spelling.read(prior)).values == pytest.approx(prior.values)


def test_the_closed_form_modes_are_the_marginal_s_highest_peaks():
    shapes = [0.5, 1, 3]
    beliefs = [bv.Binomial().prior(alpha=a, beta=b) for a in shapes for b in shapes]
    beliefs += [bv.Poisson().prior(shape=a, rate=2) for a in shapes]
    beliefs += [bv.NormalVariance(mean=0).prior(shape=a, scale=2) for a in shapes]
    assert_allclose([b.mode()[0] for b in beliefs], [b.marginal().mode() for b in beliefs])
