"""The events page, as a visitor uses it."""

import pytest

from bayesviz.scenario import links
from tests.pages.driving import assert_sound, open_page, pictures, run_page, text

TABLE = {"fold:table": True}


def visit(**controls):
    return open_page("events", controls=controls)


def test_the_default_counts_people_exactly():
    app = run_page("events", unfolded=True)
    assert_sound(app, charts=3)
    assert "18 ill and 49 healthy" in text(app)
    assert "26.9%" in text(app)
    assert "rounded" not in text(app)


def test_the_crowd_is_the_four_groups_and_the_areas_are_their_shares():
    (crowd,), (areas,) = (pictures(visit(view=v)).values() for v in ("1,000 people", "Areas"))
    assert [row["people"] for row in crowd.records("groups")] == [18, 49, 2, 931]
    boxes = [(r["right"] - r["left"]) * (r["top"] - r["bottom"]) for r in areas.records("groups")]
    assert boxes == pytest.approx([0.018, 0.049, 0.002, 0.931])


def test_rounding_is_admitted():
    words = text(visit(prevalence=0.002, sensitivity=0.7, specificity=0.99))
    assert "rounded to whole people, and give 9.09%" in words
    assert "is 12.3%" in words


def test_the_second_test_starts_from_the_first():
    words = text(visit(tested="Positives again"))
    assert "from 2% to 26.9%" in words
    assert "is 86.9%" in words
    assert "independently" in words


@pytest.mark.parametrize("view", ["1,000 people", "Areas"])
@pytest.mark.parametrize("tested", ["Everyone", "Positives again", "Negatives again"])
@pytest.mark.parametrize("setting", [(0, 0, 1), (1, 1, 0), (0.5, 1, 1), (1e-300, 0.5, 0.5)])
def test_sliders_at_their_ends(view, tested, setting):
    controls = dict(zip(("prevalence", "sensitivity", "specificity"), setting, strict=True))
    app = visit(view=view, tested=tested, **controls, **{"fold:theorem": True})
    assert_sound(app, charts=0 if "nobody is retested" in text(app) else 1)


def test_the_table_reads_what_people_type_and_travels():
    app = visit(**TABLE, hypotheses="2")
    typed = {"name:1": "a|*b*", "prior:1": "25 %", "prior:2": "0,75", "likelihood:2": "1/72"}
    for key, value in typed.items():
        app.text_input(f"events:{key}").set_value(value)
    assert "“a|*b*”, at 75%" in text(app.run())
    query = {name: "".join(value) for name, value in app.query_params.items()}
    assert typed.items() <= links.from_query(query).controls.items()


@pytest.mark.parametrize("bad", ["lots", "-1", "inf", "1/0", ""])
def test_bad_input_stays_with_a_message(bad):
    app = visit(**TABLE)
    app.text_input("events:prior:2").set_value(bad).run()
    assert not app.exception
    assert "Prior 2: " in text(app)
    assert app.text_input("events:prior:2").value == bad
    assert len(pictures(app)) == 1
