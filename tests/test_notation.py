import re

import pytest

import bayesviz as bv
from bayesviz.scenario import Scenario
from bayesviz.text.notation import belief_text, distribution_text, reference_labels
from tests.combinations import CONJUGATE_EXAMPLES

COIN = bv.Binomial()
GENTLE = COIN.prior(alpha=2, beta=2)


@pytest.mark.parametrize(
    ("belief", "text"),
    [
        (GENTLE.update(14, trials=20), "Beta(16, 8)"),
        (COIN.prior(alpha=5000, beta=1 / 3), "Beta(5000, 0.3333)"),
        (GENTLE.truncate(0.5, 1), "Beta(2, 2) truncated to 0.5 ≤ θ ≤ 1"),
        (bv.mix([COIN.points([0.5]), GENTLE], [1, 3]), "25% at 0.5 + 75% Beta(2, 2)"),
        (COIN.points([0.5]), "All at 0.5"),
        (COIN.reference("Haldane"), "p(θ) ∝ 1/(θ (1 − θ))"),
        (COIN.free_form([0, 1], [1, 2]).update([1]), "A curve on [0, 1] × likelihood"),
        (bv.NormalMean(sd=1).prior(mean=-0.0, sd=50), "Normal(0, 50²)"),
        (bv.NormalMean(sd=1).prior(mean=1e9 + 0.25, sd=0.1), "Normal(1000000000.25, 0.1²)"),
        (bv.Multinomial(3).prior(alpha=[1, 2, 3.5]), "Dirichlet(1, 2, 3.5)"),
        (
            bv.Normal().prior(mean=-3, kappa=1, shape=2, scale=100),
            "Normal-inverse-gamma(m = −3, κ = 1, a = 2, b = 100)",
        ),
    ],
)
def test_a_belief_is_written_as_in_a_textbook(belief, text):
    assert belief_text(belief) == text


def test_a_normal_mean_under_the_usual_prior_is_students_t():
    posterior = bv.Normal().reference("independence Jeffreys").update([1, 2, 3, 6])
    # n − 1 degrees of freedom, about the sample mean, with scale s / √n = √(14 / 3) / 2.
    assert distribution_text(posterior.marginal(0)) == "Student t(df 3, centre 3, scale 1.080)"


def test_a_negative_binomial_is_given_by_its_chance():
    distribution = bv.Poisson().prior(shape=2, rate=3).predictive(1)
    assert distribution_text(distribution) == "Negative binomial(2, 0.75)"


@pytest.mark.parametrize(
    ("model", "labels"),
    [
        (bv.Normal(), ["Independence Jeffreys (the usual one): p(μ, σ²) ∝ 1/σ²",
                       "Jeffreys: p(μ, σ²) ∝ 1/σ³", "Flat: p(μ, σ²) ∝ 1"]),
        (bv.NormalVariance(mean=0), ["Jeffreys (the usual one): p(σ²) ∝ 1/σ²", "Flat: p(σ²) ∝ 1",
                                     "Flat in the sd: p(σ²) ∝ 1/σ"]),
        (bv.Poisson(), ["Flat: p(λ) ∝ 1", "Jeffreys: p(λ) ∝ 1/√λ", "Flat in the log: p(λ) ∝ 1/λ"]),
        (bv.MultivariateNormal(2), ["Independence Jeffreys: p(μ, Σ) ∝ 1/|Σ|³ᐟ²",
                                    "Jeffreys: p(μ, Σ) ∝ 1/|Σ|²", "Flat: p(μ, Σ) ∝ 1"]),
    ],
)  # fmt: skip
def test_reference_priors_show_their_formulas_with_the_usual_one_first(model, labels):
    assert list(reference_labels(model).values()) == labels


@pytest.mark.parametrize("name", CONJUGATE_EXAMPLES)
def test_no_example_shows_python(name):
    scenario = Scenario.from_example(name)
    for prior in scenario.priors:
        for belief in (prior.belief, scenario.posterior_of(prior)):
            texts = [
                distribution_text(belief.marginal(j)) for j in range(len(scenario.model.parameters))
            ]
            for text in (belief_text(belief), *texts):
                assert re.fullmatch(r"[A-Z][^_<]+", text)
                assert not re.search(r"\w=|array|nan|inf|-0\b", text)
