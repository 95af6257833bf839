"""Pooling, against published figures and a plain fine grid written with SciPy's distributions."""

import numpy as np
import pytest
from scipy import special, stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError, pooling
from bayesviz.analysis.comparison import Ranking, absorb_each
from bayesviz.analysis.pooling import Hierarchy
from bayesviz.scenario import Scenario


def of_example(name):
    groups = Scenario.from_example(name).groups
    return Hierarchy(groups.model, groups.summaries)


def test_eight_schools_as_published():
    schools = of_example("eight-schools")
    means = [11.4, 7.9, 6.1, 7.6, 5.1, 6.1, 10.7, 8.5]
    assert schools.posteriors(0.95)[0].round(1).tolist() == means
    assert round(float(schools.spread_quantile(0.5)), 1) == 5.2
    assert round(schools.mean_quantile(np.linspace(0, 1, 4001)[1::2]).mean(), 1) == 7.9


def middles(low, high, size):
    return np.linspace(low, high, 2 * size + 1)[1::2]


def binomial(y, n):
    m, u = np.meshgrid(middles(0, 1, 500), middles(0, 2, 500))
    a, b = m / u**2, (1 - m) / u**2
    logs = sum(
        special.betaln(a + k, b + t - k) - special.betaln(a, b) for k, t in zip(y, n, strict=True)
    )
    return (
        bv.Binomial().rows(y, trials=n),
        m,
        u,
        logs,
        stats.beta(a, b),
        stats.beta(a + y[0], b + n[0] - y[0]),
    )


def gamma(events, exposures):
    m, u = np.meshgrid(np.exp(middles(-5, 9, 700)), middles(0, 2, 300))
    a, b = u**-2, u**-2 / m
    logs = sum(
        special.gammaln(a + k) - special.gammaln(a) + a * np.log(b) - (a + k) * np.log(b + t)
        for k, t in zip(events, exposures, strict=True)
    )
    return (
        m,
        u,
        logs,
        stats.gamma(a, scale=1 / b),
        stats.gamma(a + events[0], scale=1 / (b + exposures[0])),
    )


def poisson(y, t):
    return bv.Poisson().rows(y, exposure=t), *gamma(y, t)


def summaries(model, **columns):
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    spec = {"source": "summary", "groups": list("abcdefgh")[: len(rows)], "summaries": rows}
    return Scenario.for_model(model, spec).groups.summaries


def exponential(n, mean):
    return summaries(bv.Exponential(), n=n, mean=mean), *gamma(n, np.multiply(n, mean))


def variance(n, sd):
    m, u = np.meshgrid(np.exp(middles(-4, 8, 600)), middles(0, 2, 300))
    a, b, halves = 1 + u**-2, m / u**2, (np.array(n) - 1) * np.square(sd) / 2
    logs = sum(
        special.gammaln(a + k / 2)
        - special.gammaln(a)
        + a * np.log(b)
        - (a + k / 2) * np.log(b + h)
        for k, h in zip(n, halves, strict=True)
    )
    groups = summaries(bv.NormalVariance(0), n=n, mean=[0] * len(n), sd=sd)
    return (
        groups,
        m,
        u,
        logs,
        stats.invgamma(a, scale=b),
        stats.invgamma(a + n[0] / 2, scale=b + halves[0]),
    )


CASES = {
    "binomial": (bv.Binomial(), lambda: binomial([0, 3, 9, 14, 5], [8, 20, 25, 20, 40])),
    "poisson": (bv.Poisson(), lambda: poisson([0, 7, 30, 4, 12], [1.5, 3, 6, 4, 2.5])),
    "exponential": (bv.Exponential(), lambda: exponential([3, 10, 6, 20], [0.2, 1.1, 0.5, 0.7])),
    "variance": (bv.NormalVariance(0), lambda: variance([4, 12, 9, 30], [3, 1.1, 2, 1.4])),
}


@pytest.mark.parametrize("name", CASES)
def test_against_a_fine_grid(name):
    model, make = CASES[name]
    groups, m, u, logs, prior, first = make()
    weights, found = special.softmax(logs), Hierarchy(model, groups)
    for values, quantile in (m, found.mean_quantile), (u, found.spread_quantile):
        assert weights[values < quantile(0.5)].sum() == pytest.approx(0.5, abs=0.02)
    mean, low, high = found.posteriors(0.9)[:, 0]
    assert mean == pytest.approx((weights * first.mean()).sum(), rel=2e-3)
    assert [(weights * first.cdf(x)).sum() for x in (low, high)] == pytest.approx(
        [0.05, 0.95], abs=1e-3
    )
    shares = [(weights * prior.cdf(x)).sum() for x in found.new_group(0.9)]
    assert shares == pytest.approx([0.5, 0.05, 0.95], abs=2e-3)


@pytest.mark.parametrize("count", [3, 4, 30])
@pytest.mark.parametrize("apart", [0.01, 1, 40, 1e5])
def test_normal_groups_against_one_integral(count, apart):
    """Given τ, everything else is normal. With three groups, τ has a very heavy tail."""
    rng = np.random.RandomState(count)
    errors = rng.uniform(0.5, 2, count)
    y = 1e6 + apart * rng.normal(size=count)
    tau = np.geomspace(1e-5, 1e11, 20_000)[:, None]
    precisions = 1 / (errors**2 + tau**2)
    total = precisions.sum(axis=1, keepdims=True)
    mu = (precisions * y).sum(axis=1, keepdims=True) / total
    logs = (np.log(precisions) - precisions * (y - mu) ** 2).sum(axis=1) - np.log(total[:, 0])
    weights = special.softmax(logs / 2 + np.log(tau[:, 0]))
    pull = errors[0] ** 2 * precisions[:, :1]
    first = stats.norm(y[0] + pull * (mu - y[0]), np.sqrt(pull * tau**2 + pull**2 / total))
    new = stats.norm(mu, np.sqrt(tau**2 + 1 / total))

    data = {"groups": [f"g{i}" for i in range(count)], "source": "summary"}
    data["summaries"] = [{"estimate": a, "se": b} for a, b in zip(y, errors, strict=True)]
    groups = Scenario.for_model(bv.NormalMean(1), data).groups
    found, shares = Hierarchy(groups.model, groups.summaries), np.array([0.5, 0.025, 0.975])
    spreads = np.interp(shares, weights.cumsum(), tau[:, 0])
    assert found.spread_quantile(shares) == pytest.approx(spreads, rel=0.02)
    assert weights @ new.cdf(found.new_group(0.95)) == pytest.approx(shares, abs=1e-3)
    mean, *ends = found.posteriors(0.95)[:, 0]
    assert mean == pytest.approx((weights @ first.mean())[0], abs=5e-3 * errors[0])
    assert weights @ first.cdf(ends) == pytest.approx(shares[1:], abs=1e-3)


def test_batters_against_simulation():
    hits = Scenario.from_example("batting").groups.summaries.sum
    rng = np.random.RandomState(0)
    m, u = rng.uniform(0.15, 0.4, 200_000), rng.uniform(0, 0.45, 200_000)
    a, b = m / u**2, (1 - m) / u**2
    logs = sum(special.betaln(a + y, b + 45 - y) - special.betaln(a, b) for y in hits)
    kept = rng.choice(len(m), 400_000, p=special.softmax(logs))
    best, new = rng.beta(a[kept] + 18, b[kept] + 27), rng.beta(a[kept], b[kept])
    found = of_example("batting")
    expected = [best.mean(), *np.quantile(best, [0.025, 0.975])]
    assert found.posteriors(0.95)[:, 0] == pytest.approx(expected, abs=1.5e-3)
    assert found.new_group(0.95) == pytest.approx(np.quantile(new, [0.5, 0.025, 0.975]), abs=1.5e-3)


def test_a_billion_trials_a_group_leave_nothing_to_pool():
    rates = np.array([0.2, 0.25, 0.3, 0.31])
    found = Hierarchy(bv.Binomial(), bv.Binomial().rows((rates * 1e9).round(), trials=1e9))
    assert found.posteriors(0.95) == pytest.approx(np.tile(rates, (3, 1)), abs=1e-4)


@pytest.mark.parametrize("name", CASES)
def test_strength_leads_from_no_pooling_to_complete(name):
    model, make = CASES[name]
    groups = make()[0]
    prior = pooling.shared_prior(model, groups, np.array([1e-9, 1e9]))
    apart, together = absorb_each(prior, groups).marginal().mean().T
    assert apart == pytest.approx(model.best_fit(groups)[:, 0], abs=1e-6)
    assert together == pytest.approx(model.best_fit(groups.pooled())[0], rel=1e-6)


@pytest.mark.parametrize(
    ("model", "groups", "message"),
    [
        (bv.Poisson(), bv.Poisson().rows([0, 0, 0]), "can't be pooled"),
        (bv.Poisson(), bv.Poisson().rows([1, 5]), "at least 3 groups"),
        (bv.Normal(), bv.Normal().rows([1, 5, 2]), "one parameter"),
        (bv.Exponential(), bv.Exponential().rows([0, 0, 2]), "without a proper posterior"),
    ],
)
def test_what_cannot_be_pooled_says_why(model, groups, message):
    with pytest.raises(NoAnswerError, match=message):
        Hierarchy(model, groups).posteriors(0.95)


def test_the_chance_that_each_school_is_best():
    y, sd = np.array([[28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18.0]])
    tau, rng = middles(0, 150, 3000)[:, None], np.random.RandomState(1)
    precision = 1 / (sd**2 + tau**2)
    total = precision.sum(axis=1)
    centre = precision @ y / total
    misses = precision * (y - centre[:, None]) ** 2
    logs = np.sum(np.log(precision) - misses, axis=1) - np.log(total)
    at = rng.choice(len(tau), 100_000, p=special.softmax(logs / 2))
    mu, shrunk = rng.normal(centre[at], total[at] ** -0.5)[:, None], sd**2 * precision[at]
    theta = rng.normal(y + shrunk * (mu - y), sd * np.sqrt(1 - shrunk))
    for lowest, best in (False, theta.argmax(axis=1)), (True, theta.argmin(axis=1)):
        found = of_example("eight-schools").chances_of_best(lowest)
        assert found == pytest.approx(np.bincount(best) / len(best), abs=0.01)


@pytest.mark.parametrize("model", [bv.Poisson(), bv.Exponential()], ids=str)
@pytest.mark.parametrize("lowest", [False, True])
def test_the_chance_that_each_next_observation_is_alone_the_most_extreme(model, lowest):
    prior, groups = model.prior(shape=3, rate=2), model.rows([1, 4, 6])
    rng = np.random.RandomState(1)
    points = prior.absorb(groups).draw_each(rng, 40_000)
    new = model.generate(points, np.ones(3), rng)[..., 0] * (-1 if lowest else 1)
    wins = new > np.sort(new)[:, 1:2]
    found = Ranking(prior, groups, 0).next_observation(lowest)
    assert found == pytest.approx(wins.mean(axis=0), abs=0.01)
