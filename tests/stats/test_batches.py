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
        distributions = (
            belief.marginal(),
            belief.marginal(last),
            after.marginal(last),
            after.predictive(3),
        )
        return [
            belief.log_evidence_of(data),
            *after.mode().T,
            *(distribution.std() for distribution in distributions),
        ]

    for field in model.hyper_fields(np.array(model.default_point)):
        stops = field.read(prior.distribution.values) * np.array([0.9, 1, 1.2])
        singles = [model.prior(**field.write(prior.distribution.values, stop)) for stop in stops]
        values = {name: [one.distribution.values[name] for one in singles] for name in names}
        batch = replace(prior, distribution=model.family(**values))
        assert_allclose(readings(batch), np.transpose([readings(one) for one in singles]))
        assert batch[2].hyperparameters == singles[2].hyperparameters


coin = bv.Binomial()
STOPS = {
    "a truncated prior's shape": lambda v: coin.prior(alpha=20 * v, beta=2).truncate(0.3, 0.8),
    "a truncated prior's end": lambda v: coin.prior(alpha=3, beta=2).truncate(v, 0.95),
    "an improper prior's end": lambda v: coin.reference("Haldane").truncate(v, 0.95),
    "a drawing's edge": lambda v: coin.free_form(np.linspace(0.05, v, 4), [0, 2, 0, 1]),
    "a drawing's heights": lambda v: coin.free_form([0, 0.3, 0.6, 1], [v > 0.2, 0, v, 1]),
    "a mixture's weight": lambda v: bv.mix([coin.points([0.5]), coin.weak_prior()], [v - 0.1, 1]),
    "a mixture's part": lambda v: bv.mix([coin.weak_prior().truncate(v), coin.points([0.5])]),
    "a normal's mean": lambda v: bv.Normal().prior(mean=v, kappa=1, shape=3, scale=1).truncate(0),
}


@pytest.mark.parametrize("name", STOPS)
def test_the_stops_of_any_kind_of_prior_are_one_batch(name):
    singles, data = [STOPS[name](v) for v in (0.1, 0.4, 0.9)], [1, 0, 1, 1, 0]

    def readings(belief):
        after = belief.update(data)
        last, new = after.marginal(len(belief.model.parameters) - 1), after.predictive(4)
        found = [belief.log_evidence(data), belief.marginal().mean(), last.std(), last.ppf(0.3)]
        return [*found, new.cdf(2), new.std(), new.isf(0.1)]

    batch = singles[0].joined(singles)
    assert_allclose(readings(batch), np.transpose([readings(one) for one in singles]), 1e-6)
    assert singles[0].joined([*singles, coin.points([0.2])]) is None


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
