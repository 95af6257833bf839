"""Models written as formulas or as one Python method, against closed forms and plain grids."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

import bayesviz as bv
from bayesviz.stats.core.summary import RowError, stacked
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.formula import FormulaError
from bayesviz.stats.models.as_formula import columns_of, formula_of

BIOASSAY = """
    deaths ~ Binomial(n, logistic(alpha + beta * dose))
    alpha ~ Normal(0, 2)
    beta ~ Normal(10, 10)
    ld50 = -alpha / beta
"""
ANIMALS = {"deaths": [0, 1, 3, 5], "n": [5, 5, 5, 5], "dose": [-0.86, -0.3, -0.05, 0.73]}
VALUES = [3.1, 4.7, 2.2, 5.9, 4.1, 3.8]
PAIRS = list(zip([1, 2, 4, 5, 7, 8], VALUES, strict=True))
LINE = {"mean": [1, 0.5], "precision": [[0.8, 1.1], [1.1, 4]], "shape": 3, "scale": 2}
LEVELS = [0.025, 0.3, 0.5, 0.975]

CONJUGATE = [
    (bv.Binomial().prior(alpha=2, beta=7), [1, 0, 1, 1], {}),
    (bv.Binomial().prior(alpha=0.7, beta=3), [3, 9], {"trials": [10, 14]}),
    (bv.Poisson().prior(shape=3, rate=0.4), [2, 7, 0], {"exposure": [0.5, 2, 1]}),
    (bv.Exponential().prior(shape=5, rate=1.5), VALUES, {}),
    (bv.Geometric().prior(alpha=4, beta=9), [0, 3, 6, 1], {}),
    (bv.NormalMean(sd=1.5).prior(mean=-1, sd=3), VALUES, {}),
    (bv.NormalVariance(mean=3).prior(shape=4, scale=7), VALUES, {}),
    (bv.Normal().prior(mean=1, kappa=0.4, shape=3, scale=5), VALUES, {}),
    (bv.MultivariateNormal(1).prior(mean=[1], kappa=2, df=5, scale=[[3]]), VALUES, {}),
    (bv.Multinomial(2).prior(alpha=[2, 5]), [0, 1, 1], {}),
    (bv.Multinomial(4).prior(alpha=[2, 5, 1.5, 3]), [0, 1, 1, 3, 2, 1], {}),
    (bv.Regression().prior(**LINE), PAIRS, {}),
    (bv.Normal().reference("independence Jeffreys"), VALUES, {}),
    (bv.Regression().reference("independence Jeffreys"), PAIRS, {}),
    (bv.Poisson().reference("flat"), [2, 7, 0], {}),
]


@pytest.mark.parametrize(("exact", "data", "sizes"), CONJUGATE, ids=lambda x: repr(x)[:24])
def test_a_conjugate_model_written_as_a_formula_matches_its_closed_form(exact, data, sizes):
    model, written = exact.model, bv.from_formula(formula_of(exact, bool(sizes)))
    table = columns_of(model, model.rows(data, **sizes), bool(sizes))
    known, found = exact.update(data, **sizes), written.update(table)
    names = [field.name for field in found.model.parameters if "share" not in field.name]
    for j, name in enumerate(names):
        assert_allclose(found.marginal(name).cdf(known.marginal(j).ppf(LEVELS)), LEVELS, 0, 1e-3)
    if exact.proper:
        assert written.log_evidence(table) == pytest.approx(
            exact.log_evidence(data, **sizes), abs=1e-3
        )
    at = dict.fromkeys(written.model.data_columns[1:], 3)
    if isinstance(model, bv.Multinomial):
        assert found.predictive().pmf(2) == pytest.approx(known.marginal(1).mean(), abs=2e-3)
        return
    predicted = found.predictive(1 if sizes else 3, at=at or None)
    closed = known.predictive(3, at=at.get("x"))
    y = closed.ppf(LEVELS)
    assert_allclose(predicted.cdf(y), closed.cdf(y), 0, 2e-3)


def test_the_bioassay_matches_a_plain_grid():
    a, b = np.meshgrid(np.linspace(-6, 8, 500), np.linspace(-10, 60, 500))
    logs = stats.norm.logpdf(a, 0, 2) + stats.norm.logpdf(b, 10, 10)
    for deaths, n, dose in zip(*ANIMALS.values(), strict=True):
        logs += stats.binom.logpmf(deaths, n, special.expit(a + b * dose))
    weights, prior = special.softmax(logs), bv.from_formula(BIOASSAY)
    posterior = prior.update(pd.DataFrame(ANIMALS))
    evidence = special.logsumexp(logs) + np.log(14 * 70 / 499**2)
    assert prior.log_evidence(ANIMALS) == pytest.approx(evidence, abs=1e-4)
    assert posterior.marginal("beta").mean() == pytest.approx((weights * b).sum(), 1e-4)
    assert posterior.marginal("ld50").cdf(-0.1) == pytest.approx(weights[-a / b < -0.1].sum(), 0.01)
    assert np.isnan(posterior.marginal("ld50").mean())
    three = (weights * stats.binom.pmf(3, 5, special.expit(a))).sum()
    assert posterior.predictive(at={"dose": 0, "n": 5}).pmf(3) == pytest.approx(three, 1e-3)


def test_the_maximum_likelihood_estimate_is_the_published_one():
    model = bv.from_formula(BIOASSAY).model
    # Gelman et al. (2013), section 3.7.
    assert_allclose(model.best_fit(model.rows(ANIMALS).pooled())[:2], [0.85, 7.75], 0, 0.005)
    separated = ANIMALS | {"deaths": [0, 0, 5, 5]}
    assert np.isnan(model.best_fit(model.rows(separated).pooled())).all()


@pytest.mark.parametrize(
    ("cell", "counts"),
    [
        ("<3", range(3)),
        ("<=3", range(4)),
        ("≤ 2.5", range(3)),
        (">8", [9, 10]),
        (">=8", [8, 9, 10]),
    ],
)
def test_a_censored_count_has_the_probability_of_its_range(cell, counts):
    prior = bv.from_formula("y ~ Binomial(10, theta)\ntheta ~ Beta(4, 2)")
    assert np.exp(prior.log_evidence([cell])) == pytest.approx(
        stats.betabinom.pmf(list(counts), 10, 4, 2).sum()
    )


def test_a_censored_wait_adds_its_time_and_no_event():
    prior = bv.from_formula("y ~ Exponential(rate)\nrate ~ Gamma(3, 20)")
    posterior = prior.update([4, ">=15", 7, ">4000"]).marginal()
    assert_allclose(posterior.ppf(LEVELS), stats.gamma.ppf(LEVELS, 5, scale=1 / 4046), 1e-5)


def test_rows_can_come_in_any_grouping():
    prior = bv.from_formula("y ~ Cauchy(theta, 1)\ntheta ~ Normal(1, 3)")
    means = [prior.update(VALUES[:n]).marginal().mean() for n in range(len(VALUES) + 1)]
    assert_allclose(prior.path(VALUES).marginal().mean(), means, 1e-6)
    assert_allclose(prior.update(VALUES[:2]).path(VALUES[2:]).marginal().mean(), means[2:], 1e-6)
    rows = prior.model.rows(VALUES)
    both = stacked([rows[:2].pooled(), rows[::-1].pooled()])
    assert_allclose(prior.absorb(both).marginal().mean(), [means[2], means[-1]], 1e-6)
    twice = prior.update(VALUES[:2]).absorb(rows[2:].pooled().scaled(np.array([1, 2])))
    assert twice.marginal().mean()[1] == pytest.approx(
        prior.update(VALUES + VALUES[2:]).marginal().mean()
    )
    first = prior.log_evidence(VALUES[:2])
    rest = prior.update(VALUES[:2]).log_evidence(VALUES[2:])
    assert first + rest == pytest.approx(prior.log_evidence(VALUES))


def test_a_batch_of_priors_gives_each_ones_posterior():
    prior = bv.from_formula(BIOASSAY)
    each = [prior.model.prior(prior.prior.text_with(2, mean)) for mean in (-3, 4, 12.5)]
    assert repr(each[0]) == "alpha ~ Normal(0, 2), beta ~ Normal(-3, 10)"
    expected = [one.update(ANIMALS).marginal("beta").median() for one in each]
    assert_allclose(prior.joined(each).update(ANIMALS).marginal("beta").median(), expected, 1e-3)


def test_a_flat_prior_is_improper_until_the_data_are_enough():
    prior = bv.from_formula("y ~ Normal(mu, sigma)\nmu ~ Flat()\nsigma ~ LogFlat()")
    assert list(prior.path(VALUES[:4]).proper) == [False, False, True, True, True]
    for question in (prior.marginal, prior.update([1]).marginal, lambda: prior.log_evidence([1])):
        with pytest.raises(bv.ImproperError):
            question()


def test_a_truncated_formula_matches_the_truncated_closed_form():
    written = bv.from_formula("y ~ Bernoulli(theta)\ntheta ~ Beta(2, 5)").truncate(0.4, 0.9)
    exact = bv.Binomial().prior(alpha=2, beta=5).truncate(0.4, 0.9)
    assert written.log_evidence([1, 1, 0]) == pytest.approx(exact.log_evidence([1, 1, 0]))


@pytest.mark.parametrize(
    ("mean", "direct"),
    [
        ("where(t < c, a, 2)", lambda t, c, a: np.where(t < c, a, 2)),
        ("where(c >= t, a, 2)", lambda t, c, a: np.where(c >= t, a, 2)),
        ("1 + a * (t == c) + (t > c)", lambda t, c, a: 1 + a * (t == c) + (t > c)),
        ("where(t < c, a, twice)", lambda t, c, a: np.where(t < c, a, 2 * c)),
    ],
)
def test_a_change_points_likelihood_on_a_grid_is_that_of_its_rows(mean, direct):
    text = f"y ~ Poisson({mean})\nc ~ DiscreteUniform(1, 30)\na ~ Gamma(2, 1)\ntwice = 2 * c"
    model, rng = bv.from_formula(text).model, np.random.RandomState(0)
    t, y = rng.randint(1, 31, 60), rng.poisson(3, 60)
    c, a = (each.ravel() for each in np.meshgrid(np.arange(1.0, 31), np.linspace(0.2, 9, 50)))
    found = model.log_likelihood_of(np.column_stack([c, a]), model.rows({"y": y, "t": t}).pooled())
    expected = stats.poisson.logpmf(y[:, None], direct(t[:, None], c, a)).sum(axis=0)
    np.testing.assert_allclose(found, expected)


def test_a_change_point_may_be_continuous():
    text = "y ~ Poisson(where(t < change, 6, 1))\nchange ~ Uniform(0, 6)"
    y, t = np.array([5, 7, 3, 1, 0]), np.arange(1, 6)
    chances = [stats.poisson.pmf(y, np.where(t <= last, 6, 1)).prod() for last in range(6)]
    posterior = bv.from_formula(text).update({"y": y, "t": t}).marginal()
    assert_allclose(posterior.cdf(np.arange(1, 7)), np.cumsum(chances) / sum(chances), 0, 1e-6)


def test_the_total_of_rows_at_different_x_is_simulated():
    prior = bv.from_formula("y ~ Normal(b * x, 2)\nb ~ Normal(1, 0.5)")
    data = prior.model.rows({"y": [0, 0, 0], "x": [1, 2, 5]}).pooled()
    total = prior._predictive(prior.model.given(data), 3, 0)
    exact = stats.norm(8, np.sqrt(16 + 12))
    assert total.simulated
    assert_allclose(total.cdf(exact.ppf(LEVELS)), LEVELS, 0, 1.5 * total.error)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (ANIMALS | {"deaths": [0, 1, 6, 5]}, RowError, "Observation 3: deaths can't be 6"),
        (ANIMALS | {"deaths": [0, 1.5, 3, 5]}, RowError, "must be a whole number"),
        (ANIMALS | {"deaths": [0, 1, "many", 5]}, RowError, "a bound such as <3"),
        (ANIMALS | {"n": [5, -5, 5, 5]}, RowError, "n can't be negative"),
        (ANIMALS | {"dose": [0, 1, None, 2]}, RowError, "dose is missing"),
        (ANIMALS | {"dose": [0, 1]}, ValueError, "4 values of deaths, but 2 of dose"),
        ({"deaths": [1], "n": [5]}, ValueError, "no column “dose”"),
        ([1, 2, 3], ValueError, "with the columns: deaths, n, dose"),
        ({"deaths": np.zeros(30_000), "n": 5, "dose": np.arange(30_000)}, ValueError, "at most"),
    ],
)
def test_bad_data_are_refused_with_the_cause(data, error, words):
    with pytest.raises(error, match=words):
        bv.from_formula(BIOASSAY).update(data)


def test_a_prior_that_another_can_make_undefined_is_refused():
    with pytest.raises(FormulaError, match=r"Line 2: .* the prior of s allows"):
        bv.from_formula("y ~ Normal(mu, 1)\nmu ~ Normal(0, s)\ns ~ Normal(1, 1)")


def test_no_prediction_is_made_where_the_distribution_may_not_exist():
    prior = bv.from_formula("y ~ Poisson(a - b * x)\na ~ Gamma(9, 1)\nb ~ Gamma(2, 2)")
    with pytest.raises(NoAnswerError, match="can't predict here"):
        prior.update({"y": [9, 7, 8], "x": [0, 1, 2]}).predictive(at=20)


class Lifetimes(bv.RowModel):
    data_columns = ("hours",)
    priors = {"shape": stats.gamma(3, scale=0.5)}  # noqa: RUF012

    def distribution(self, shape):
        return stats.weibull_min(shape, scale=4)


def test_a_model_in_python_needs_only_its_distribution():
    def height(shape):
        one = stats.weibull_min(shape, scale=4)
        return stats.gamma.pdf(shape, 3, scale=0.5) * one.pdf(VALUES).prod() * one.sf(6)

    shapes = np.linspace(1e-3, 15, 150)
    evidence = integrate.simpson([height(shape) for shape in shapes], x=shapes)
    prior = Lifetimes().prior()
    assert prior.log_evidence([*VALUES, ">6"]) == pytest.approx(np.log(evidence), abs=1e-4)
    # Whatever the shape, a Weibull lifetime is below its scale with probability 1 - 1/e.
    assert prior.update(VALUES).predictive().cdf(4) == pytest.approx(1 - np.exp(-1), abs=1e-4)
    assert Lifetimes().prior(shape=stats.uniform(1, 2)).marginal().mean() == 2
