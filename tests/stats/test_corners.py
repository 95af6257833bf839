"""In every corner, all that a page asks of a distribution is finite, ordered and true."""

import numpy as np
import pytest

import bayesviz as bv
from tests.stats.cases import (
    every_model,
    forecasts,
    lopsided,
    marginals,
    observations,
    priors,
    with_priors,
)

few_priors = with_priors("conj", "points", "spike", "one-sided", "free", "pinned 1")


def assert_drawable(distribution):
    low, high = distribution.bulk()
    assert np.isfinite([low, high]).all()
    x = distribution.outline(24)
    assert np.isfinite(x).all()
    _, masses = distribution.atoms()
    if masses.sum() < 1 - 1e-3:
        assert low < high
    probe = np.linspace(low, high, 5)
    probe = np.round(probe) if distribution.counts else probe
    assert not np.isnan([distribution.pdf(probe), distribution.pmf(probe)]).any()
    below = distribution.cdf(probe)
    assert np.all(np.diff(below) >= -1e-7)
    assert below + distribution.sf(probe) == pytest.approx(1, abs=1e-4)
    assert 0 <= distribution.between(low, high) <= 1


def assert_sound(distribution):
    assert_drawable(distribution)
    low, high = distribution.interval(0.9)
    assert low <= high
    ends = np.nextafter([low, high], [-np.inf, np.inf])
    assert distribution.between(*ends) >= 0.9 - 1e-3
    if distribution.approximate:
        return
    pieces = np.array(distribution.hdi(0.9))
    assert len(pieces)
    assert np.all(np.diff(pieces.ravel().clip(-1e300, 1e300)) >= 0)
    assert not np.isnan(distribution.modes()).any()


def assert_usable(belief, horizons=(1, 1e10)):
    distributions = marginals(belief)
    for distribution in distributions[:1] + distributions[1:][-1:]:
        assert_sound(distribution)
    for m in horizons:
        distributions = forecasts(belief, m)
        for distribution in distributions[:1] + distributions[1:][-1:]:
            assert_drawable(distribution)


def repeated(model, data, n):
    return model.rows(data).pooled().scaled(n / len(data))


@few_priors
def test_no_data_change_nothing(prior):
    assert prior.log_evidence([]) == 0
    assert repr(prior.update([])) == repr(prior)
    assert prior.path([]).marginal().mean() == pytest.approx([prior.marginal().mean()])


@few_priors
@pytest.mark.parametrize(("distinct", "n"), [(1, 1), (1, 1e9), (10, 1e9)])
def test_one_observation_or_a_billion_even_if_all_alike(prior, distinct, n):
    s = repeated(prior.model, observations(prior.model, distinct), n)
    assert np.isfinite(prior.log_evidence_of(s))
    assert_usable(prior.absorb(s))


def with_log_fields(model, value):
    """The prior whose scale-like hyperparameters are each this far above their floor."""
    h = lopsided(model).distribution.values
    for field in model.hyper_fields(np.array(model.default_point)):
        if field.log:
            h = field.write(h, value + (model.kind.width - 1) * (field.name == "df"))
        elif len(field.index) == 2:
            h = field.write(h, 0)
    return model.prior(**h)


@every_model
@pytest.mark.parametrize("value", [0.001, 1e9])
@pytest.mark.parametrize("kind", ["whole", "one-sided", "spike and slab"])
def test_shapes_of_a_thousandth_and_of_a_billion(model, value, kind):
    prior, cut = with_log_fields(model, value), lopsided(model).marginal().median()
    if kind == "one-sided":
        prior = prior.truncate(low=cut)
    if kind == "spike and slab":
        prior = bv.mix([prior.truncate(cut, cut), prior])
    data = observations(model, 3)
    assert np.isfinite(prior.log_evidence(data))
    assert_usable(prior, horizons=(1, 1e6))
    assert_usable(prior.update(data), horizons=(10,))
    assert np.isfinite(prior.path(data).marginal().bulk()).all()
    assert not np.isnan(prior.path(data).marginal().interval()).any()
    assert not np.isnan(prior.sample(50)).any()


@every_model
@pytest.mark.parametrize("n", [1e3, 1e9])
def test_a_prior_that_rules_out_the_data_piles_up_at_its_nearest_edge(model, n):
    whole = lopsided(model)
    s = repeated(model, observations(model, 50), n)
    fit = model.best_fit(s)[0]
    above = whole.truncate(low=fit).marginal()
    low, high = above.ppf([0.6, 0.9])
    kinds = [whole.truncate(low, high), whole.truncate(low=low)]
    if len(model.parameters) == 1:
        kinds.append(model.free_form([fit / 2, low, high], [0, 0, 1]))
    for prior in kinds:
        distribution = prior.absorb(s).marginal()
        assert low <= distribution.mean() < low + (high - low) * 200 / n
        assert distribution.cdf(distribution.ppf([0.05, 0.5, 0.95])) == pytest.approx(
            [0.05, 0.5, 0.95], abs=1e-3
        )
        assert 0.3 < distribution.std() / (distribution.mean() - low) < 1.5
        assert distribution.between(*distribution.bulk()) > 0.99
        assert_usable(prior.absorb(s), horizons=(10,))


@every_model
def test_data_a_billion_away_from_the_prior(model):
    if model.kind.choices:
        pytest.skip("these data are bounded")
    data = observations(model) + 1e9
    for kind in priors(model).keys() - {
        f"{k} {j}" for k in ("pinned", "truncated") for j in (2, 3)
    }:
        prior = priors(model)[kind]
        assert np.isfinite(prior.log_evidence(data)), kind
        assert_usable(prior.update(data), horizons=(2,))
