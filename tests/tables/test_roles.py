"""A table's question, its roles, and the sentence that says what will be used."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import bayesviz as bv
from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import Entry, read_entry
from bayesviz.tables import Ambiguous, Columns, pick, read_text

TRIAL = "arm,deaths,n\ntreated,22,680\ncontrol,39,674"
PEOPLE = b"name,team,height,mass\nA,x,171,60\nB,y,165,55\nC,x,180,80\nD,y,169,66\n"


def preview(text, goal, layout="", **roles):
    chosen = {role: (name,) for role, name in roles.items()}
    return read_entry(
        Entry.of(text.replace("|", "\n"), goal=goal, layout=layout, roles=chosen), preview=True
    )


@pytest.mark.parametrize(
    "text",
    [
        "price,size|410,520|655,830|530,700",
        "control,treatment|41.2,47.9|38.5,44.1",
        "sex,height|F,158cm|M,180|F,165|M,177",
        "group,n,mean,variance|a,30,2.5,1|b,38,3,4",
        "arm,died,survived|new,6,54|old,15,45",
        "successes,trials|14,20",
        "fruit,votes|fig,12|pear,7",
    ],
)
@pytest.mark.parametrize("model", [None, bv.Normal(), bv.Binomial()])
def test_a_table_is_never_used_unasked(text, model):
    found = read_entry(Entry.of(text.replace("|", "\n")), model)
    assert found.spec is None
    assert found.question


@pytest.mark.parametrize(
    "text", ["cm|171.5|165", "name,cm|Al,171.5|Bo,165", "id,cm|7,171.5|3,165", ",cm|0,171.5|1,165"]
)
def test_one_usable_column_needs_no_question(text):
    found = read_entry(Entry.of(text.replace("|", "\n")))
    assert (found.model.id, found.spec["values"].tolist()) == ("normal", [171.5, 165])


# The goal and the confirmation are a click each, so at most two more choices are given here.
@pytest.mark.parametrize(
    ("text", "goal", "choices", "sentence"),
    [
        (
            TRIAL,
            "binomial",
            {"trials": "n"},
            "22 deaths in 680 (treated) and 39 in 674 (control), by arm.",
        ),
        (
            "arm,died,survived|new,6,54|old,15,45",
            "binomial",
            {"failures": "survived"},
            "6 died in 60 (new) and 15 in 60 (old), by arm.",
        ),
        (
            "arm,fate,count|new,died,6|new,lived,54|old,died,15|old,lived,45",
            "binomial",
            {"values": "fate"},
            "6 “died” in 60 (new) and 15 in 60 (old), by arm.",
        ),
        (
            "drug,dead,n|1,1,6|1,0,54|0,1,15|0,0,45",
            "binomial",
            {"values": "dead", "group": "drug"},
            "6 dead in 60 (1) and 15 in 60 (0), by drug.",
        ),
        (
            "a,b|2,4|1,6|3,",
            "normal",
            {"layout": "columns"},
            "3 values with mean 2 and sd 1 (a) and 2 values with mean 5 and sd 1.41 (b).",
        ),
        (
            "site,n,mean,variance|a,30,2.5,9|b,38,3,4",
            "normal",
            {},
            "30 values with mean 2.5 and sd 3 (a) and 38 values with mean 3 and sd 2 (b), by site.",
        ),
        (
            "arm,eggs|1,4|1,2|2,0|2,7",
            "poisson",
            {"values": "eggs", "group": "arm"},
            "2 counts of eggs with total 6 (1) and 2 counts with total 7 (2), by arm.",
        ),
        (
            "study,size,ES,SE|A,120,0.31,0.12|B,85,-0.1,0.15",
            "normal-mean",
            {"layout": "estimates", "estimate": "ES"},
            "0.31 ± 0.12 (A) and -0.1 ± 0.15 (B), by study. Not used: “size”.",
        ),
        ("day,cm|1,4.5|2,5|3,7", "regression", {}, "3 points with “day” as x and “cm” as y."),
        ("fruit,votes|fig,12|pear,7", "multinomial", {}, "12 “fig”, 7 “pear”."),
        ("red,tan|12,1", "multinomial", {"layout": "categories"}, "12 “red”, 1 “tan”."),
        ("goals,frequency|0,9|1,12|2,8", "poisson", {}, "29 counts of goals with total 28."),
        ("hours,buses|2.5,3|4,8", "poisson", {"exposure": "hours"}, "11 buses in 6.5 hours."),
        (
            "age,passed|19,yes|22,no|,yes|20,NA",
            "binomial",
            {},
            "2 “yes” in 3. Not used: “age”. Left out: row 5 (no value in “passed”).",
        ),
    ],
)
def test_the_sentence_says_what_will_be_used(text, goal, choices, sentence):
    found = preview(text, goal, **choices)
    assert (found.problem, found.sentence) == ("", sentence)


def test_trials_and_failures_are_never_told_apart_by_a_guess():
    found = preview("arm,died,survived|new,6,54|old,15,45", "binomial", values="died")
    assert found.problem == "Choose a column for “Trials” or for “Failures”."


def test_a_slip_is_named_and_changes_neither_model_nor_column():
    found = preview("sex,height|F,158cm|M,180|F,165|M,177", "normal")
    assert (found.model.id, found.roles["values"]) == ("normal", ("height",))
    assert found.problem.startswith("Row 2: “158cm” is not a number")


def test_a_group_column_with_gaps_is_not_taken_unasked():
    found = preview("sex,mass|F,3.5|M,4.5|NA,5.5|F,2.5|M,1.5", "normal")
    assert "groups" not in found.spec
    assert len(found.spec["values"]) == 5


def test_a_frequency_table_admits_that_its_order_is_made_up():
    spec = preview("goals,frequency|0,9|1,12|2,8", "poisson").spec
    assert sorted(spec["values"]) == [0] * 9 + [1] * 12 + [2] * 8 != spec["values"].tolist()
    assert spec["made_up"]


def test_another_model_keeps_the_columns_or_asks():
    entry = Entry.of(PEOPLE, goal="normal", roles={"values": ("mass",), "group": ("team",)})
    for model in bv.Poisson(), bv.Exponential():
        spec = read_entry(entry.for_model(model), model).spec
        assert (spec["values"].tolist(), spec["groups"]) == ([60, 55, 80, 66], ["x", "y"])
    trial = Entry.of(TRIAL, goal="binomial", roles={"values": ("deaths",), "trials": ("n",)})
    assert read_entry(trial.for_model(bv.Poisson()), bv.Poisson()).question


@pytest.mark.parametrize(
    ("text", "goal", "roles", "nouns"),
    [
        ("height (cm)|171|165", "normal", {}, {"quantity": "height", "unit": "cm"}),
        ("reaction_ms|1.5|2.5", "normal", {}, {"quantity": "reaction", "unit": "ms"}),
        ("cat dog cat", "binomial", {}, {"success": "“cat”", "failure": "“dog”"}),
        (
            "hours,Number of calls|2.5,3|4,8",
            "poisson",
            {"exposure": "hours"},
            {"trial": "hour", "success": "call", "successes": "calls"},
        ),
    ],
)
def test_headers_and_labels_suggest_the_storys_words(text, goal, roles, nouns):
    assert preview(text, goal, **roles).nouns == nouns


def test_choices_survive_storage():
    entry = Entry.of(PEOPLE, "a.csv", goal="binomial", roles={"values": ("team",)}, success="y")
    entry = entry.with_options(dropped=(2,))
    assert Entry.restored(PEOPLE, json.loads(json.dumps(entry.choices)), "a.csv") == entry
    assert read_entry(entry).spec["values"].tolist() == [1, 0, 1]
    assert Entry.of(PEOPLE).choices == {}


@pytest.mark.parametrize(
    "choices",
    [
        None,
        {"version": 3},
        {"version": 2, "options": {"separator": "x"}},
        {"version": 1, "choices": [{"options": {"kept": ["a"]}}]},
    ],
)
def test_damaged_choices_are_refused(choices):
    with pytest.raises(ValueError, match="not valid"):
        Entry.restored("1 2", choices)


RELEASED = Path(__file__).with_name("version_1_choices.jsonl").read_text().splitlines()


@pytest.mark.parametrize("stored", [json.loads(line) for line in RELEASED])
def test_choices_stored_by_version_0_2_give_the_same_numbers(stored):
    entry = Entry.restored(stored["file"].encode(), stored["choices"])
    found = read_entry(entry, bv.MODELS[stored["model"]].starter())
    assert not found.problem
    numbers = {key: found.spec[key].tolist() for key in found.spec.keys() & {"values", "sizes"}}
    assert numbers == stored["data"]


def test_new_text_does_not_inherit_the_old_choices():
    entry = Entry.of("mass\n1\n2").with_options(header=True, dropped=(2,))
    assert read_entry(entry.retyped("mass\n1\n2\n4")).spec["values"].tolist() == [2, 4]
    assert read_entry(entry.retyped("7\n8\n5")).spec["values"].tolist() == [7, 8, 5]


def test_from_data_takes_a_path_its_name_text_or_a_frame(tmp_path):
    path = tmp_path / "trial.csv"
    path.write_text(TRIAL)
    frame = pd.read_csv(path)
    for data in path, str(path), TRIAL, frame, frame.set_index("arm"):
        with pytest.raises(Ambiguous, match="What do you want to learn"):
            Scenario.from_data(data)
        made = Scenario.from_data(data, model="binomial", values="deaths", trials="n", group="arm")
        assert made.groups.names == ("treated", "control")
        assert (made.data.summary.sum, made.data.summary.weight) == (61, 1354)
    with pytest.raises(FileNotFoundError):
        Scenario.from_data(str(tmp_path / "gone.csv"))


def test_from_data_names_what_is_wrong():
    with pytest.raises(ValueError, match="no column named “dead”"):
        Scenario.from_data(TRIAL, model="binomial", values="dead", trials="n")
    with pytest.raises(ValueError, match="no role “trials”"):
        Scenario.from_data(TRIAL, model="normal", values="deaths", trials="n")
    with pytest.raises(Ambiguous):
        Scenario.from_data(TRIAL, model="poisson")


def test_from_data_takes_estimates_exposures_and_columns():
    schools = Scenario.from_data("y,sigma\n28,15\n8,10", values="Y", se="sigma")
    assert schools.posterior.marginal().var() == pytest.approx(1 / (15**-2 + 10**-2))
    rate = Scenario.from_data(TRIAL, model="poisson", values="deaths", exposure="n")
    assert (rate.data.summary.weight, rate.groups) == (1354, None)
    wide = Scenario.from_data("a,b\n1,4\n2,6\n3,", model="normal", values=["a", "b"])
    assert wide.groups.summaries.sum.tolist() == [6, 10]


def test_picks_answers_can_each_be_read():
    table = read_text("applicants,offers\n83,22\n39,10")
    with pytest.raises(Ambiguous) as raised:
        pick(table, "successes")
    first, *others = [pick(table, "successes", answer.columns) for answer in raised.value.answers]
    assert (first.values.tolist(), first.sizes.tolist()) == ([22, 10], [83, 39])
    assert [105, 49] in [other.sizes.tolist() for other in others]


def test_pick_asks_before_it_passes_over_a_possible_exposure():
    table = read_text("cases,years\n4,120.5\n9,300")
    for columns in Columns(), Columns(("cases",)):
        with pytest.raises(Ambiguous):
            pick(table, "counts", columns)
    assert pick(table, "counts", replace(columns, size="")).sizes is None
    assert pick(table, "counts", replace(columns, size="years")).sizes.tolist() == [120.5, 300]
