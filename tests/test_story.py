import pytest

import bayesviz as bv
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.text.story import Words, capital, checked_nouns, suggested_nouns


def told(name):
    scenario = Scenario.from_example(name)
    return Words.of(scenario.model, EXAMPLES[name].nouns), scenario


@pytest.mark.parametrize(
    ("example", "axis", "data", "next_one", "next_ten"),
    [
        ("chapter", "θ, chance of heads", "14 heads in 20 flips", "heads in the next flip",
         "heads in 10 more flips"),
        ("placenta", "θ, chance of a girl", "437 girls in 980 births", "girls in the next birth",
         "girls in 10 more births"),
        ("horse-kicks", "λ, deaths per corps-year", "196 deaths in 280 corps-years",
         "deaths in the next corps-year", "deaths in 10 more corps-years"),
        ("aircon", "λ, failures per hour", "24 waits with mean 64.1 hours",
         "time of the next wait (hours)", "total time of 10 more waits (hours)"),
        ("michelson", "μ, mean speed (km/s)", "100 readings with mean 852.4 km/s",
         "speed of the next reading (km/s)", "total speed of 10 more readings (km/s)"),
        ("mendel", "θ(round yellow), chance of round yellow", "556 peas",
         "count of round yellow in the next pea", "count of round yellow in 10 more peas"),
    ],
)  # fmt: skip
def test_an_example_is_told_in_its_own_words(example, axis, data, next_one, next_ten):
    words, scenario = told(example)
    assert words.axis(0) == axis
    assert words.data(scenario.data.summary) == data
    assert (words.outcome_axis(1), words.outcome_axis(10)) == (next_one, next_ten)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_noun_of_an_example_can_be_edited(name):
    words, _ = told(name)
    assert words.given.keys() <= words.editable.keys()


def test_without_nouns_a_model_keeps_its_own():
    model = bv.Poisson()
    words = Words.of(model)
    assert words.axis(0) == "λ, events per unit of exposure"
    assert words.data(model.rows([1]).pooled()) == "1 event in 1 unit of exposure"
    assert words.success.a == "an event"


def test_sliders_and_buttons_take_the_nouns():
    words, scenario = told("chapter")
    fields = scenario.model.summary_fields(scenario.typical)
    assert [words.label(field) for field in fields] == ["y, heads", "n, flips"]
    bus = Words.of(scenario.model, {"success": "late bus", "trial": "journey"})
    assert bus.choices[1] == "a late bus"
    assert bus.data(scenario.data.summary) == "14 late buses in 20 journeys"


def test_a_noun_is_replaced_once_even_if_it_is_another_of_the_models():
    words = Words.of(bv.Binomial(), {"success": "failure", "failure": "success"})
    assert words.tell("successes and failures") == "failures and successes"


def test_a_variance_is_in_the_square_of_the_unit():
    assert told("newcomb")[0].axis(1) == "σ², variance of time (ns²)"
    assert told("michelson-spread")[0].unit_of(0) == "(km/s)²"


def test_a_category_keeps_its_name():
    words = Words.of(bv.Multinomial(["observations", "events"]), {"trial": "card"})
    assert words.outcome(3) == "count of observations in 3 more cards"


def test_a_file_suggests_nouns():
    words = Words.of(bv.Binomial(), suggested_nouns("late", "on time"))
    assert (words.name(0), words.success.count(3)) == ("chance of “late”", "3 “late”")
    assert suggested_nouns(header="body_mass [kg]") == {"quantity": "body mass", "unit": "kg"}
    assert suggested_nouns("1", "0", "x") == {}
    assert suggested_nouns("a\0" * 500, header="b" * 500).keys() == {"success", "quantity"}


@pytest.mark.parametrize(
    "given", [[], {"colour": "red"}, {"trial": 3}, {"trial": "x" * 61}, {"story": "a\0b"}]
)
def test_nouns_from_a_link_are_checked(given):
    with pytest.raises(ValueError, match=r"must be|words are"):
        checked_nouns(given)


def test_a_capital_spares_symbols():
    assert list(map(capital, ["heads in NY", "θ is", "pH"])) == ["Heads in NY", "θ is", "pH"]


@pytest.mark.parametrize(
    ("example", "subject"),
    [
        ("chapter", "the chance of heads"),
        ("horse-kicks", "the rate of deaths per corps-year"),
        ("penguins", "the mean of length"),
    ],
)
def test_a_parameter_can_be_the_subject_of_a_sentence(example, subject):
    assert told(example)[0].subject(0) == subject


def test_a_long_header_keeps_its_unit_and_whole_words():
    name = "time taken to walk from the halls of residence to the main campus library"
    nouns = suggested_nouns(header=f"{name} (minutes)")
    assert nouns == {"quantity": name[:58] + "…", "unit": "minutes"}


@pytest.mark.parametrize(
    ("unit", "each"), [("hours", "hour"), ("inches", "inch"), ("ms", "ms"), ("Celsius", "Celsius")]
)
def test_a_slope_is_per_one_unit(unit, each):
    words = Words.of(bv.Regression(), {"unit": "points", "x_unit": unit})
    assert words.unit_of(1) == f"points per {each}"


@pytest.mark.parametrize(
    ("unit", "many"), [("minute", "minutes"), ("min", "min"), ("days", "days")]
)
def test_a_unit_in_words_has_a_plural(unit, many):
    assert Words.of(bv.Exponential(), {"unit": unit}).unit == many
