"""Each model's natural form, against its likelihood, quadrature and SciPy's densities."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayesviz as bv
from bayesviz.analysis.exponential_family import Compounding, NormaliserRatio, Walk, lookalikes
from bayesviz.stats.dataset import Dataset
from tests.stats.cases import MODELS, every_model, every_model_without_x, lopsided, observations

in_natural_form = [model for model in MODELS.values() if model.natural_form]
with_constants = [*in_natural_form, bv.NormalMean(sd=2.5), bv.NormalVariance(mean=-3)]


def dot(first, second):
    return sum(np.sum(np.multiply(a, b)) for a, b in zip(first, second, strict=True))


def log_kernel(form, theta, chi, nu):
    return dot(form.g.value(theta), nu) + dot(form.eta.value(theta), chi)


def added(form, h, s):
    chi = [a + b for a, b in zip(form.chi.value(h), form.statistic.value(s), strict=True)]
    return chi, [count + s.weight for count in form.nu.value(h)]


@pytest.mark.parametrize("model", with_constants, ids=repr)
def test_the_pieces_multiply_to_the_likelihood_and_add_to_the_posterior(model):
    form, prior, data = model.natural_form, lopsided(model), observations(model)
    s = model.rows(data).pooled()
    for theta in prior.sample(3):
        pieces = s.weight * sum(form.g.value(theta)) + dot(
            form.eta.value(theta), form.statistic.value(s)
        )
        assert form.h.value(s) + pieces == pytest.approx(model.log_likelihood([theta], data)[0])
    after = prior.update(data).distribution
    for term, parts in zip((form.chi, form.nu), added(form, prior.distribution, s), strict=True):
        for value, part in zip(term.value(after), parts, strict=True):
            assert_allclose(value, part)


@pytest.mark.parametrize("model", [m for m in with_constants if len(m.parameters) == 1], ids=repr)
def test_quadrature_over_eta_gives_f_and_its_ratios_give_the_predictives(model):
    form, prior, data = model.natural_form, lopsided(model), observations(model)
    s, y = model.rows(data).pooled(), model.rows(data[:1]).pooled()

    def log_f(belief, seen):
        distribution = belief.absorb(seen).marginal()
        theta = distribution.ppf(stats.norm.cdf(np.linspace(-6, 6, 3001)))
        chi, nu = added(form, belief.distribution, seen)
        eta, log_g = form.eta.value([theta])[0], form.g.value([theta])[0]
        return -np.log(abs(np.trapezoid(np.exp(nu[0] * log_g + chi[0] * eta), eta)))

    close = {"abs": 1e-4}
    for belief in prior, prior.update(data):
        distribution, start = belief.predictive(), log_f(belief, model.nothing)
        assert form.f.value(belief.distribution) == pytest.approx(start, **close)
        ratio = form.h.value(y) + start - log_f(belief, y)
        assert ratio == pytest.approx(
            np.log(distribution.pmf(data[0]) + distribution.pdf(data[0])), **close
        )
    joint = form.h.value(s) + log_f(prior, model.nothing) - log_f(prior, s)
    assert joint == pytest.approx(prior.log_evidence(data), **close)


def normal_density(h, theta):
    mean = stats.norm.logpdf(theta[0], h.mean, np.sqrt(theta[1] / h.kappa))
    return mean + stats.invgamma.logpdf(theta[1], h.shape, scale=h.scale)


def wishart_density(h, free):
    covariance = np.array([[free[2], free[4]], [free[4], free[3]]])
    mean = stats.multivariate_normal.logpdf(free[:2], h.mean, covariance / h.kappa)
    return mean + stats.invwishart.logpdf(covariance, h.df, h.scale)


# Free coordinates, the point that they make, and SciPy's density over them.
SEVERAL = {
    "normal": ([0.4, 1.3], lambda x: x, normal_density),
    "multinomial": (
        [0.2, 0.5],
        lambda x: np.append(x, 1 - x.sum()),
        lambda h, x: stats.dirichlet.logpdf(x, h.alpha),
    ),
    "multivariate-normal": (
        [0.4, -0.7, 1.3, 0.8, 0.3],
        lambda x: np.append(x[:4], x[4] / np.sqrt(x[2] * x[3])),
        wishart_density,
    ),
}


@pytest.mark.parametrize("name", SEVERAL)
def test_with_several_parameters_the_density_on_eta_is_scipys_times_a_jacobian(name):
    model, (free, point, density) = MODELS[name], SEVERAL[name]
    form, prior, free = model.natural_form, lopsided(model), np.array(free)

    def eta(x):
        parts = form.eta.value(point(x))
        return np.hstack([p[np.triu_indices(2)] if np.ndim(p) == 2 else p for p in parts])

    slopes = [(eta(free + step) - eta(free - step)) / 2e-6 for step in 1e-6 * np.eye(len(free))]
    for h in prior.distribution, prior.update(observations(model)).distribution:
        on_eta = form.f.value(h) + log_kernel(
            form, point(free), form.chi.value(h), form.nu.value(h)
        )
        assert on_eta + np.linalg.slogdet(slopes)[1] == pytest.approx(density(h, free), abs=1e-6)


@every_model_without_x
def test_ratios_of_normalisers_are_the_evidence(model):
    prior, data = lopsided(model), observations(model)
    for belief in prior, prior.update(data):
        for rows in data[:1], data:
            ratio = NormaliserRatio.of(belief, model.rows(rows).pooled())
            assert ratio.log_value == pytest.approx(belief.log_evidence(rows))


@every_model_without_x
def test_lookalikes_take_other_routes_to_the_same_point(model):
    data, prior = Dataset.of_rows(model, model.rows(observations(model, 30))), lopsided(model)
    for j in range(len(model.parameters)):
        real, other = (Walk.of(prior, s, j) for s in (data.running, *lookalikes(data, 1)))
        assert not np.allclose(real.chi, other.chi)
        assert (other.nu[-1], other.chi[-1]) == pytest.approx((real.nu[-1], real.chi[-1]))


@every_model
def test_sampling_distributions_average_into_the_predictive(model):
    prior = lopsided(model)
    parts = Compounding.of(prior, 5, 0, prior.predictive(5).ppf([0.1, 0.5, 0.9]))
    assert_allclose(parts.average[:, -1], parts.exact, rtol=0.2)
    assert parts.gaps[-1] < parts.gaps[0]
