"""The sidebar, and the buttons for called-out data, as a visitor works them."""

from dataclasses import replace

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.scenario import Scenario
from bayesviz.scenario.priors import KINDS
from tests.pages.driving import acting_on, assert_sound, open_page, pictures, screen, session, text
from tests.scenario.samples import unpack

models = pytest.mark.parametrize("name", bv.MODELS)
MARKS = b"pupil,mark\nAda,61.25\nBen,\nCy,48.5\nDi,70\n"


def start(scenario="chapter", page="update"):
    return open_page(page, scenario, {"fold:prior": True, "fold:model": True})


def starter(name):
    return Scenario.for_model(bv.MODELS[name].starter())


def now(app):
    return session(app).scenario


def ran(app):
    assert not app.run().exception, app.exception[0].stack_trace
    return app


def widget(app, key):
    return app.get_by_key(session(app).mirrors[key].key(key))


def put(app, key, value):
    widget(app, key).set_value(value)
    ran(app)


def click(app, key):
    app.button(key).click()
    ran(app)


def slide(app, key, value):
    """A number is the thumb's, and text is the box's."""
    hand = screen(app).draggables[key]
    with acting_on(app):
        (hand.typed if isinstance(value, str) else hand.apply)(value)
    ran(app)


def upload(app, raw):
    put(app, "source", "uploaded")
    app.get_by_key(f"upload:{session(app).uploads}").set_value(("marks.csv", raw, "text/csv"))
    ran(app)


def call(app, typed):
    app.text_input("call").set_value(typed)
    click(app, "call:add")


def address(app):
    return unpack("".join(app.query_params["s"]))


def totals(app):
    return [now(app).data.summary.weight, *now(app).data.summary.total]


def test_changing_the_prior_keeps_the_data():
    app = start()
    slide(app, "prior:0:alpha", "7,5")
    put(app, "source", "typed")
    put(app, "typed-data", "H H T")
    assert now(app).posterior.hyperparameters == {"alpha": 9.5, "beta": 3}
    put(app, "prior:0:kind", "point")
    assert ([prior.name for prior in now(app).priors], totals(app)) == (["Gentle"], [3, 2])
    assert widget(app, "typed-data").value == "H H T"


def test_priors_are_added_renamed_and_removed():
    app = start()
    click(app, "add-prior")
    assert app.button("add-prior").disabled
    put(app, "prior:3:name", "Flat")
    assert "can't share a name" in text(app)
    assert widget(app, "prior:3:name").value == "Flat"
    put(app, "prior:3:name", "*Mine*")
    assert [prior["name"] for prior in address(app)["priors"]][2:] == ["Firm", "*Mine*"]
    for _ in range(3):
        click(app, "remove-prior")
    assert [prior.name for prior in now(app).priors] == ["Firm"]
    assert app.button("remove-prior").disabled
    assert_sound(app)


def test_a_new_prior_inherits_nothing_from_a_removed_one():
    app = start()
    put(app, "focus", "Firm")
    put(app, "prior:2:kind", "point")
    put(app, "prior:2:name", "Flat")
    click(app, "remove-prior")
    put(app, "prior:0:kind", "truncated")
    click(app, "add-prior")
    assert_sound(app)
    put(app, "prior:2:kind", "conjugate")
    assert now(app).prior.belief.hyperparameters == {"alpha": 2, "beta": 2}


# A control that each kind shows, by a part of its key.
CONTROLS = {
    "quantiles": ":probabilities1",
    "reference": ":reference",
    "point": ":valueNone",
    "points": ":points",
    "truncated": ":highNone",
    "mixture": ":weights1",
    "drawn": ":sketch",
    "conjugate": ":spelling",
}


@models
def test_each_kind_can_be_chosen_and_shows_its_controls(name):
    assert {*CONTROLS, "updated"} == set(KINDS)
    scenario = starter(name)
    scenario = replace(scenario, j=len(scenario.model.parameters) - 1)
    app = start(scenario)
    for kind, control in CONTROLS.items():
        if kind == "drawn" and scenario.j:
            assert KINDS[kind].title not in widget(app, "prior:0:kind").options
            continue
        put(app, "prior:0:kind", kind)
        assert_sound(app)
        assert address(app)["priors"][0]["prior"]["kind"] == kind
        keys = [
            *screen(app).draggables,
            *(w.key.partition("~")[0] for w in [*app.selectbox, *app.text_area]),
        ]
        assert any(key.startswith("prior:0") and key.endswith(control) for key in keys), kind
    assert now(app).prior.spec == scenario.prior.spec


def test_another_kind_starts_from_the_prior_on_screen():
    app = start()
    put(app, "prior:0:kind", "quantiles")
    slide(app, "prior:0:quantiles:theta:values0", 0.1)
    slide(app, "prior:0:quantiles:theta:values1", 0.2)
    assert now(app).prior.belief.marginal().cdf([0.1, 0.2]) == pytest.approx([0.5, 0.9])
    put(app, "prior:0:kind", "point")
    assert now(app).prior.spec["value"] == pytest.approx(0.1)


def test_a_mixture_is_edited_part_by_part():
    app = start()
    put(app, "prior:0:kind", "mixture")
    slide(app, "prior:0:0:point:theta:valueNone", 0.25)
    slide(app, "prior:0:1:alpha", 6)
    click(app, "prior:0:add")
    put(app, "prior:0:2:kind", "points")
    put(app, "prior:0:2:points", "0.1 1\n0.5 3")
    slide(app, "prior:0:mixture:theta:weights2", "0.5")
    assert now(app).prior.belief.marginal().mean() == pytest.approx((0.25 + 0.75) / 4 + 0.4 / 2)
    put(app, "prior:0:2:points", "0.1 1\nhalf")
    assert "Line 2" in app.error[0].value
    click(app, "prior:0:drop")
    click(app, "prior:0:add")
    put(app, "prior:0:2:kind", "points")
    assert_sound(app)


@models
def test_plain_terms(name):
    app = start(starter(name))
    put(app, "prior:0:spelling", "Mean and strength")
    j = now(app).j
    slide(app, f"prior:0:mean {j}", 0.3)
    slide(app, "prior:0:strength", 40)
    belief = now(app).prior.belief
    assert (belief.marginal(j).mean(), belief.strength(j)) == pytest.approx((0.3, 40))
    if name == "binomial":
        assert belief.hyperparameters == pytest.approx({"alpha": 12, "beta": 28})


@pytest.mark.parametrize("example", ["michelson-spread", "newcomb"])
def test_scaled_inverse_chi_squared(example):
    app = start(example)
    put(app, "prior:0:spelling", "Scaled inverse χ²")
    slide(app, "prior:0:df", 10)
    slide(app, "prior:0:guess", 30)
    h = now(app).prior.belief.hyperparameters
    assert (h["shape"], h["scale"]) == pytest.approx((5, 150))


def test_a_prior_without_a_mean_shows_its_hyperparameters():
    app = start("michelson-spread")
    slide(app, "prior:0:shape", 0.5)
    put(app, "prior:0:spelling", "Mean and strength")
    assert "prior:0:shape" in screen(app).draggables
    assert "hyperparameters are shown" in text(app)


def test_summary_sliders():
    app = start()
    with pytest.raises(ValueError, match="more successes"):
        slide(app, "summary:trials", "10")
    slide(app, "summary:trials", 10)
    assert totals(app) == [10, 10]


def test_a_refused_summary_does_not_come_back_for_other_data():
    app = start()
    session(app).refused["summary:successes"] = "30", ""
    assert totals(ran(app)) == [20, 14]
    put(app, "source", "typed")
    put(app, "typed-data", "5/100")
    put(app, "source", "summary")
    assert totals(app) == [100, 5]


@models
def test_sources_carry_the_data(name):
    app = start(starter(name))
    slide(app, "simulated:n", 7)
    simulated = totals(app)
    for source in "typed", "summary", "uploaded":
        put(app, "source", source)
        assert_sound(app)
        assert widget(app, "source").value == source
        assert totals(app) == pytest.approx(simulated)
    click(app, "undo")
    put(app, "source", "simulated")
    slide(app, "simulated:seed", 2)
    drawn = bv.MODELS[name].starter().simulate(now(app).data.truth, 7, seed=2)
    assert np.array_equal(now(app).data.rows.total, now(app).model.rows(drawn).total)


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [("poisson", "rate", 0), ("binomial", "theta", 0), ("binomial", "theta", 1)],
)
def test_a_true_value_on_the_boundary(name, parameter, value):
    app = start(starter(name))
    slide(app, f"truth:{parameter}", value)
    put(app, "prior:0:kind", "mixture")
    assert totals(app) == [20, 20 * value]
    assert_sound(app)


def test_shipped_data_can_be_come_back_to():
    app = start("horse-kicks")
    put(app, "source", "summary")
    slide(app, "summary:events", 5)
    put(app, "source", "shipped")
    assert totals(app) == [280, 196]


def test_bad_typed_data_stay_with_a_message():
    app = start("coal")
    put(app, "source", "typed")
    put(app, "typed-data", "3 0 2.5")
    assert widget(app, "typed-data").value == "3 0 2.5"
    assert "Row 3" in app.error[0].value
    assert totals(app) == [112, 191]
    slide(app, "prior:0:shape", 3)
    assert widget(app, "typed-data").value == "3 0 2.5"
    put(app, "typed-data", "3 0 2")
    assert_sound(app)
    assert totals(app) == [3, 5]


def test_an_ambiguity_is_settled_by_a_choice():
    app = start("newcomb")
    put(app, "source", "typed")
    put(app, "typed-data", "1,5")
    assert "could be within a number" in text(app)
    assert totals(app)[0] == 66
    click(app, "table:answer:0")
    assert totals(app) == [1, 1.5]
    assert "Your data" not in [heading.value for heading in app.subheader]


def test_an_upload_is_reported_and_stays_out_of_the_address():
    app = start("newcomb")
    upload(app, MARKS)
    assert totals(app) == [3, 179.75]
    assert "Left out: row 3" in text(app)
    assert address(app)["data"] == {"source": "withheld"}
    put(app, "source", "typed")
    assert widget(app, "typed-data").value == ""
    put(app, "source", "uploaded")
    assert totals(app) == [3, 179.75]
    click(app, "remove-file")
    assert now(app).data.empty


def test_withheld_data_are_asked_for_again():
    app = start(Scenario.from_example("newcomb").with_data({"source": "withheld", "rows": 3}))
    assert not pictures(app)
    put(app, "source", "simulated")
    upload(app, MARKS)
    assert totals(app) == [3, 179.75]
    assert_sound(app)


def test_another_model_keeps_data_of_its_kind():
    app = start("michelson")
    put(app, "model", "normal")
    assert totals(app) == pytest.approx([100, 85_240])
    for name in bv.MODELS:
        put(app, "model", name)
        assert now(app).model.id == name
        assert_sound(app)


def test_categories_are_renamed_and_recounted():
    app = start("mendel")
    put(app, "names", "a\nb\nc\nd")
    assert totals(app) == [556, 315, 108, 101, 32]
    put(app, "names", "a\nA")
    assert "names that differ" in text(app)
    put(app, "names", "a\nb")
    assert now(app).model == bv.Multinomial(["a", "b"])
    assert_sound(app)


def test_a_second_study_counts_no_data_twice():
    app = start()
    put(app, "prior:0:kind", "truncated")
    first = now(app)
    click(app, "second-study")
    assert now(app).data.empty
    assert now(app).priors[1].belief.hyperparameters == {"alpha": 15, "beta": 7}
    put(app, "typed-data", "3/10")
    both = first.prior.belief.update(17, trials=30)
    assert now(app).posterior.marginal().mean() == pytest.approx(both.marginal().mean())
    assert_sound(app)
    click(app, "undo")
    click(app, "undo")
    assert now(app).spec == first.spec


def test_a_second_study_names_a_prior_without_a_posterior():
    refuted = Scenario.from_example("chapter").with_prior(
        prior={"kind": "point", "of": 0, "value": 1}
    )
    app = start(replace(refuted, focus=1))
    click(app, "second-study")
    assert "“Gentle”" in app.error[0].value
    assert totals(app) == [20, 14]


def test_flips_are_called_out():
    app = start(page="sequential")
    click(app, "call:clear")
    for key in "call:1", "call:1", "call:0", "call:1", "call:undo":
        click(app, key)
    assert address(app)["data"] == {"source": "withheld"}
    assert widget(app, "typed-data").value == "1 1 0"
    assert_sound(app)
    for _ in range(3):
        click(app, "call:undo")
    assert now(app).data.empty
    click(app, "call:undo")
    assert app.button("call:undo").disabled
    assert totals(app) == [20, 14]


def test_numbers_are_called_out():
    app = start("aircon", "sequential")
    for _ in range(2):
        call(app, "30")
    assert totals(app) == [26, 1599]
    call(app, "-3")
    assert "“-3”" in text(app)
    assert "can't be negative" in text(app)
    assert totals(app) == [26, 1599]


@models
def test_every_model_takes_a_first_call(name):
    scenario = starter(name)
    app = start(scenario, "sequential")
    click(app, "call:clear")
    if scenario.model.kind.choices:
        click(app, "call:1")
    else:
        call(app, " ".join(["2"] * scenario.model.kind.width))
    assert np.array_equal(now(app).data.running.count, [0, 1])
    assert_sound(app)
