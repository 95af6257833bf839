"""What the page says of a visitor's own data, and offers for them."""

import pytest

from tests.pages.driving import assert_sound, text
from tests.pages.test_sidebar import click, now, put, start, totals, upload, widget
from tests.work.doing import HEIGHTS


def test_pasted_heights_get_a_model_and_say_what_was_estimated():
    app = start()
    put(app, "source", "typed")
    put(app, "typed-data", HEIGHTS)
    assert_sound(app)
    assert "Posterior mean 171.1" in text(app)
    put(app, "model", "normal-mean")
    assert "Posterior mean 171.1" in text(app)
    assert "treats σ as known, and it was estimated from the data" in text(app)
    assert widget(app, "typed-data").value == HEIGHTS


@pytest.mark.parametrize("source", ["typed", "uploaded"])
def test_data_that_a_chosen_model_refuses_wait_for_another(source):
    app = start("aircon")
    if source == "typed":
        put(app, "source", "typed")
        put(app, "typed-data", "3.5 -1 4")
    else:
        upload(app, b"x\n3.5\n-1\n4\n")
    assert "can't be negative" in text(app)
    assert totals(app) == [24, 1539]
    put(app, "model", "normal")
    assert totals(app) == [3, 6.5]
    assert_sound(app)


def test_a_table_waits_until_its_roles_are_confirmed():
    app = start()
    upload(app, b"arm,died,survived\nnew,6,54\nold,15,45\nTotal,21,99\n")
    click(app, "table:answer:0")
    put(app, "table:goal", "A proportion")
    put(app, "table:role:failures", "survived")
    assert "6 died in 60" in app.success[0].value
    assert totals(app) == [20, 14]
    click(app, "table:use")
    assert (totals(app), now(app).groups.names) == ([120, 21], ("new", "old"))
    assert_sound(app)

    click(app, "review")
    put(app, "table:role:values", "survived")
    put(app, "table:role:failures", "died")
    assert totals(app) == [120, 21]
    click(app, "table:use")
    assert totals(app) == [120, 99]
    click(app, "undo")
    assert totals(app) == [120, 21]


def test_a_slip_is_named_and_cancelling_keeps_the_earlier_data():
    app = start()
    upload(app, b"sex,height\nF,165\nF,158cm\nM,180\nM,177\n")
    put(app, "table:goal", "A mean")
    assert "Row 3: “158cm” is not a number" in text(app)
    click(app, "table:close")
    assert (now(app).example, totals(app)) == ("chapter", [20, 14])


def test_a_lists_model_is_one_click_from_another():
    app = start()
    put(app, "source", "typed")
    put(app, "typed-data", "3 0 5 2")
    assert now(app).model.id == "poisson"
    put(app, "goal", "A mean")
    assert (now(app).model.id, totals(app)) == ("normal", [4, 10])


def test_undo_brings_back_ones_own_scenario_until_it_is_forgotten():
    app = start()
    put(app, "source", "typed")
    put(app, "typed-data", HEIGHTS)
    put(app, "example", "coal")
    click(app, "undo")
    assert widget(app, "typed-data").value == HEIGHTS
    click(app, "forget-all")
    assert app.button("undo").disabled
    assert (now(app).model.id, totals(app)) == ("binomial", [20, 14])


def test_gibbs_opens_on_clusters_only_for_a_visitor_who_has_chosen_nothing():
    app = start()
    click(app, "forget-all")
    app.query_params.clear()
    assert now(app.switch_page("pages/gibbs.py").run()).example == "penguins"
    app.query_params.clear()
    assert now(app.switch_page("pages/evidence.py").run()).example == "chapter"
    put(app, "source", "typed")
    put(app, "typed-data", "H T H")
    app.query_params.clear()
    assert now(app.switch_page("pages/gibbs.py").run()).model.id == "binomial"
