"""Typed and uploaded data when the model changes, and the choice of columns."""

import pytest

from tests.pages.driving import assert_sound, session, text
from tests.pages.test_sidebar import MARKS, click, now, put, ran, start, totals, upload


def test_the_last_file_is_read_afresh_for_another_model():
    app = start("newcomb")
    put(app, "source", "uploaded")
    assert "Use the last file" not in [button.label for button in app.button]
    upload(app, MARKS)
    assert "Values from “mark”" in text(app)
    put(app, "model", "poisson")
    put(app, "source", "uploaded")
    assert now(app).data_spec["source"] == "simulated"
    assert app.button("reread").label == "Use the last file"
    click(app, "reread")
    assert "Values from “age”" in text(app)
    assert totals(app) == [4, 82]
    assert_sound(app)


@pytest.mark.parametrize("source", ["typed", "uploaded"])
def test_one_models_refusal_is_not_held_against_another(source):
    app = start("aircon")
    if source == "typed":
        put(app, "source", "typed")
        put(app, "typed-data", "3 -1 4")
    else:
        upload(app, b"x\n3\n-1\n4\n")
    assert "can't be negative" in text(app)
    put(app, "model", "normal")
    put(app, "source", source)
    assert_sound(app)
    assert totals(app) == [24, 1539]
    click(app, "reread")
    assert totals(app) == [3, 6]
    assert_sound(app)


def test_columns_and_the_success_can_be_chosen():
    app = start()
    upload(app, b"side,count,spare\nup,14,2\ndown,6,3\n")
    session(app).controls["fold:reading"] = True
    put(ran(app), "value-column", "“side”")
    assert totals(app) == [20, 14]
    put(app, "size-column", "“spare”")
    assert totals(app) == [5, 2]
    put(app, "success", "“down”")
    assert totals(app) == [5, 3]
