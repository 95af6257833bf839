"""Editing a scenario, entering its data, and the examples that it can start from."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.random import RandomState

import bayesviz as bv
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.data import NO_DATA, as_typed
from bayesviz.scenario.entry import Entry, read_entry, with_observations
from bayesviz.scenario.listing import as_text, with_values
from bayesviz.scenario.point_table import points_text, read_points
from bayesviz.scenario.priors import KINDS, posterior_as_prior, starting_spec
from bayesviz.scenario.reading import as_spec
from bayesviz.text.notation import reference_labels
from tests.combinations import CONJUGATE_EXAMPLES

example = Scenario.from_example
models = pytest.mark.parametrize("name", bv.MODELS)


def starter(name):
    return Scenario.for_model(bv.MODELS[name].starter())


def entered(scenario, raw, confirmed=False):
    found = read_entry(Entry.of(raw, goal=scenario.model.id if confirmed else ""), scenario.model)
    if found.problem:
        raise ValueError(found.problem)
    model, spec = found.model, found.spec
    return scenario.with_data(spec) if model == scenario.model else scenario.with_model(model, spec)


def assert_same_data(first, second):
    for part in "weight", "total", "scatter":
        np.testing.assert_allclose(getattr(first, part), getattr(second, part), 1e-9, 1e-9)


@pytest.mark.parametrize(
    ("name", "size", "total"),
    [
        ("chapter", 20, [14]),
        ("placenta", 980, [437]),
        ("lindley", 98_451, [49_581]),
        ("horse-kicks", 280, [196]),
        ("coal", 112, [191]),
        ("aircon", 24, [1539]),
        ("michelson", 100, [85_240]),
        ("michelson-spread", 100, [85_240]),
        ("newcomb", 66, [1730]),
        ("mendel", 556, [315, 108, 101, 32]),
        ("penguins", 342, [15_021.3, 5865.7]),
        ("faithful", 272, [948.677, 19_284]),
    ],
)
def test_examples_hold_the_published_data(name, size, total):
    s = example(name).data.summary
    assert [s.weight, *s.total] == pytest.approx([size, *total])


def test_examples_give_the_published_posteriors():
    assert example("chapter").posterior.hyperparameters == {"alpha": 16, "beta": 8}
    interval = example("placenta").posterior.marginal().interval(0.95)
    assert interval == pytest.approx((0.415, 0.477), abs=5e-4)


@pytest.mark.parametrize("name", CONJUGATE_EXAMPLES)
def test_a_made_up_order_is_admitted_and_keeps_the_data(name):
    data = example(name).data
    assert bool(data.order_note) == (name in ("aircon", "cars") or data.given is None)
    for running in data.running, data.running_shuffled(3):
        assert_same_data(running[-1], data.summary)


def test_priors_are_added_renamed_and_removed():
    three = example("chapter")
    four = three.with_another_prior().with_prior(name=" Very   new ")
    assert [prior.name for prior in four.priors] == ["Gentle", "Flat", "Firm", "Very new"]
    assert four.data is three.data
    with pytest.raises(ValueError, match="at most 4 priors"):
        four.with_another_prior()
    again = replace(four, focus=1).without_prior().with_another_prior()
    assert [prior.look for prior in again.priors] == [0, 2, 3, 1]
    with pytest.raises(ValueError, match="at least one prior"):
        three.without_prior().without_prior().without_prior()


@pytest.mark.parametrize("name", ["Flat", " Flat ", "", "  ", "x" * 25, "two\nlines"])
def test_bad_names_are_refused(name):
    with pytest.raises(ValueError, match="name"):
        example("chapter").with_prior(name=name)


def test_an_edit_gives_a_new_posterior_and_leaves_the_old():
    before = example("michelson")
    old = before.posterior.marginal().var()
    after = before.with_constants({"sd": 160})
    assert after.posterior.marginal().var() == pytest.approx(1 / (50**-2 + 100 / 160**2))
    assert before.posterior.marginal().var() == old == pytest.approx(1 / (50**-2 + 100 / 80**2))


def test_a_prior_without_a_posterior_is_named():
    scenario = example("chapter").with_prior(prior={"kind": "point", "of": 0, "value": 0})
    usable, reasons = scenario.answered()
    assert [prior.name for prior in usable] == ["Flat", "Firm"]
    assert "impossible under “Gentle”" in reasons[0]


@pytest.mark.parametrize(
    ("name", "raw", "size", "total"),
    [
        ("chapter", "H T T H H", 5, [3]),
        ("chapter", "14/20 7/10", 30, [21]),
        ("chapter", b"class;heads;trials\nA;3;10\nB;4;12\n", 22, [7]),
        ("coal", "3 7/2.5", 3.5, [10]),
        ("newcomb", "1.5 2.25", 2, [3.75]),
        ("mendel", "Round green", 1, [0, 1, 0, 0]),
        ("mendel", "round yellow 12, wrinkled green 9, round green", 22, [12, 1, 0, 9]),
        ("mendel", "kind\tcount\nround green\t5\nwrinkled green\t2", 7, [0, 5, 0, 2]),
        ("penguins", "1 2; 3 5", 2, [4, 7]),
        ("penguins", "", 0, [0, 0]),
    ],
)
def test_entered_data(name, raw, size, total):
    before = example(name)
    after = entered(before, raw, confirmed=True)
    assert [after.data.summary.weight, *after.data.summary.total] == [size, *total]
    assert (after.model, after.priors) == (before.model, before.priors)


@pytest.mark.parametrize(
    ("name", "raw", "message"),
    [
        ("chapter", "3/10 12/10", "Row 2: there are more successes"),
        ("coal", b"count\n3\n\n2.5\n", "Row 4: a count must be a whole number"),
        ("aircon", "4 2 -1", "Row 3: a waiting time can't be negative"),
        ("mendel", "round green, blue", "Row 2: 'blue' isn't one of the categories"),
        ("mendel", "round gren", "isn't one of the categories"),
    ],
)
def test_a_value_that_the_model_cannot_take_names_its_row(name, raw, message):
    with pytest.raises(ValueError, match=message):
        entered(example(name), raw)


def test_data_bring_their_own_names():
    assert entered(example("mendel"), "cat dog cat").model == bv.Multinomial(["cat", "dog"])
    adopted = entered(example("mendel"), "round green, blue", confirmed=True)
    assert adopted.model == bv.Multinomial(["round green", "blue"])
    measured = entered(example("penguins"), b"height,mass\n1.7,60\n1.8,80\n1.6,55\n", True)
    assert measured.model.constants["names"] == ["height", "mass"]


@models
@pytest.mark.parametrize("n", [0, 1, 2, 5, 40])
def test_data_shown_as_text_read_back_the_same(name, n):
    scenario = starter(name)
    scenario = scenario.with_data({**scenario.data_spec, "n": n})
    back = entered(scenario, as_text(scenario.model, as_typed(scenario.data)))
    assert_same_data(back.data.rows, scenario.data.rows)


@pytest.mark.parametrize(
    "names",
    [
        ["a", "b", "c"],
        ["group 1", "group 2", "group"],
        ["dark red", "light blue", "red"],
        ["3", "1", "2"],
        ["a, b", "c;d", "e"],
        ["NA", "Total", "-"],
        ["AABB", "O", "A"],
        ['5"', "0-9", "1,5"],
    ],
    ids=str,
)
def test_any_names_shown_as_text_read_back_the_same(names):
    model, rng = bv.Multinomial(names), RandomState(0)
    for n in [1, 1, 1, 2, 2, 6]:
        labels = {"source": "typed", "values": rng.randint(3, size=n)}
        for spec in labels, {**labels, "sizes": rng.randint(1, 9, size=n)}:
            scenario = Scenario.for_model(model, spec)
            back = entered(scenario, as_text(model, spec))
            assert back.model == model
            assert_same_data(back.data.rows, scenario.data.rows)


@pytest.mark.parametrize(
    ("name", "text", "size", "total"),
    [
        ("chapter", "H", 1, [1]),
        ("placenta", "3/5", 5, [3]),
        ("lindley", "T", 1, [0]),
        ("horse-kicks", "2", 1, [2]),
        ("coal", "3/0.5", 0.5, [3]),
        ("newcomb", "-4.5", 1, [-4.5]),
        ("mendel", "wrinkled yellow", 1, [0, 0, 1, 0]),
        ("penguins", "40 18", 1, [40, 18]),
    ],
)
def test_a_called_observation_is_added_and_undone(name, text, size, total):
    before = example(name)
    after = with_observations(before, text)
    assert after.data.summary.weight == before.data.summary.weight + size
    assert after.data.summary.total == pytest.approx(before.data.summary.total + total)
    assert_same_data(with_observations(before.with_data(NO_DATA), text).data.summary,
                     after.data.rows[-1])  # fmt: skip


def test_a_call_that_cannot_be_added_says_why():
    with pytest.raises(ValueError, match="can't be added: a count can't be negative"):
        with_observations(example("coal"), "-1")
    many = example("mendel").with_data({"source": "summary", "values": {"counts": [9000] * 4}})
    with pytest.raises(ValueError, match="too many observations"):
        with_values(many, {"values": [0]})


@models
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "updated"])
def test_three_studies_in_turn_equal_one(name, kind):
    scenario = starter(name)
    model, rows = scenario.model, scenario.data.rows
    if kind == "drawn" and len(model.parameters) > 1:
        kind = "truncated"
    first = scenario.with_prior(prior=starting_spec(kind, model, None, scenario.typical, 0))
    for cuts in (1, 2), (2, 9):
        study = first
        for part in rows[: cuts[0]], rows[cuts[0] : cuts[1]]:
            spec = posterior_as_prior(model, study.prior.spec, part.pooled())
            saved = links.Saved(study.with_prior(prior=spec), "update", {})
            study = links.from_query(links.to_query(saved)).scenario
        last = study.prior.belief.absorb(rows[cuts[1] :].pooled())
        for j in 0, len(model.parameters) - 1:
            assert last.marginal(j).mean() == pytest.approx(first.posterior.marginal(j).mean())


@models
@pytest.mark.parametrize("n", [0, 1, 2, 3, 30])
def test_rows_become_the_same_summary(name, n):
    scenario = starter(name)
    s = scenario.with_data({**scenario.data_spec, "n": n}).data.summary
    values = as_spec(scenario.model.to_summary(s))
    summary = scenario.with_data({"source": "summary", "values": values}).data
    assert_same_data(summary.summary, s)
    assert_same_data(summary.rows.pooled(), s)


def test_a_table_of_points_is_read_as_typed():
    spec = read_points(bv.Binomial(), "0,25\t2\n\n1/2, 3\n0.75")
    assert (spec["values"], spec["weights"]) == ([[0.25], [0.5], [0.75]], [2, 3, 1])
    assert read_points(bv.Binomial(), points_text(spec)) == spec
    with pytest.raises(ValueError, match="Line 2: Give μ, σ² and a weight"):
        read_points(bv.Normal(), "0 1\n5")


def test_adding_to_a_summary_still_admits_that_its_rows_were_made_up():
    added = with_values(Scenario.from_example("chapter"), {"values": [1]})
    assert added.data.summary.weight == 21
    assert "made-up" in added.data.order_note
    assert "made-up" in added.data.order_note
    assert not with_values(Scenario.from_example("coal"), {"values": [1]}).data.order_note


@pytest.mark.parametrize("model", [bv.Normal(), bv.MODELS["regression"].starter()], ids=str)
def test_the_reference_prior_to_start_from_is_the_one_called_usual(model):
    spec = starting_spec("reference", model, None, model.typical(model.nothing), 0)
    assert "(the usual one)" in reference_labels(model)[spec["name"]]
