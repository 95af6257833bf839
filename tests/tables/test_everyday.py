"""Sentences and printouts, read by the model that they choose."""

import pytest

import bayesviz as bv
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.fitting import fitting_models


def read(text):
    entry = Entry(text)
    return entry.read(next(iter(fitting_models(entry)), bv.Binomial()))


@pytest.mark.parametrize(
    "text",
    [
        "14 heads and 6 tails",
        "6 tails, 14 heads",
        "14H 6T",
        "Heads = 14, Tails = 6",
        "14 heads in 20 flips",
        "14 heads out of 20",
        "14 heads\n20 flips",
        "heads: 14, total: 20",
        "n=20, k=14",
        "n = 20\nx = 14",
        "Counter({'H': 14, 'T': 6})",
        "A: 14/20",
        "Row Labels\tCount of Answer\nNo\t6\nYes\t14\n(blank)\t\nGrand Total\t20",
    ],
)
def test_fourteen_in_twenty(text):
    entry = read(text)
    assert entry.model.id == "binomial"
    assert (entry.reading.values.sum(), entry.reading.sizes.sum()) == (14, 20)


@pytest.mark.parametrize(
    "text",
    [
        "Heights: 171, 165, 180",
        "x = 171 165 180",
        "171, 165 and 180",
        "{171, 165, 180}",
        "Day 1: 171\nDay 2: 165\nDay 3: 180",
        "2026-03-01 171\n2026-03-02 165\n2026-03-03 180",
        "| Name | cm |\n|---|--:|\n| Ann Lee | 171 |\n| Bo |  |\n| Cy | 165 |\n| Di | 180 |",
        " name | cm\n------+-----\n Ann  |  171\n Bo   |  165\n Cy   |  180\n(3 rows)",
    ],
)
def test_three_measurements(text):
    entry = read(text)
    assert (entry.model.id, entry.reading.values.tolist()) == ("normal", [171, 165, 180])


@pytest.mark.parametrize(
    "text",
    [
        "mean = 12.3, sd = 2.1, n = 25",
        "mean: 12.3\nsd: 2.1\nn: 25",
        "Group\tN\tMean\tStd. Deviation\nControl\t25\t12.3\t2.1",
        "Variable |  Obs   Mean   Std. dev.\n---------+------\n     mpg |   25   12.3   2.1",
    ],
)
def test_a_summary(text):
    entry = read(text)
    assert (entry.model.id, entry.reading.values.tolist()) == ("normal", [[25, 12.3, 2.1]])


@pytest.mark.parametrize(
    ("text", "labels", "counts"),
    [
        ("12 red, 9 green, 4 blue", ("red", "green", "blue"), [12, 9, 4]),
        ("3 stars: 12\n2 stars: 9\n1 star: 4", ("3 stars", "2 stars", "1 star"), [12, 9, 4]),
    ],
)
def test_a_tally(text, labels, counts):
    reading = read(text).reading
    assert (reading.labels, reading.sizes.tolist()) == (labels, counts)


def test_a_printed_series_loses_its_index_and_footer():
    reading = read("0    1.5\n1    0.5\n2    2.5\nName: x, dtype: float64").reading
    assert reading.values.tolist() == [1.5, 0.5, 2.5]


def test_commas_inside_answers_part_nothing():
    reading = read("Do you agree?\nYes, fully\nNo, never\nYes, fully").reading
    assert reading.labels == ("Yes, fully", "No, never")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("1:32\n1:45\n1:28", "Write a time in one unit"),
        ("Lap\tTime\n1\t1:32\n2\t1:45\n3\t1:28", "Write a time in one unit"),
        ("12,50 €\n13,10 €\n9,99 €", "Write the bare number"),
        ("12 min\n15 min\n12 min", "Write the bare number"),
        ("1.2k\n3.4k\n1.2k\n900", "Write the bare number"),
        ("5'9\"\n5'11\"\n5'9\"", "is not a number"),
        ("I flipped a coin 20 times and got 14 heads", "a third label"),
        ("1 | 2 5 7\n2 | 0 3 3 8", "a stem with its leaves"),
        ("Answer\tPercent\nYes\t70\nNo\t30", "Give the counts"),
        ("x: 1 2 3 4\ny: 2.1 3.9 6.2", "Pairs need equally many"),
        ("height: 171 165 180\nweight: 68 59 81", "more than one way"),
        ("Ann 171 68\nBo 165 59\nCy 180 81", "more than one way"),
        ("14 of 20 seeds germinated", "is not a number"),
        ("12.5\n13,1\n14.2", "could be two values"),
        ("1,20,000\n95,000", "seems to be one number"),
        ("3, 0, 5, ..., 2", "hides some values"),
        ("Min. 1st Qu. Median Mean 3rd Qu. Max.\n1 2 3 3.1 4 5", "heads a summary"),
        ("48 clicks, 1200 views", "more than one way"),
        ("Name\tPassed\nAnn\tx\nBo\t\nCy\tx", "only “x” and empty cells"),
    ],
)
def test_what_cannot_be_read_says_why(text, problem):
    assert problem in read(text).problem


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,200\n1,350\n980", [1200, 1350, 980]),
        ("1,200\n1,350\n1,100", [1200, 1350, 1100]),
        ("1.200,50\n980,20", [1200.5, 980.2]),
        ("48 clicks, 1200 views", [48]),
        ("A: 48/1,200\nB: 66/1,180", [48, 66]),
        ("\tControl\tVariant\nVisitors\t1200\t1180\nConversions\t48\t66", [48, 66]),
    ],
)
def test_the_first_answer_is_the_one_meant(text, values):
    entry = read(text)
    assert entry.model.id == ("normal" if min(values) > 100 else "binomial")
    answered = entry.answered(entry.question.answers[0]).read(entry.model)
    assert answered.reading.values.tolist() == values


def test_a_column_that_never_varies_does_not_choose_the_model():
    assert read("Progress,Duration\n100,45\n100,61\n100,38").used.values == ("Duration",)
