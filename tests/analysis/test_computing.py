"""Each way to compute a posterior, against published figures and exact answers."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.computing import metropolis as walk
from bayesviz.analysis.computing.draws import ImportanceSample, running_mean
from bayesviz.analysis.computing.gibbs import gibbs
from bayesviz.analysis.computing.grid import errors_by_size, on_grid
from bayesviz.analysis.computing.normal import normal_approximation
from bayesviz.analysis.computing.target import TWO_PEAKS, target_of
from bayesviz.analysis.diagnostics import effective_size, r_hat
from bayesviz.scenario import Scenario

coin = bv.Binomial()
BELL = target_of(bv.NormalMean(sd=1).prior(mean=3, sd=2), 0)


def beta(a, b):
    return target_of(coin.prior(alpha=a, beta=b), 0)


def example(name, j=None, origin=0):
    scenario = Scenario.from_example(name)
    return target_of(scenario.posterior, scenario.j if j is None else j, origin)


def years():
    x = np.arange(2000.0, 2020)
    y = 0.3 * x + np.random.RandomState(0).standard_normal(20)
    line = bv.Regression().reference("independence Jeffreys").update(np.column_stack([x, y]))
    return target_of(line, 1)


EXAMPLES = [("chapter", 0), ("aircon", 0), ("newcomb", 0), ("newcomb", 1), ("cars", 0), ("cars", 1)]


def test_a_grid_is_prior_times_likelihood_rescaled():
    points = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
    weights = points**15 * (1 - points) ** 7
    assert on_grid(beta(16, 8), 5).masses == pytest.approx(weights / weights.sum())


@pytest.mark.parametrize(("name", "j"), EXAMPLES)
def test_a_fine_grid_gives_the_exact_marginal(name, j):
    target = example(name, j)
    assert errors_by_size(target)[1][-1] < 0.002 < errors_by_size(target)[1][2]
    gap = on_grid(target, 100).mean() - target.exact.mean()
    assert abs(gap) < 0.002 * target.exact.std()


def test_the_normal_approximation_of_a_beta():
    raw, logit = (normal_approximation(beta(3, 9), unbounded) for unbounded in (False, True))
    assert raw.normal.arguments == pytest.approx((0.2, 0.1265), abs=5e-5)
    assert raw.cdf(0) == pytest.approx(0.057, abs=5e-4)
    expected = np.log(3 / 9), np.sqrt(1 / 3 + 1 / 9)
    assert logit.normal.arguments == pytest.approx(expected, rel=1e-4)
    x = np.linspace(0, 1, 2001)
    assert np.trapezoid(logit.pdf(x), x) == pytest.approx(1)


def test_the_normal_approximation_of_a_gamma_on_the_log_scale():
    found = normal_approximation(target_of(bv.Poisson().prior(shape=4, rate=5), 0), True)
    assert found.normal.arguments == pytest.approx((np.log(4 / 5), 0.5), rel=1e-4)


def test_the_normal_approximation_follows_a_thin_ridge():
    target = years()
    found = normal_approximation(target)
    assert found.mode == pytest.approx([m.mean() for m in target.marginals], rel=1e-5)
    # A bivariate t with 18 degrees of freedom has this curvature at its peak.
    assert found.normal.std() == pytest.approx(target.exact.scale * np.sqrt(18 / 20), rel=1e-3)


@pytest.mark.parametrize("shapes", [(1, 1), (1, 21), (0.5, 4)])
def test_a_peak_at_a_bound_has_a_normal_approximation_only_on_the_logit_scale(shapes):
    with pytest.raises(NoAnswerError, match="smooth peak"):
        normal_approximation(beta(*shapes))
    found = normal_approximation(beta(*shapes), True)
    assert found.mode[0] == pytest.approx(np.log(shapes[0] / shapes[1]), abs=1e-4)


def test_a_posterior_with_a_spike_is_refused():
    with pytest.raises(NoAnswerError, match="single values"):
        target_of(bv.mix([coin.points([0.5]), coin.prior(alpha=1, beta=1)]), 0)


def test_the_running_mean_and_its_error():
    values = 1e9 + np.random.RandomState(0).standard_normal(50)
    means, errors = running_mean(values)
    assert means[19] == pytest.approx(values[:20].mean(), abs=1e-6)
    assert errors[19] == pytest.approx(stats.sem(values[:20]))


def test_the_error_of_draws_is_the_kolmogorov_distance():
    values = BELL.draws(200)[0]
    expected = stats.kstest(values, stats.norm(3, 2).cdf).statistic
    assert BELL.error_of_draws(values) == pytest.approx(expected)


def test_importance_weights_give_the_posterior_and_collapse_as_the_data_grow():
    data = coin.rows(14, trials=20).pooled()
    sample = ImportanceSample.of(coin.prior(alpha=1, beta=1), data, 0, seed=1)
    assert sample.weights() @ sample.values == pytest.approx(15 / 22, abs=0.01)
    # From a flat prior, the share of draws that count is 1 / ∫ posterior².
    x, times = np.linspace(0, 1, 5001), np.array([1.0, 30])
    squares = [np.trapezoid(stats.beta.pdf(x, 1 + 14 * t, 1 + 6 * t) ** 2, x) for t in times]
    assert sample.effective_size(times) == pytest.approx(1000 / np.array(squares), rel=0.25)


def test_steps_of_2_4_sds_are_accepted_44_percent_of_the_time():
    sizes = np.array([0.1, 1, 2.4, 10, 50])
    expected = 2 / np.pi * np.arctan(2 / sizes)
    assert walk.long_run_acceptance(BELL, sizes) == pytest.approx(expected, abs=1e-3)
    assert round(float(walk.long_run_acceptance(BELL, 2.4)), 3) == 0.442
    run = walk.metropolis(BELL, np.full((1, 40), 3.0), 500, 2.4, seed=1)
    assert run.accepted.mean() == pytest.approx(0.442, abs=0.01)


def test_a_step_moves_only_when_the_coin_is_below_the_ratio():
    run = walk.metropolis(beta(16, 8), np.array([[0.5]]), 60, 3, seed=1)
    before, proposed, after = run.path[0, 0, :-1], run.proposals[0, 0], run.draws[0, 0]
    ratios = stats.beta.pdf(proposed, 16, 8) / stats.beta.pdf(before, 16, 8)
    assert np.exp(run.log_ratios[0]) == pytest.approx(ratios)
    assert after == pytest.approx(np.where(run.coins[0] < ratios, proposed, before))


@pytest.mark.parametrize(("name", "j"), EXAMPLES[1:5:2])
def test_metropolis_reaches_the_exact_posterior(name, j):
    target = example(name, j)
    starts = np.tile(walk.scattered_starts(target), 10)
    draws = walk.metropolis(target, starts, 600, 2, seed=1).draws[j][:, 100:]
    assert target.error_of_draws(draws.ravel()) < 0.025


def test_a_batch_runs_as_each_would_alone():
    priors = coin.prior(alpha=2, beta=2).with_mean(0, np.array([0.3, 0.6]), 10.0)

    def path(prior, size):
        target = target_of(prior, 0)
        return walk.metropolis(target, walk.scattered_starts(target), 50, size, seed=3).path

    assert path(priors, 2.0)[..., 1] == pytest.approx(path(priors[1], 2.0))
    assert path(priors[0], np.array([0.5, 2]))[..., 1] == pytest.approx(path(priors[0], 2.0))


def test_a_run_is_the_same_on_any_machine():
    run = walk.metropolis(BELL, np.array([[3.0]]), 1, 1, seed=1)
    assert run.proposals.item() == pytest.approx(3 + 2 * 0.07248445)


def test_one_chain_on_two_peaks_looks_fine_and_four_do_not():
    target = TWO_PEAKS
    alone = walk.metropolis(target, walk.central_start(target), 1000, 2.4, seed=1).draws[0]
    assert effective_size(alone) > 100
    assert r_hat(alone) < 1.02
    assert target.error_of_draws(alone[0]) > 0.49
    assert r_hat(walk.metropolis(target, walk.scattered_starts(target), 200, 2.4, 1).draws[0]) > 1.5


def test_gibbs_draws_from_the_exact_conditionals():
    scenario = Scenario.from_example("newcomb")
    family, levels = scenario.posterior.distribution, np.array([0.025, 0.3, 0.5, 0.975])
    run = gibbs(target_of(scenario.posterior, 0), np.array([22.0, 90]), 1, seed=1)
    mean = stats.norm(family.mean, np.sqrt(90 / family.kappa))
    squares = family.scale + family.kappa * (run.path[0, 1] - family.mean) ** 2 / 2
    variance = stats.invgamma(family.shape + 0.5, scale=squares)
    for found, exact in zip(run.conditionals, (mean, variance), strict=True):
        assert exact.cdf(found.ppf(levels)) == pytest.approx(levels, abs=2e-3)


def test_an_uncentred_line_crawls_and_centring_cures_it():
    sizes = []
    for origin in 0, 15.4:
        target = example("cars", 1, origin)
        draws = gibbs(target, walk.central_start(target)[:, 0], 1500, seed=1).draws
        rho = np.corrcoef(target.draws(20_000))[0, 1]
        sizes.append(effective_size(draws[1:]))
        assert sizes[-1] == pytest.approx(1500 * (1 - rho**2) / (1 + rho**2), rel=0.5)
        assert target.error_of_draws(draws[1]) < 1.7 / np.sqrt(sizes[-1])
    assert sizes[1] > 8 * sizes[0]


BIOASSAY = {"dose": [-0.86, -0.3, -0.05, 0.73], "n": [5] * 4, "deaths": [0, 1, 3, 5]}


def test_every_method_on_the_bioassay():
    prior = bv.from_formula("""
        deaths ~ Binomial(n, logistic(alpha + beta * dose))
        alpha ~ Flat()
        beta ~ Flat()
        ld50 = -alpha / beta
    """)
    target = target_of(prior.update(BIOASSAY), 1)
    # Gelman et al., Bayesian Data Analysis, section 4.1, give the standard errors too.
    found = normal_approximation(target)
    assert found.mode == pytest.approx([0.85, 7.75], abs=0.005)
    assert np.sqrt(np.diag(found.covariance)) == pytest.approx([1.0, 4.9], abs=0.05)
    assert target.largest_error(on_grid(target, 60).cdf) < 0.003
    chains = walk.metropolis(target, np.tile(walk.central_start(target), 40), 300, 1.5, seed=1)
    assert target.error_of_draws(chains.draws[1].ravel()) < 0.04
    assert target.error_of_draws(gibbs(target, found.mode, 600, seed=1).draws[1]) < 0.08
