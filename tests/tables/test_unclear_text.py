"""Typed text that could mean two things gets a question or a refusal, and can still be read."""

from dataclasses import replace

import pytest

from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import Entry, read_entry
from bayesviz.tables import Ambiguous, Options


def answered(text, at):
    entry = Entry.of(text)
    found = read_entry(entry)
    assert found.spec is None
    return entry.with_options(**found.question.answers[at].options)


@pytest.mark.parametrize(
    "text",
    [
        "about 171, maybe 165",
        "about 171.5, maybe 165",
        "made: 14\nattempts: 20",
        "clicks 48, views 1200",
        "14 heads, 6 tails, 20 flips",
        "ann 171, bo 165, cy 180",
        "height 171, weight 65",
        "min 3, max 9, median 5",
        "mean 12, sd 2",
        "mean: 12.3",
        "n = 25, xbar = 12, s = 2",
        "M = 12.3, SD = 2.1, N = 25",
        "alpha=2, beta=3",
        "n=20, p=0.7",
        "n\t20\np\t0.7",
        "y 14, n 20",
        "y: 5\nn: 8",
        "n=20, failures=6",
        "2 hours, 30 minutes, 10 seconds",
        "mon 3, tue 5, wed 0",
        "{0: 10, 1: 7, 2: 3}",
        "c(a=1, b=2, c=5)",
        "A: 48 clicks, 1200 views\nB: 60 clicks, 1100 views",
        "A: 14 heads, 20 flips\nB: 7 heads, 20 flips",
        "A: mean 12, sd 2\nB: mean 14, sd 3",
        "A: 171 cm, 165 cm\nB: 180 cm, 175 cm",
        "A: 14 heads\nB: 7 heads",
        "data: 4.1 5.2 3.9\nsigma: 2",
        "x = c(4.1, 5.2, 3.9)\nn = 3",
        "- 12 500\n- 13 200",
        "(10.1, 14.5)",
        "(171, 165, 180)",
    ],
)
def test_numbers_whose_meaning_is_open_are_shown_as_a_table(text):
    with pytest.raises(Ambiguous, match="What do you want to learn"):
        Scenario.from_data(text)


@pytest.mark.parametrize(
    ("text", "goal", "sentence"),
    [
        ("about 171, maybe 165", "normal", "2 values with mean 168 and sd 4.24."),
        ("Ann 1.5\nBo Lee 2.5", "normal", "2 values with mean 2 and sd 0.707."),
        ("Ann: yes\nBo: no\nCy: yes", "binomial", "2 “yes” in 3."),
        ("mon 3, tue 5, wed 0", "poisson", "3 counts with total 8."),
        ("red 12, green 9", "binomial", "12 “red” in 21."),
        ("y 14, n 6", "binomial", "14 “y” in 20."),
        ("12 red, 9 green, 4 blue", "multinomial", "12 “red”, 9 “green”, 4 “blue”."),
        ("a 1, b 2, c 3", "multinomial", "1 “a”, 2 “b”, 3 “c”."),
        ("{'red': 12, 'tan': 9, 'blue': 4}", "multinomial", "12 “red”, 9 “tan”, 4 “blue”."),
        (
            "A: 22 died, 658 survived\nB: 39 died, 635 survived",
            "binomial",
            "22 “died” in 680 (A) and 39 in 674 (B).",
        ),
        (
            "A: 14 heads, 6 tails\nB: 7 heads",
            "binomial",
            "14 “heads” in 20 (A) and 7 in 7 (B).",
        ),
        ("A 14/20\nB 7/20", "binomial", "14 successes in 20 (A) and 7 in 20 (B)."),
        ("n=20, failures=6", "geometric", "20 values with mean 0.3."),
        ("(1, 2)", "regression", "1 point."),
    ],
)
def test_the_goal_is_enough_to_read_such_a_table(text, goal, sentence):
    found = read_entry(Entry.of(text, goal=goal), preview=True)
    assert (found.problem, found.sentence) == ("", sentence)


def test_attempts_are_not_taken_for_failures():
    text = "made: 14\nattempts: 20"
    with pytest.raises(Ambiguous):
        Scenario.from_data(text, model="binomial")
    swapped = Options(sideways=True)
    made = Scenario.from_data(text, "binomial", options=swapped, values="made", trials="attempts")
    assert (made.data.summary.sum, made.data.summary.weight) == (14, 20)


def test_named_lists_are_groups_until_they_are_swapped_into_columns():
    entry = Entry.of("made: 7 8 6\nattempts: 10 10 10")
    assert read_entry(entry).spec["groups"] == ["made", "attempts"]
    entry = entry.with_options(sideways=True)
    roles = {"values": ("made",), "trials": ("attempts",)}
    found = read_entry(replace(entry, goal="binomial", roles=roles))
    assert found.sentence == "21 successes in 30."


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("I got mostly heads", 4),
        ("fourteen out of twenty", 4),
        ("three, five, two", 3),
        ("red, green and blue", 2),
        ("dark red, light blue", 2),
        ("H14 T6", 2),
        ("trial 1 heads, trial 2 tails", 2),
        ("MFFMF", 1),
        ("A: mostly heads\nB: about half", 4),
    ],
)
def test_words_that_never_repeat_are_labels_only_if_so_answered(text, labels):
    assert len(read_entry(answered(text, 0)).observations.labels) == labels


def test_spaces_between_digits_are_asked_about():
    text = "income\n12 500\n900\n850"
    assert read_entry(answered(text, 0)).spec["values"].tolist() == [12500, 900, 850]
    assert read_entry(answered("income\n12 500", 0)).spec["values"].tolist() == [12500]
    wrapped = replace(answered("171 165 180\n172 169", 1), goal="normal", layout="list")
    assert read_entry(wrapped, preview=True).spec["values"].tolist() == [171, 165, 180, 172, 169]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("14 heads in 20 flips, 6 tails in 10 flips", "“tails” and “heads” can't be counted"),
        ("12 emails in 3 hours, 5 emails in 30 minutes", "“hours” and “minutes” can't be counted"),
        ("A: 3 emails in 2 hours\nB: 7 emails in 2 days", "“days” and “hours” can't be counted"),
        ("rep(c(1,0), c(14,6))", "Write it like this"),
        ("[1]*14 + [0]*6", "Write it like this"),
        ("{'a': [1, 2], 'b': [3, 4]}", "Write it like this"),
        ("[np.float64(1.5), np.float64(1.5)]", "Write it like this"),
        ("HHTH HTTH (8 flips)", "Write it like this"),
        ("1. 171 2. 165 3. 180", "Write it like this"),
        ("[1] H T H\nLevels: H T", "could be a title or data"),
        ("red blue red\nblue red blue blue", "could be a title or data"),
        ("Min. 1st Qu.  Median  Mean 3rd Qu.  Max.\n1.0 2.0 3.0 3.5 4.0 9.0", "not a number"),
    ],
)
def test_what_is_outside_the_grammar_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        Scenario.from_data(text)
