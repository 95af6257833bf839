"""The written examples, against the literature, closed forms and plain sums."""

import numpy as np
import pytest
from scipy import special, stats

from bayesviz.examples import EXAMPLES, read_file
from bayesviz.scenario import Scenario
from bayesviz.scenario.written import rival_of


def column(file, name):
    return np.array([row[name] for row in read_file(file)])


def rival_log_evidence(scenario):
    prior, data = rival_of(scenario, EXAMPLES[scenario.example].rival)
    return prior.log_evidence_of(data)


def test_the_bioassay_under_flat_priors_is_the_textbooks():
    # Gelman et al. (2013), sections 3.7 and 4.1.
    scenario = Scenario.from_example("bioassay")
    posterior = scenario.posterior_of(scenario.priors[2])
    assert posterior.mode()[:2] == pytest.approx([0.85, 7.75], abs=0.005)
    assert posterior.marginal("beta").sf(0) > 0.999


def test_newcombs_evidences_match_a_plain_grid():
    scenario, times = Scenario.from_example("newcomb-t"), column("newcomb", "time")
    mu, sigma = np.meshgrid(np.linspace(16, 36, 101), np.linspace(2, 22, 101))
    prior = stats.norm.logpdf(mu, 25, 20) + stats.halfnorm.logpdf(sigma, scale=20) + np.log(0.04)
    robust = prior + stats.t.logpdf(times[:, None, None], 4, mu, sigma).sum(axis=0)
    normal = prior + stats.norm.logpdf(times[:, None, None], mu, sigma).sum(axis=0)
    found = scenario.log_evidence_of(scenario.prior), rival_log_evidence(scenario)
    assert found == pytest.approx([special.logsumexp(robust), special.logsumexp(normal)], abs=1e-4)
    assert scenario.posterior.marginal().mean() == pytest.approx(
        (special.softmax(robust) * mu).sum()
    )


def test_the_cable_cars_match_a_plain_sum():
    cars = np.arange(203, 5000)
    weights = special.softmax(cars * np.log(0.99) - np.log(cars))
    scenario = Scenario.from_example("cable-car")
    assert scenario.posterior.marginal(scenario.j).mean() == pytest.approx(weights @ cars)


def test_the_remissions_are_9_relapses_in_359_weeks():
    scenario = Scenario.from_example("remission")
    rate = stats.gamma(1 + 9, scale=1 / (20 + 359))
    expected = np.log(2) / rate.ppf([0.975, 0.025])
    assert scenario.posterior.marginal(scenario.j).interval() == pytest.approx(expected, 1e-3)


def test_the_change_point_matches_a_sum_of_conjugate_evidences():
    years, counts = column("coal", "year"), column("coal", "disasters")

    def log_evidence(y):
        shape = 2 + y.sum()
        return special.gammaln(shape) - shape * np.log(1 + len(y)) - special.gammaln(y + 1).sum()

    logs = [log_evidence(counts[:k]) + log_evidence(counts[k:]) for k in range(1, len(counts))]
    scenario = Scenario.from_example("coal-change")
    found = scenario.posterior.marginal("change")
    assert found.pmf(years[1:]) == pytest.approx(special.softmax(logs), abs=1e-4)
    assert found.mode() == 1892
    whole = special.logsumexp(logs) - np.log(len(logs))
    assert scenario.log_evidence_of(scenario.prior) == pytest.approx(whole, abs=1e-3)
    assert rival_log_evidence(scenario) == pytest.approx(log_evidence(counts))
