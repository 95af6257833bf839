"""Worked examples from textbooks and other libraries, to the digits given here."""

import numpy as np
import pytest

import bayesviz as bv

coin, counts = bv.Binomial(), bv.Poisson()


def test_placenta_previa():
    """Gelman et al., Bayesian Data Analysis, 3rd ed., 2.4."""
    distribution = coin.prior(alpha=1, beta=1).update(437, trials=980).marginal()
    assert [distribution.median(), *distribution.interval(0.95)] == pytest.approx(
        [0.446, 0.415, 0.477], abs=5e-4
    )


def test_asthma_deaths():
    """Gelman et al., Bayesian Data Analysis, 3rd ed., 2.6."""
    prior = counts.prior(shape=3, rate=5)
    assert prior.marginal().modes() == pytest.approx([0.4])
    assert prior.marginal().ppf(0.975) == pytest.approx(1.4449375)
    assert prior.update(3, exposure=2).marginal().sf(1) == pytest.approx(0.30070828)


def test_election_poll():
    """Gelman et al., Bayesian Data Analysis, 3rd ed., 3.4."""
    posterior = bv.Multinomial(3).reference("flat").update(counts=[727, 583, 137])
    assert posterior.hyperparameters == {"alpha": [728, 584, 138]}


def test_births_and_midge_wings():
    """Hoff, A First Course in Bayesian Statistical Methods, chapters 3 and 5."""
    births = counts.prior(shape=2, rate=1).update(217, exposure=111).marginal()
    assert births.interval(0.95) == pytest.approx((1.7049431, 2.2226790))
    wings = [1.64, 1.7, 1.72, 1.74, 1.82, 1.82, 1.82, 1.9, 2.08]
    posterior = bv.Normal().prior(mean=1.9, kappa=1, shape=0.5, scale=0.005).update(wings)
    assert posterior.marginal().interval(0.95) == pytest.approx((1.7267775, 1.9012225))


def test_jasp_binomial_estimation():
    """The JASP team's unit tests for jaspLearnBayes."""
    posterior = coin.prior(alpha=2, beta=2).update(58, trials=100)
    assert posterior.marginal().hdi(0.95) == [pytest.approx((0.48223706, 0.67078689))]
    assert posterior.marginal().between(0.25, 0.75) == pytest.approx(0.99993576)
    assert posterior.predictive(m=10).std() == pytest.approx(1.6278950)


def test_dining_survey():
    """Albert and Hu, Probability and Bayesian Modeling, chapter 7."""
    prior, rival = coin.prior(alpha=3.06, beta=2.56), coin.prior(alpha=2.07, beta=7.32)
    assert prior.update(12, trials=20).predictive(m=20).between(7, 16) == pytest.approx(0.91856993)
    assert prior.log_evidence(12, trials=20) - rival.log_evidence(12, trials=20) == pytest.approx(
        1.913656
    )


def test_priors_from_quantiles():
    """Albert, LearnBayes (beta.select) and online course notes, 5.4."""
    beta = coin.from_quantiles({0.5: 0.25, 0.9: 0.45})
    assert beta.hyperparameters == pytest.approx({"alpha": 2.668974, "beta": 7.364791})
    gamma = counts.from_quantiles({0.25: 21.3, 0.75: 26.4})
    assert gamma.hyperparameters == pytest.approx({"shape": 39.79529, "rate": 1.660964})


def test_mixture_weights():
    """Albert, LearnBayes: binomial.beta.mix, poisson.gamma.mix and mnormt.twosided."""
    betas = bv.mix([coin.prior(alpha=15, beta=5), coin.prior(alpha=10, beta=10)])
    assert betas.update(20, trials=35).weights[0] == pytest.approx(0.2917961)
    gammas = bv.mix([counts.prior(shape=1, rate=1), counts.prior(shape=10, rate=2)])
    assert gammas.update([1, 3, 2, 4, 10]).weights[0] == pytest.approx(0.09106408)
    weight = bv.NormalMean(sd=3)
    null = bv.mix([weight.points([170]), weight.prior(mean=170, sd=1)])
    assert null.update([176] * 10).weights[0] == pytest.approx(3.896887e-5)


def test_variance_of_scores():
    """Albert, online course notes, 5.3.3."""
    data = [57.4, 56.8, 56.8, 55.6, 54.3, 49.4, 49.4, 46.9, 40.7, 32.7]
    data += [61.1, 60.5, 59.9, 52.5, 50.6, 48.8, 48.8, 44.4, 38.3, 35.2]
    distribution = bv.NormalVariance(mean=50).reference("Jeffreys").update(data).marginal()
    assert distribution.interval(0.9) == pytest.approx((42.070417, 121.78352))


def test_hippocampus_volume():
    """Johnson, Ott and Dogucu, Bayes Rules!, chapter 5."""
    distribution = bv.NormalMean(sd=0.5).prior(mean=6.5, sd=0.4).update([5.735] * 25).marginal()
    assert (distribution.mean(), distribution.std()) == pytest.approx((5.78, 0.09701425))


def test_belgian_euro():
    """Downey, Think Bayes, 2nd ed., chapter 10, after MacKay."""
    fair, biased = coin.points([0.5]), coin.points(np.delete(np.arange(101), 50) / 100)
    odds = fair.log_evidence(140, trials=250) - biased.log_evidence(140, trials=250)
    assert odds == pytest.approx(0.7620186)


def test_elisa():
    """Clyde et al., An Introduction to Bayesian Thinking, chapter 1."""
    assert coin.points([0.93, 0.01], [0.00148, 0.99852]).update(1).weights[0] == pytest.approx(
        0.1211449
    )


def test_lindleys_paradox():
    """As worked in bayesian-abtesting."""
    prior = bv.mix([coin.points([0.5]), coin.reference("flat")])
    assert prior.update(49581, trials=98451).weights[0] == pytest.approx(0.950523)


def test_evidence_matches_the_rv_crate():
    """promised-ai's unit tests for rv."""
    assert counts.prior(shape=1, rate=1).log_evidence(range(5)) == pytest.approx(-10.267902)
    normal = bv.Normal().prior(mean=2.1, kappa=1.2, shape=0.7, scale=0.65)
    assert normal.log_evidence([1, 2, 3, 4]) == pytest.approx(-7.6970702)
    labels = [0] + [1] * 4 + [2] * 5
    assert bv.Multinomial(3).reference("flat").log_evidence(labels) == pytest.approx(-11.328522)
    vectors = bv.MultivariateNormal(2).prior(mean=[0, 0], kappa=1, df=2, scale=np.eye(2))
    x = [3.57839694, 2.76943703, -1.34988694, 3.03492347]
    y = [0.72540422, -0.06305487, 0.71474290, -0.20496606]
    assert vectors.log_evidence(np.transpose([x, y])) == pytest.approx(-16.392378)
