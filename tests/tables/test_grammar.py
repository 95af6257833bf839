"""The typed grammar, as the dashboard reads it before any model is chosen."""

import pytest

import bayesviz as bv
from bayesviz.scenario.data import build_data
from bayesviz.scenario.entry import Entry, read_entry
from bayesviz.scenario.groups import build_groups

FORMS = [
    ("172, 165.5, 180", "normal", 3, [517.5]),
    ("Heights (cm): 172 165 180", "normal", 3, [517]),
    ("3 0 5", "poisson", 3, [8]),
    ("HTTH", "binomial", 4, [2]),
    ("10110", "binomial", 5, [3]),
    ("14/20", "binomial", 20, [14]),
    ("14 of 20; 7 out of 10", "binomial", 30, [21]),
    ("14 heads in 20 flips", "binomial", 20, [14]),
    ("n=20, k=14", "binomial", 20, [14]),
    ("12 emails in 3 hours", "poisson", 3, [12]),
    ("7/2.5", "poisson", 2.5, [7]),
    ("14 heads and 6 tails", "binomial", 20, [14]),
    ("tails: 6\nheads: 14", "binomial", 20, [14]),
    ("{'H': 14, 'T': 6}", "binomial", 20, [14]),
    ("1 head in 2 flips, 3 heads in 4, 5 of 6", "binomial", 12, [9]),
    ("dark red, blue, tan, blue", "multinomial", 4, [1, 2, 1]),
    ("AABC", "multinomial", 4, [2, 1, 1]),
    ("x <- c(1.5, 2)", "normal", 2, [3.5]),
    ("array([2.5, 3.5,\n       1.5])", "normal", 3, [7.5]),
    ("> x\n [1] 2.5 3.5\n [3] 1.5", "normal", 3, [7.5]),
    ("(1, 2) (3, 5)", "regression", 2, [4, 7]),
    ("y = [2, 5]\nx = [1, 3]", "regression", 2, [4, 7]),
    ("[1] 171 165 180\n[4] 172 169 175", "normal", 6, [1032]),
    ("Heights of 3 students\n171 165 180", "normal", 3, [516]),
    ("heights\n171 165 180", "normal", 3, [516]),
    ("red or blue:\nred blue red red", "binomial", 4, [3]),
    ('"cm"\n"1" 171.5\n"2" 165', "normal", 2, [336.5]),
    ("1 try in 2 games, 3 tries in 5 games", "binomial", 7, [4]),
    ("[1. 0.5 2. 3.]", "normal", 4, [6.5]),
    ("M F F M Male", "multinomial", 5, [2, 2, 1]),
]


def totals(found):
    assert not found.problem
    groups = build_groups(found.model, found.spec)
    if groups is None:
        data = build_data(found.model, found.spec).summary
        return data.weight, data.total.tolist()
    each = zip(groups.summaries.weight, groups.summaries.total.round(9).tolist(), strict=True)
    return dict(zip(groups.names, each, strict=True))


@pytest.mark.parametrize(("text", "model", "size", "total"), FORMS)
def test_a_form_gives_its_answer_at_once(text, model, size, total):
    found = read_entry(Entry.of(text))
    assert (found.model.id, *totals(found)) == (model, size, total)


@pytest.mark.parametrize(
    ("text", "model", "size", "total"),
    [
        form
        for form in FORMS
        if not {*form[0]} & {*"\n:"} and form[0] not in ("10110", "x <- c(1.5, 2)")
    ],
)
def test_any_form_may_follow_a_groups_name(text, model, size, total):
    found = read_entry(Entry.of(f"A: {text}\nsecond arm: {text}"))
    assert found.model.id == model
    assert totals(found) == {"A": (size, total), "second arm": (size, total)}


def test_summaries_and_estimates():
    found = read_entry(Entry.of("A: n=32, mean=1.01, sd=0.24\nB: mean=2 variance=4 n=5"))
    assert "not written like the first" in found.problem
    found = read_entry(Entry.of("A: n=32, mean=1.01, variance=9\nB: mean=2 variance=4 n=5"))
    assert found.spec["summaries"] == [
        {"n": 32, "mean": 1.01, "sd": 3},
        {"n": 5, "mean": 2, "sd": 2},
    ]
    found = read_entry(Entry.of("28 ± 15\n8 +/- 10"))
    assert found.model.id == "normal-mean"
    assert found.spec["summaries"] == [{"estimate": 28, "se": 15}, {"estimate": 8, "se": 10}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("control n=32, mean 1.013", "Write it like this: control: n=32, mean=1.013, sd=…"),
        ("I flipped a coin 20 times and got 14 heads", "like this: 14 heads in 20 flips"),
        ("28 ± about 15", "like this: 28 ± 15"),
        ("171 158cm 180", "Row 2: “158cm” is not a number"),
        ("A: 1 2\nB: 3 x4 5", "Row 2: “x4” is not a number"),
        ("H T x H", "Row 3: “x” is a third label"),
        ("70% 45%", "Row 1: “70%” is not a number"),
        ("1:32\n1:45", "Row 1: “1:32” is not a number"),
        ("30/25", "more successes (30) than trials (25)"),
        ("A: 2.4 ± 0.6\nB: 1.1 ± 0", "Row 2. In the group “B”: The standard error must be"),
        ("x: 1 2 3\ny: 2.1 3.9", "Row 2: “y” has 2 values and “x” has 3"),
        ("3, 0, 5, ..., 2", "hides some values"),
        ("1 000 2 500", "without spaces"),
        ("4 <3 5", "Row 2: “<3” gives only a bound"),
        ("\n".join(f"g{at}: 1/2" for at in range(101)), "the limit is 100"),
    ],
)
def test_a_refusal_names_its_cause(text, message):
    found = read_entry(Entry.of(text))
    assert found.spec is None
    assert message in found.problem


@pytest.mark.parametrize(
    "text",
    [
        "red 171\nblue 165",
        "Ann 171, Bo 165",
        "14 heads, 20 flips",
        "grew 42, total 50",
        "48 clicks, 1200 views",
        "1 52\n2 55",
        "1 2; 3 4",
    ],
)
def test_what_could_be_a_table_opens_as_one(text):
    found = read_entry(Entry.of(text))
    assert found.problem.startswith("What do you want to learn?")
    assert len(found.table.names) == 2


def test_commas_that_could_be_decimal_are_asked_about():
    entry = Entry.of("1,52 2,55 3,61")
    decimal, pairs = read_entry(entry).question.answers
    assert read_entry(entry.with_options(**decimal.options)).spec["values"].tolist() == [
        1.52,
        2.55,
        3.61,
    ]
    line = read_entry(entry.with_options(**pairs.options), bv.Regression())
    assert line.spec["values"].tolist() == [[1, 52], [2, 55], [3, 61]]


def test_named_lines_can_be_made_columns():
    entry = Entry.of("made: 7 8 6\nattempts: 10 10 10").with_options(sideways=True)
    assert read_entry(entry).table.frame.sum().to_dict() == {"made": 21, "attempts": 30}


@pytest.mark.parametrize(
    ("names", "text", "counts"),
    [
        (["type 1", "type 2"], "type 1, Type 2 × 5", [1, 5]),
        (["Yes, fully", "No"], "Yes, fully 3, No", [3, 1]),
        (["1.1", "1.10"], "1.1 1.10 1.1", [2, 1]),
        (["EU", "NA"], "EU NA NA", [1, 2]),
    ],
)
def test_a_models_own_categories_stay_whole(names, text, counts):
    assert totals(read_entry(Entry.of(text), bv.Multinomial(names)))[1] == counts


def test_a_mistyped_label_does_not_replace_the_categories():
    found = read_entry(Entry.of("red gren red"), bv.Multinomial(["red", "green"]))
    assert "Row 2: 'gren' isn't one of the categories" in found.problem
