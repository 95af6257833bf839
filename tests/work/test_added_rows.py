"""Observations that are added to somebody's own data lose nothing, and move no prior."""

import pytest

from bayesviz.scenario.listing import with_values, without_last
from bayesviz.tables import Columns
from bayesviz.work import Brought, sources
from tests.work.doing import HEIGHTS, HEIGHTS_FILE, edit, give, link, reloaded, spec, start, turn

WAITS = "4.2 11.5 0.8 7.3 22.1 3.4 9.9 1.6 14.0 5.5 2.7 31.2"
MARKS = "hours,sleep,score\n2,7,51\n3,6,55\n4,8,61\n5,5,66\n6,7,70\n7,6,76\n8,8,79\n"


def marks(raw):
    work = give(start(), raw)
    work.choose_model("regression")
    brought = work.study.brought[work.study.source]
    chosen = brought.entry.with_columns(Columns(("hours", "score")))
    work.give(work.study.source, Brought(chosen, brought.file_name))
    return work


def change(work, how):
    work.become(sources.with_rows_changed(work.study, how))


def add(work, value):
    change(work, lambda now: with_values(now, {"values": [value]}))


@pytest.mark.parametrize("raw", [MARKS, MARKS.encode()])
def test_undoing_what_was_added_brings_the_table_back_and_stops_there(raw):
    work = marks(raw)
    before, source = spec(work), work.study.source
    assert not sources.can_undo(work.study)
    add(work, [9, 90])
    add(work, [1, 40])
    work = reloaded(work)
    for rows in 9, 8:
        assert (work.study.scenario.data.summary.count, sources.can_undo(work.study)) == (
            rows,
            True,
        )
        assert sources.outgrown(work.study, source).entry.raw == raw
        change(work, without_last)
    assert spec(work) == before
    assert work.study.brought[source].entry.used.values == ("hours", "score")
    assert not sources.can_undo(work.study)
    assert not sources.outgrown(work.study, source)


@pytest.mark.parametrize("typed", [True, False])
def test_another_model_gets_the_columns_names_and_the_added_rows(typed):
    text = "hours,score\n2,51\n3,55\n5,66\n4,61\n7,76\n6,70\n"
    work = marks(text if typed else text.encode())
    add(work, [9, 90])
    work.choose_model("multivariate-normal")
    scenario = (work := reloaded(work)).study.scenario
    assert list(scenario.model.kind.names) == ["hours", "score"]
    assert spec(work)["data"]["values"][-2:] == [[6, 70], [9, 90]]
    assert typed or "hours" not in str(link(work))
    change(work, without_last)
    assert not sources.can_undo(work.study)
    add(work, [1, 40])
    work.choose_model("regression")
    assert spec(work)["data"]["values"][-2:] == [[6, 70], [1, 40]]
    assert {"hours", "score"} <= set(work.study.scenario.nouns.values())


def test_the_unit_of_a_column_outlasts_an_added_row_and_another_model():
    plain, grown = give(start(), HEIGHTS_FILE), give(start(), HEIGHTS_FILE)
    add(grown, 190)
    for work in plain, grown:
        work.choose_model("normal-mean")
    assert "cm" in grown.study.scenario.nouns.values()
    assert grown.study.scenario.nouns == plain.study.scenario.nouns
    assert grown.study.scenario.data.summary.count == 11


def test_an_added_row_that_another_model_cannot_take_is_named_and_kept():
    add(work := give(start(), WAITS), 5)
    work.choose_model("normal")
    add(work, -3)
    work.choose_model("geometric")
    assert work.study.brought["typed"].problem
    work.choose_model("normal")
    assert spec(work)["data"]["values"][-2:] == [5, -3]


def test_removing_a_file_removes_the_one_that_was_put_aside():
    add(work := marks(MARKS.encode()), [9, 90])
    assert not sources.without_file(work.study).brought


def test_an_outlier_moves_no_prior():
    work = marks(MARKS)
    priors = spec(work)["priors"]
    add(work, [8.5, 5])
    assert spec(work)["priors"] == priors


def test_the_first_values_called_out_still_set_the_scale():
    work = give(start(), "1.2 0.8 1.1 0.9 1.3")
    work.become(sources.cleared(work.study))
    for height in 172, 165, 180:
        add(work, height)
    assert work.study.scenario.posterior.marginal().mean() == pytest.approx(172, abs=3)


def test_answers_that_happen_to_match_some_of_the_coins_flips_are_not_about_it():
    turn(work := start(), "typed")
    flips = work.study.scenario.data.rows.sum[:10]
    give(work, " ".join("yes" if flip else "no" for flip in flips))
    assert work.study.scenario.example is None
    assert "heads" not in work.study.scenario.words.data(work.study.scenario.data.summary)


def test_a_second_study_keeps_its_rows_through_a_look_at_the_first():
    work = give(start(), WAITS)
    work.begin_second_study()
    assert work.study.scenario.landmark == pytest.approx(12 / 114.2, rel=0.1)
    for wait in 6.5, 12:
        add(work, wait)
    second = spec(work)
    work.back_to_first_study()
    (work := reloaded(work)).begin_second_study()
    assert spec(work) == second
    work.back_to_first_study()
    assert work.study.scenario.data.summary.count == 12


@pytest.mark.parametrize(("model", "kept"), [("normal-mean", True), ("exponential", False)])
def test_the_unknown_keeps_its_name_while_it_is_the_same_thing(model, kept):
    work = give(start(), HEIGHTS)
    edit(work, lambda now: now.with_nouns({"parameter": "typical height"}))
    work.choose_model(model)
    assert (work.study.scenario.words.name(0) == "typical height") == kept
