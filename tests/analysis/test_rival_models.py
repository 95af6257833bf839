"""Evidence across models, against quadrature of SciPy's own likelihoods."""

import numpy as np
import pytest
from scipy import integrate, stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError, rival_models
from bayesviz.stats.dataset import Dataset

poisson, geometric, waits, normal = bv.Poisson(), bv.Geometric(), bv.Exponential(), bv.Normal()
COUNTS, TIMES = np.array([0, 3, 1, 0, 7, 2, 0, 1]), np.array([0.4, 2.9, 1.1, 0.2, 5.3])


def evidence(prior, data):
    return np.exp(prior.log_evidence_of(rival_models.read_by(prior.model, data).summary))


def area(height, low, high):
    return integrate.quad(height, low, high, epsabs=0, epsrel=1e-9)[0]


def test_poisson_against_geometric():
    data = Dataset.of_rows(poisson, poisson.rows(COUNTS))
    assert evidence(poisson.prior(shape=3, rate=2), data) == pytest.approx(
        area(lambda x: stats.poisson.pmf(COUNTS, x).prod() * stats.gamma.pdf(x, 3, 0, 0.5), 0, 30),
        rel=1e-7,
        abs=0,
    )
    assert evidence(geometric.prior(alpha=3, beta=5), data) == pytest.approx(
        area(lambda x: stats.geom.pmf(COUNTS + 1, x).prod() * stats.beta.pdf(x, 3, 5), 0, 1),
        rel=1e-7,
        abs=0,
    )


def test_exponential_against_normal():
    data = Dataset.of_rows(normal, normal.rows(TIMES))
    assert evidence(waits.prior(shape=2, rate=3), data) == pytest.approx(
        area(
            lambda x: stats.expon.pdf(TIMES, 0, 1 / x).prod() * stats.gamma.pdf(x, 2, 0, 1 / 3),
            0,
            20,
        ),
        rel=1e-7,
        abs=0,
    )
    mean, log_variance = np.linspace(-15, 18, 601)[:, None], np.linspace(-3, 7, 301)
    variance = np.exp(log_variance)
    joint = (
        stats.norm.pdf(TIMES[:, None, None], mean, np.sqrt(variance)).prod(axis=0)
        * stats.norm.pdf(mean, 1, np.sqrt(variance / 2))
        * stats.invgamma.pdf(variance, 3, scale=4)
        * variance
    )
    total = np.trapezoid(np.trapezoid(joint, log_variance), mean[:, 0])
    found = evidence(normal.prior(mean=1, kappa=2, shape=3, scale=4), data)
    assert found == pytest.approx(total, rel=1e-6, abs=0)


def test_rivals_take_the_same_kind_of_data():
    assert rival_models.rivals_of(poisson) == [geometric]
    assert rival_models.rivals_of(geometric) == [poisson]
    assert rival_models.rivals_of(bv.NormalMean(sd=2)) == [waits, normal]
    assert rival_models.rivals_of(bv.Binomial()) == []


def test_rows_of_one_size_are_counts_for_both():
    data = Dataset.of_rows(poisson, poisson.rows(COUNTS, exposure=14))
    assert list(rival_models.read_by(geometric, data).rows.sum) == list(COUNTS)


@pytest.mark.parametrize(
    ("data", "rival", "why"),
    [
        (Dataset(poisson, poisson.rows(COUNTS).pooled()), geometric, "their summary"),
        (Dataset.of_rows(poisson, poisson.rows([1, 2], exposure=[1, 3])), geometric, "exposure"),
        (Dataset.of_rows(normal, normal.rows([1, -2])), waits, "Observation 2"),
    ],
)
def test_rows_that_a_rival_cannot_read_are_declined(data, rival, why):
    with pytest.raises(NoAnswerError, match=why):
        rival_models.read_by(rival, data)


def test_a_rival_starts_from_what_the_prior_expects():
    (chance,) = rival_models.expected_point(geometric, poisson.prior(shape=40, rate=80), 14)
    assert (1 - chance) / chance == pytest.approx(7, rel=0.03)


def test_a_vague_priors_tail_does_not_set_the_rivals_scale():
    # The median rate is log(2) / 7, and an exponential's sd is its mean.
    mean, variance = rival_models.expected_point(normal, waits.prior(shape=1, rate=7), 1)
    assert (mean, variance**0.5) == pytest.approx([7 / np.log(2)] * 2, rel=0.1)
