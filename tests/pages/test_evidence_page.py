"""What the Evidence page says and draws."""

import pytest
from scipy import stats

from bayesviz import lesson
from bayesviz.lesson.notebook import main_picture
from bayesviz.scenario import Scenario
from tests.pages.driving import assert_sound, pictures, run_page, shown, text
from tests.pages.held import assert_held_equals_released

chapter = Scenario.from_example("chapter")


def beta(alpha, beta):
    return {"kind": "conjugate", "hyperparameters": {"alpha": alpha, "beta": beta}}


def numbers(app):
    return {number.label: number.value for number in shown(app, lesson.Number)}


def test_each_prior_has_a_row_with_its_evidence_lit():
    lit = main_picture("evidence", chapter).records("observed bars")
    assert [(bar["row"], bar["count"]) for bar in lit] == [(2, 14), (1, 14), (0, 14)]
    expected = [stats.betabinom.pmf(14, 20, a, a) for a in (2, 1, 20)]
    assert [bar["probability"] for bar in lit] == pytest.approx(expected)


def test_one_side_against_the_other():
    data = {"source": "summary", "values": {"successes": 14, "trials": 100}}
    scenario = chapter.with_prior(prior=beta(4, 6)).with_data(data)
    app = run_page("evidence", scenario, {"fold:null": True, "null:0": 0.2})
    assert numbers(app)["Bayes factor, θ < 0.2 against θ ≥ 0.2"] == "60.02"


def test_a_side_without_probability_gets_no_number():
    prior = beta(2, 2) | {"kind": "truncated", "of": 0, "low": 0.5, "high": 1}
    app = run_page("evidence", chapter.with_prior(prior=prior), {"fold:null": True, "null:0": 0.5})
    assert "can't be split" in text(app)
    assert [row[0] for row in shown(app, lesson.Table)[1].rows][:2] == ["θ = 0.5", "θ ≥ 0.5"]
    assert not any("θ <" in label for label in numbers(app))


def test_weights_that_are_all_zero_ask_for_a_weight():
    app = run_page("evidence", controls={f"weight:{look}": 0 for look in range(3)}, unfolded=True)
    assert_sound(app)
    assert "Give at least one prior some weight" in text(app)


@pytest.mark.parametrize(
    ("values", "words"),
    [([0.7, 0.5], "5.18 times as likely under “A” as under “B”. By convention, that is moderate"),
     ([0.5, 0.5], "equally well"),
     ([1, 0.5], "impossible under “A”, which leaves “B”"),
     ([1, 0], "impossible under both")],
)  # fmt: skip
def test_verdicts(values, words):
    priors = [
        {"name": name, "look": look, "prior": {"kind": "point", "of": 0, "value": value}}
        for look, (name, value) in enumerate(zip("AB", values, strict=True))
    ]
    app = run_page("evidence", Scenario.from_spec(chapter.spec | {"priors": priors}))
    assert_sound(app)
    assert words in text(app)


def test_a_rival_model_has_its_own_prior_on_the_same_rows():
    scenario = Scenario.from_example("coal").with_data({"source": "typed", "values": [0, 0, 6]})
    controls = {"fold:models": True, "rival:geometric:alpha": 1, "rival:geometric:beta": 1}
    # B(4, 7) for the geometric; Γ(8) / (4⁸ 6!) for the Poisson with its Gamma(2, 1).
    factor = (1 / 840) / (5040 / 4**8 / 720)
    found = numbers(run_page("evidence", scenario, controls))
    assert found["Bayes factor, Beta-geometric against Gamma-Poisson"] == f"{factor:.1f}"


@pytest.mark.parametrize("example", ["chapter", "coal", "newcomb"])
def test_a_drag_is_one_batch_that_agrees_with_its_stops(example):
    assert len(set(assert_held_equals_released(run_page("evidence", example)))) >= 5


def test_a_prior_far_from_the_data_neither_scales_the_average_nor_stops_the_null_test():
    data = {"source": "summary", "values": {"successes": 900, "trials": 1000}}
    far = chapter.with_prior(prior=beta(20, 2000)).with_data(data)
    app = run_page("evidence", far, unfolded=True)
    assert "is the Bayes factor for the null" in text(app)
    assert 0.5 < pictures(app)["Model averaging"].axes["y"].place(stats.beta.pdf(0.9, 901, 101)) < 1


@pytest.mark.parametrize(
    ("example", "null", "admitted"),
    [("coal", {}, True), ("coal", {"null:0": 1}, False), ("chapter", {}, False)],
)
def test_a_null_that_was_taken_from_the_data_says_so(example, null, admitted):
    app = run_page("evidence", example, {"fold:null": True, **null})
    assert ("unfairly easy" in text(app)) == admitted
