"""The posterior predictive against the plug-in, and against the real data."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError, checking, prediction
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import NO_DATA
from bayesviz.stats.dataset import Dataset
from tests.stats.cases import assert_drawn_from, every_model, lopsided, observations, with_priors

coin = bv.Binomial()


def plug_in(name, prior, s, m):
    theta = prediction.estimate(name, prior.absorb(s), s, 0)
    return prior.model.sampling(theta, np.float64(m), 0)


@pytest.mark.parametrize(("m", "share"), [(10, 0.923), (100, 0.649), (1000, 0.239)])
def test_what_the_plug_in_really_covers(m, share):
    chapter = Scenario.from_example("chapter")
    found = prediction.by_horizon(chapter.posterior, np.array([2 / 3]), 0, 0.95)[m].coverage
    low, high = stats.binom.interval(0.95, m, 2 / 3)
    assert found == pytest.approx(stats.betabinom.pmf(np.arange(low, high + 1), m, 16, 8).sum())
    assert found == pytest.approx(share, abs=5e-4)


def test_a_light_spike_is_not_the_map():
    prior = bv.mix([coin.points([0.5]), coin.prior(alpha=1, beta=1)])
    assert plug_in("MAP", prior, coin.rows(90, trials=100).pooled(), 10).mean() == pytest.approx(9)


def test_coverage_at_a_batch_of_levels():
    model, levels = bv.NormalMean(sd=2), np.array([0.5, 0.8, 0.99])
    found = prediction.Predictions.of(
        None, model.prior(mean=1, sd=3), model.nothing, 4, 0, level=levels
    )
    half = stats.norm.isf((1 - levels) / 2) * 4
    assert found.coverage == pytest.approx(1 - 2 * stats.norm.sf(half / np.hypot(4, 12)))


@pytest.mark.parametrize(
    ("model", "k", "symbols"),
    [
        (coin, 0, [0]),
        (bv.Normal(), 0, [0, 1]),
        (bv.Multinomial(["a", "b", "c"]), 1, [1]),
        (bv.MultivariateNormal(["a", "b"]), 1, [1, 3]),
    ],
)
def test_only_the_entries_that_matter_are_plugged_in(model, k, symbols):
    assert prediction.entries_used(model, k) == symbols


def test_the_three_estimates():
    s = coin.rows(14, trials=20).pooled()
    posterior = coin.prior(alpha=2, beta=5).absorb(s)
    found = [prediction.estimate(name, posterior, s, 0)[0] for name in prediction.ESTIMATES]
    assert found == pytest.approx([16 / 27, 15 / 25, 14 / 20])


@pytest.mark.parametrize(
    ("name", "prior", "values"),
    [
        ("MLE", coin.prior(alpha=2, beta=2), []),
        ("MAP", coin.prior(alpha=1, beta=1), []),
        ("MAP", coin.prior(alpha=0.5, beta=0.5), []),
        ("MLE", lopsided(bv.Normal()), [3]),
        ("MLE", lopsided(bv.Exponential()), [0]),
        ("posterior mean", bv.NormalVariance(mean=0).prior(shape=0.1, scale=1), [1]),
    ],
)
def test_an_estimate_that_does_not_exist_is_explained(name, prior, values):
    with pytest.raises(NoAnswerError):
        plug_in(name, prior, prior.model.rows(values).pooled(), 1)


def test_the_predictive_is_not_always_wider():
    prior, s = coin.prior(alpha=2, beta=20), coin.rows(5, trials=10).pooled()
    assert sum(prediction.variance_split(prior.absorb(s), 10, 0)) == pytest.approx(2.175, abs=5e-4)
    assert plug_in("MLE", prior, s, 10).var() == pytest.approx(2.5)
    one = plug_in("posterior mean", prior, s, 1)
    assert one.pmf([0, 1]) == pytest.approx(prior.absorb(s).predictive(1).pmf([0, 1]))


def test_future_observations_share_the_parameter():
    belief = bv.Poisson().prior(shape=14, rate=5)
    assert prediction.variance_split(belief, 5, 0) == pytest.approx((14, 14))
    assert 5 * belief.predictive(1).var() == pytest.approx(16.8)


@with_priors("conjugate", "points", "spike and slab", "one-sided", "free-form")
def test_variance_split_against_the_distribution_of_total_variance(prior):
    posterior = prior.update(observations(prior.model, 30))
    if posterior.predictive().simulated:
        with pytest.raises(NoAnswerError, match="simulated"):
            prediction.variance_split(posterior, 7, 0)
        return
    distributions = prior.model.sampling(posterior.sample(4000), np.float64(7), 0)
    noise, uncertainty = prediction.variance_split(posterior, 7, 0)
    means, variances = (
        np.broadcast_to(x, 4000) for x in (distributions.mean(), distributions.var())
    )
    for found, draws in (noise, variances), (uncertainty, (means - means.mean()) ** 2):
        assert found == pytest.approx(draws.mean(), abs=5 * draws.std() / 4000**0.5 + 2e-3 * noise)


def test_variance_split_at_its_extremes():
    assert prediction.variance_split(coin.points([0.3]), 50, 0) == (pytest.approx(10.5), 0)
    _, uncertainty = prediction.variance_split(coin.prior(alpha=7e8, beta=3e8), 10, 0)
    assert uncertainty == pytest.approx(100 * 0.21 / 1e9, rel=1e-5)
    with pytest.raises(NoAnswerError, match="no finite variance"):
        prediction.variance_split(bv.Exponential().prior(shape=1.5, rate=1), 3, 0)


def checked(name, statistic):
    scenario = Scenario.from_example(name)
    assert statistic in checking.statistics_for(scenario.data)
    return checking.replicate(scenario.posterior, scenario.data, 0).check(statistic)


def test_replicates_expose_newcombs_outliers():
    check = checked("newcomb", "minimum")
    assert (check.observed, check.tail) == (-44, (0, "low"))
    assert checked("newcomb", "standard deviation").tail[0] > 100


def test_replicates_expose_the_coal_series():
    check = checked("coal", "variance over mean")
    assert check.observed > 1.5
    assert np.median(check.replicated) == pytest.approx(1, abs=0.03)
    for count, side in check.tail, checked("coal", "correlation of neighbours").tail:
        assert (count < 5, side) == (True, "high")
    assert checked("horse-kicks", "total").tail[0] > 300


@every_model
@pytest.mark.parametrize("rows_known", [True, False])
def test_replicated_totals_follow_the_predictive(model, rows_known):
    rows = model.rows(observations(model, 8))
    data = Dataset.of_rows(model, rows) if rows_known else Dataset(model, rows.pooled())
    posterior = lopsided(model).absorb(data.summary)
    check = checking.replicate(posterior, data, 0).check("total")
    assert check.observed == pytest.approx(rows.total[:, 0].sum())
    assert_drawn_from(posterior.predictive(8), check.replicated)


def test_ties_count_on_both_sides():
    assert checking.Check(1, np.array([0, 1, 1, 2, 3])).tail == (3, "low")


def test_too_few_replicates_give_no_verdict():
    assert checking.Check(9, np.arange(5.0)).fit == "unknown"
    assert checking.Check(2, np.arange(5.0)).fit == "unknown"


@pytest.mark.parametrize(
    ("observed", "fit"), [(2, "surprising"), (50, "unusual"), (951, "unusual"), (400, "ordinary")]
)
def test_only_data_well_inside_the_replicates_are_called_ordinary(observed, fit):
    assert checking.Check(observed, np.arange(1.0, 1001)).fit == fit


def test_a_made_up_order_is_not_checked():
    assert checking.statistics_for(Scenario.from_example("chapter").data) == ["total"]
    shuffled = Scenario.from_example("aircon").data
    assert "correlation of neighbours" not in checking.statistics_for(shuffled)
    empty = Scenario.from_example("coal").with_data(NO_DATA)
    with pytest.raises(NoAnswerError):
        checking.replicate(empty.posterior, empty.data, 0)
