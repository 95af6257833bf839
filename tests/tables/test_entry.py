"""Choices about a source, the models that fit it, and the view that shows them."""

import io
import json

import openpyxl
import pytest

import bayesviz as bv
from bayesviz.scenario.entry import Entry, data_spec
from bayesviz.scenario.fitting import fitting_models
from bayesviz.tables import Columns
from bayesviz.text.story import Words
from bayesviz.ui.sidebar.table_view import reading_summary

PEOPLE = b"name,team,height,mass\nA,x,171,60\nB,y,165,55\nC,x,180,80\nD,y,169,66\n"


def test_a_question_shows_its_likeliest_answer_but_uses_none():
    entry = Entry(PEOPLE).read(bv.Normal())
    assert (entry.reading, entry.roles) == (None, {"height": "values", "team": "group"})
    with pytest.raises(ValueError, match="more than one way"):
        data_spec(entry, bv.Normal(), "uploaded")
    answered = entry.answered(entry.question.answers[1])
    assert data_spec(answered, bv.Normal(), "uploaded")[1]["values"].tolist() == [60, 55, 80, 66]
    assert reading_summary(answered, bv.Normal()) == (
        "Read 4 rows in 2 groups. Values from “mass”, group from “team”. "
        "Not used: “name” and “height”."
    )


def test_choices_survive_other_models_and_storage():
    entry = Entry(PEOPLE).read(bv.Normal()).with_columns(Columns(("mass",)))
    entry = entry.with_options(dropped=(2,))
    assert entry.read(bv.Geometric()).roles == {"mass": "values", "team": "group"}
    entry = entry.read(bv.Binomial()).with_columns(Columns(("team",), success="y"))
    entry = Entry.restored(PEOPLE, json.loads(json.dumps(entry.choices)))
    assert entry.read(bv.Normal()).reading.values.tolist() == [55, 80, 66]
    assert entry.read(bv.Normal()).read(bv.Binomial()).reading.values.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    "choices",
    [
        None,
        {"version": 2, "choices": []},
        {"version": 1, "choices": [{"options": {"separator": "x"}}]},
        {"version": 1, "choices": [{"options": {"kept": ["a"]}}]},
    ],
)
def test_damaged_choices_are_refused(choices):
    with pytest.raises(ValueError, match="not valid"):
        Entry.restored("1 2", choices)


def test_each_sheet_keeps_its_choices_and_a_new_one_starts_from_them():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, pets in (book.active, "cat dog dog"), (book.create_sheet("B"), "cat cat dog"):
        for row in [("sex", "pet"), *zip("MFM", pets.split(), strict=True)]:
            sheet.append(row)
    book.save(file)
    model = bv.Binomial()
    entry = Entry(file.getvalue()).read(model).with_columns(Columns(("pet",), success="dog"))
    other = entry.read(model).with_sheet("B").read(model)
    assert other.reading.values.tolist() == [0, 0, 1]
    back = other.with_columns(Columns(("sex",))).read(model).with_sheet("Sheet").read(model)
    assert back.reading.values.tolist() == [0, 1, 1]
    assert back.with_sheet("B").read(model).used.values == ("sex",)


def test_new_text_does_not_inherit_the_old_choices():
    entry = Entry("mass\n1\n2").with_options(header=True, dropped=(2,))
    assert entry.retyped("mass\n1\n2\n4").read(bv.Normal()).reading.values.tolist() == [2, 4]
    assert entry.retyped("7\n8\n5").read(bv.Normal()).reading.values.tolist() == [7, 8, 5]


@pytest.mark.parametrize(
    ("raw", "first"),
    [
        ("172, 165.5, 180, 158, 175.2", ["normal", "normal-mean"]),
        ("172 165 180 158", ["normal", "normal-mean"]),
        ("H T T H", ["binomial", "multinomial"]),
        ("14/20 7/10", ["binomial"]),
        ("3 0 5 2 2", ["poisson"]),
        ("red green blue red", ["multinomial"]),
        ("0.2 5.1 1.3 0.4 12.8 2.2 0.9 3.5 7.7 0.1", ["exponential"]),
        (PEOPLE, ["normal", "multivariate-normal"]),
        (b"name,age,passed\nA,21,yes\nB,22,no\nC,25,yes\n", ["binomial"]),
        ("School\tPassed\tSat\nNorth\t18\t25\nSouth\t9\t20\nEast\t30\t34", ["binomial"]),
        ("hours,score\n1,52\n2,55\n3,61\n4,64\n5,70\n6,72", ["normal", "regression"]),
        ("Morning: 5.1 4.8 5.6\nEvening: 6.2 5.9 6.6 6.1", ["normal", "normal-mean"]),
    ],
)
def test_the_likeliest_models_come_first(raw, first):
    entry = Entry(raw)
    models = fitting_models(entry)
    assert [model.id for model in models[: len(first)]] == first
    for model in models:
        assert len(data_spec(entry.likeliest(model)[0], model, "typed")[1]["values"]) > 1


def test_models_that_cannot_take_the_data_are_not_offered():
    offered = {model.id for model in fitting_models(Entry("-1.5 2 3.25 4"))}
    assert offered == {"normal", "normal-mean", "normal-variance"}


@pytest.mark.parametrize(
    "raw", ["70% 45%", "45%", "70%\n45%\n70%", b"mass\n12 kg\n13 kg\n", "(3.5)\n(4.5)", "$12 $13"]
)
def test_numbers_with_units_are_refused_and_not_taken_for_labels(raw):
    assert fitting_models(Entry(raw)) == []
    assert "is not a number" in Entry(raw).read(bv.Binomial()).problem


def test_numbers_with_units_are_labels_for_somebody_who_says_so():
    doses = Entry(b"dose\n10 mg\n20 mg\n10 mg\n").read(bv.Binomial())
    assert doses.labels() == ("10 mg", "20 mg")
    chosen = doses.with_columns(Columns(success="20 mg"))
    assert chosen.read(bv.Binomial()).reading.values.tolist() == [0, 1, 0]
    assert doses.read(bv.Multinomial(2)).reading.labels == ("10 mg", "20 mg")


@pytest.mark.parametrize("raw", ["4G 5G 4G", "1st 2nd 1st", "1990s 1980s 1990s"])
def test_labels_may_start_with_digits(raw):
    assert [model.id for model in fitting_models(Entry(raw))] == ["binomial", "multinomial"]


def test_a_frequency_table_admits_that_its_order_is_made_up():
    _, spec = data_spec(Entry(b"goals,frequency\n0,9\n1,12\n2,8\n"), bv.Poisson(), "uploaded")
    assert sorted(spec["values"]) == [0] * 9 + [1] * 12 + [2] * 8 != spec["values"].tolist()
    assert spec["made_up"]


def test_typed_labels_that_are_equal_as_numbers_stay_distinct():
    model = bv.Multinomial(["1.1", "1.2", "1.10"])
    assert data_spec(Entry("1.1 1.10 1.1"), model, "typed")[1]["values"].tolist() == [0, 2, 0]


def test_headers_and_labels_suggest_the_nouns():
    heights = Entry("height (cm)\n171\n165").read(bv.Normal())
    assert heights.nouns == {"quantity": "height", "unit": "cm"}
    assert Entry("cat dog cat").read(bv.Binomial()).nouns == {
        "success": "“cat”",
        "failure": "“dog”",
    }


@pytest.mark.parametrize(
    ("raw", "told"),
    [
        ("Day\tEmails\nMon\t9\nTue\t4\nWed\t7", "20 emails in 3 days"),
        ("hours,Number of buses\n2.5,3\n4,8", "11 buses in 6.5 hours"),
        ("count\n9\n4\n7", "20 events in 3 units of exposure"),
    ],
)
def test_a_counts_headers_name_what_is_counted_and_in_what(raw, told):
    entry, _ = Entry(raw).likeliest(bv.Poisson())
    data = bv.Poisson().rows(entry.reading.values, exposure=entry.reading.sizes).pooled()
    assert Words.of(bv.Poisson(), entry.nouns).data(data) == told


@pytest.mark.parametrize(
    ("header", "nouns"),
    [
        ("Sleep", {"quantity": "sleep"}),
        ("reaction_ms", {"quantity": "reaction", "unit": "ms"}),
        ("BMI", {"quantity": "BMI"}),
        ("pH", {"quantity": "pH"}),
    ],
)
def test_a_header_is_fitted_into_sentences(header, nouns):
    assert Entry(f"{header}\n1.5\n2.5").read(bv.Normal()).nouns == nouns


@pytest.mark.parametrize("typed", [True, False])
@pytest.mark.parametrize(
    "header",
    [
        "Do you own a bike?",
        "Overall, would you come again?",
        "Has a bike at home now",
        "Owns bike",
        "",
    ],
)
@pytest.mark.parametrize("third", ["No", "No idea", "I do not know what to say"])
def test_a_surveys_question_is_never_counted_as_an_answer(typed, header, third):
    answers = ["Yes", "No", "Yes", "Yes", third, "Yes", "No"]
    text = "\n".join([header, *answers]).strip()
    entry, _ = Entry(text if typed else text.encode()).likeliest(bv.Multinomial(2))
    assert entry.reading.values.tolist() == answers
