"""Data in groups: every way to give them, and every detour that they must survive."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.listing import with_values, without_last
from bayesviz.work import Brought, Study, Work, sources
from tests.work.doing import edit, give, link, mean, reloaded, spec, start, turn

FILE = b"team,score\nZelda,7.5\nQuentin,3.5\nZelda,8.5\nQuentin,2.5\nZelda,9.5\n"
ESTIMATES = "A: 28 ± 15\nB: 8 ± 10\nC: -3 ± 16"


def found(work):
    """Each group's size and total."""
    groups = work.study.scenario.groups
    pairs = zip(groups.summaries.weight.tolist(), groups.summaries.total.tolist(), strict=True)
    return {
        name: (n, *np.round(total, 9)) for name, (n, total) in zip(groups.names, pairs, strict=True)
    }


TRIAL = {"A": (20, 14), "B": (25, 9)}
VALUES = {"a": (3, 9.6), "b": (2, 6.5)}
FORMS = [
    ("A: 14/20\nB: 9/25", "binomial", TRIAL),
    ("A: 14 of 20\nB:9 out of 25\nTotal: 23/45", "binomial", TRIAL),
    ("A 14/20\nB 9/25", "binomial", TRIAL),
    ("A: 10/12\nB: 9/25\na: 4/8", "binomial", TRIAL),
    ("A: successes=14, trials=20\nB: successes=9, trials=25", "binomial", TRIAL),
    ("A: yes 14, no 6\nB: yes 9, no 16", "binomial", TRIAL),
    ("arm,deaths,n\nA,14,20\nB,9,25", "binomial", TRIAL),
    ("variant,visitors,conversions\nA,20,14\nB,25,9", "binomial", TRIAL),
    ("arm,patients,deaths\nA,20,14\nB,25,9", "binomial", TRIAL),
    ("A: 1 2 3\n\nB: 4 5", "poisson", {"A": (3, 6), "B": (2, 9)}),
    ("A: 170 182 165\nB: 160 158 169", "normal", {"A": (3, 517), "B": (3, 487)}),
    ("A: H T T H\nB: T T T", "binomial", {"A": (4, 2), "B": (3, 0)}),
    ("A: HTTH\nB: TTT", "binomial", {"A": (4, 2), "B": (3, 0)}),
    ("arm\toutcome\nA\tyes\nA\tno\nB\tyes\nB\tyes", "binomial", {"A": (2, 1), "B": (2, 2)}),
    ("a: 1.2 3.4 5\nb: 2 4.5", "normal", VALUES),
    ("a: 1,2; 3,4; 5\nb: 2; 4,5", "normal", VALUES),
    ("group,value\na,1.2\nb,2\na,3.4\nb,4.5\na,5", "normal", VALUES),
    ("a: n=3, mean=3.2, sd=1.9\nb: n=2 mean=3.25 sd=1.8", "normal", VALUES),
    ("site;n;mean height;SD\na;3;3,2;1,9\nb;2;3,25;1,8", "normal", VALUES),
    ('"x: 1": 1.5 2\n2020: 3.5 4', "normal", {"x: 1": (2, 3.5), "2020": (2, 7.5)}),
    ("group,mass\n1,12.5\n1,13.5\n2,14\n2,11", "normal", {"1": (2, 26), "2": (2, 25)}),
    ("N: a b 2, c 1, d 4\nS: c 5", "multinomial", {"N": (7, 2, 1, 4), "S": (5, 0, 5, 0)}),
]  # fmt: skip


@pytest.mark.parametrize("as_file", [False, True], ids=["typed", "file"])
@pytest.mark.parametrize(("text", "model", "expected"), FORMS)
def test_groups_are_found_with_their_model(text, model, expected, as_file):
    work = give(start(), text.encode() if as_file else text)
    assert not work.study.brought[work.study.source].entry.problem
    assert (work.study.scenario.model.id, found(work)) == (model, expected)


@pytest.mark.parametrize(
    ("example", "text", "expected"),
    [
        ("coal", "A: 3\nB: 5", {"A": (1, 3), "B": (1, 5)}),
        ("aircon", "A: n=4, mean=2\nB: n=2, mean=3", {"A": (4, 8), "B": (2, 6)}),
        ("faithful", "A: (1, 2) (3, 4)\nB: (5, 6)", {"A": (2, 4, 6), "B": (1, 5, 6)}),
    ],
)
def test_groups_for_a_chosen_model(example, text, expected):
    assert found(give(start(example), text)) == expected


def test_a_pasted_table_of_words_is_no_run_of_labels():
    entry = Entry("team,pet\n" + "red,cat\nblue,dog\nred,fish\nblue,cat\n" * 2).read(
        bv.Multinomial(2)
    )
    assert len(entry.table.names) == 2


def test_a_column_for_each_group():
    entry = Entry("a,b\n1.2,2\n3.4,4.5\n5,").read(bv.Normal())
    answer = next(answer for answer in entry.question.answers if "a group each" in answer.label)
    work = start()
    work.give("typed", Brought(entry.answered(answer)))
    assert found(work) == VALUES


@pytest.mark.parametrize(
    "text",
    [
        "red: 12\ngreen: 9\nblue: 4",
        "red: 12, green: 9\nblue: 4, tan: 2",
        "5: agree\n1: disagree\n5: agree\n3: unsure",
        "height: 171.5 165 180",
        "10:30,4.5\n10:45,2.5\n11:00,3.5",
        "name,height\nAl,180.5\nBo,170\nCy,175",
    ],
)
def test_other_text_has_no_groups(text):
    assert give(start(), text).study.scenario.groups is None


def test_guessing_groups_drops_no_row():
    work = give(start(), "sex,mass\nF,3.5\nM,4.5\nNA,5.5\nF,2.5\nM,1.5\nF,1")
    assert (work.study.scenario.groups, work.study.scenario.data.summary.weight) == (None, 6)
    assert work.study.brought["typed"].entry.group_columns == ["sex"]


@pytest.mark.parametrize(
    ("example", "text", "message"),
    [
        ("placenta", "A: 14/20\nB: 30/25", "Row 2: there are more successes"),
        ("newcomb", "A: 1 2\nB: 3 x4 5", "Row 2: “x4” is not a number"),
        ("placenta", "A: 70%\nB: 45%", "how many trials"),
        ("newcomb", "A: 5 ± 1 (n=30)\nB: 4 ± 1 (n=28)", "no summary that can be read"),
        ("newcomb", ESTIMATES, "need the Normal mean model"),
        ("newcomb", "A: n=3, mean=2\nB: n=4, mean=1", "also needs its sd"),
        ("michelson", "A: 1 ± 2\nB: 3", "Row 2: “3” should give estimate, se"),
        ("michelson", "A: 1 ± 2\nB: 3 ± 0", "“B”: The standard error must be greater than 0"),
        ("placenta", "\n".join(f"g{i}: 1/2" for i in range(101)), "limit is 100"),
    ],
)
def test_bad_groups_are_refused_with_the_reason(example, text, message):
    work = give(start(example), text)
    assert message in work.study.brought["typed"].entry.problem
    assert work.study.scenario.groups is None


@pytest.mark.parametrize("text", [ESTIMATES, "school,effect,Std. Error\nA,28,15\nB,8,10\nC,-3,16"])
def test_estimates_are_weighted_by_precision(text):
    work = give(start(), text)
    edit(work, lambda s: s.with_prior(prior={"kind": "reference", "name": "flat"}))
    assert [model.id for model in work.study.brought["typed"].fits] == ["normal-mean"]
    weights = np.array([15, 10, 16]) ** -2.0
    law = work.study.scenario.posterior.marginal()
    assert law.mean() == pytest.approx(np.average([28, 8, -3], weights=weights))
    assert law.var() == pytest.approx(1 / weights.sum())
    law = work.study.scenario.with_group(2).posterior.marginal()
    assert (law.mean(), law.std()) == pytest.approx((-3, 16))


def test_a_known_sd_starts_as_the_spread_inside_the_groups():
    work = give(start(), "a: 1.5 2.5 3.5\nb: 101.5 102.5 103.5")
    work.choose_model("normal-mean")
    assert work.study.scenario.model.sd == 1


@pytest.mark.parametrize(
    "raw", [FILE, FILE.decode(), ESTIMATES], ids=["file", "typed", "estimates"]
)
@pytest.mark.parametrize("seed", range(4))
def test_groups_come_back_after_random_detours(raw, seed):
    rng, work = random.Random(seed), give(start(), raw)
    edit(work, lambda scenario: scenario.with_group(1))
    before, source = spec(work), work.study.source
    for _ in range(8):
        match rng.choice(["models", "source", "example", "reload", "second", "cleared"]):
            case "models":
                for name in [*rng.sample(list(bv.MODELS), 2), before["model"]["id"]]:
                    work.choose_model(name)
            case "source":
                turn(work, rng.choice(["summary", "simulated", "typed", "uploaded"]))
                turn(work, source)
            case "example":
                work.choose_example(rng.choice(list(EXAMPLES)))
                work.choose_own()
            case "reload":
                work = reloaded(work)
            case "second":
                work.begin_second_study()
                work.back_to_first_study()
            case "cleared":
                work.become(sources.uncleared(sources.cleared(work.study)))
        for part in "model", "priors", "data", "group":
            assert spec(work).get(part) == before[part]


@pytest.mark.parametrize(("text", "model", "expected"), FORMS)
def test_groups_pass_through_a_link_sliders_and_text(text, model, expected):
    work = give(start(), text)
    turn(work, "summary")
    work = Work(Study(links.from_file(json.dumps(link(work)).encode()).scenario))
    assert found(work) == expected
    turn(work, "typed")
    work.give("typed", sources.current_entry(work.study))
    assert not work.study.brought["typed"].entry.problem
    assert found(work) == expected


def test_the_group_in_view_outlasts_a_change_of_model():
    work = give(start(), FILE)
    edit(work, lambda scenario: scenario.with_group(1))
    work.choose_model("exponential")
    assert work.study.scenario.data.summary.sum == 6


@pytest.mark.parametrize("seed", range(8))
def test_no_name_of_an_uploaded_group_enters_a_link(seed):
    rng, work = random.Random(seed), give(start(), FILE)
    moves = [
        lambda: turn(work, rng.choice(["summary", "simulated", "typed", "uploaded"])),
        lambda: work.choose_model(rng.choice(["normal", "normal-mean", "multinomial"])),
        lambda: edit(work, lambda scenario: scenario.with_group(0)),
        lambda: work.become(sources.without_file(work.study)),
        lambda: work.begin_second_study(),
    ]
    assert "Zelda" not in json.dumps(link(work, links.Consent.SETTINGS))
    assert "Zelda" in json.dumps(link(work, links.Consent.EVERYTHING))
    for _ in range(8):
        rng.choice(moves)()
        assert "Zelda" not in json.dumps(link(work))


def test_a_called_value_joins_the_group_in_view():
    trial = Scenario.from_example("beta-blocker")
    with pytest.raises(ValueError, match="choose the one to add to"):
        with_values(trial, {"values": [1]})
    added = with_values(trial.with_group(0), {"values": [1]})
    assert added.groups.summaries.sum.tolist() == [23, 39]
    assert without_last(added).groups.summaries.weight.tolist() == [680, 674]


def test_an_example_keeps_its_story_while_one_estimate_is_corrected():
    work = start("eight-schools")
    turn(work, "typed")
    work.give(
        "typed", Brought(Entry(sources.current_entry(work.study).entry.raw.replace("28", "9")))
    )
    assert work.study.scenario.example == "eight-schools"
    assert mean(work) < 7


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"groups": ["A", "A"]}, "share a name"),
        ({"groups": ["A", "B\n"]}, "on one line"),
        ({"groups": []}, "'groups' is missing"),
        ({"members": [0, 2]}, "'members' must"),
        ({"members": [0]}, "'members' must"),
        ({"summaries": [{"successes": 1, "trials": 2}]}, "for each group"),
    ],
)
def test_a_damaged_link_is_refused(change, message):
    document = link(give(start(), "A: 14/20\nB: 9/25"))
    document["data"] |= change
    with pytest.raises(ValueError, match=message):
        links.from_file(json.dumps(document).encode())


def test_the_group_column_can_be_given_up():
    work = give(start(), FILE)
    entry = work.study.brought["uploaded"].entry
    work.give("uploaded", Brought(entry.with_columns(replace(entry.used, group=""))))
    assert reloaded(work).study.scenario.groups is None
