import math

import pytest

from bayesviz.tables import Ambiguous, Columns, Options, pick, read_number, read_text


def read(text, kind, width=1, **options):
    return pick(read_text(text, Options(**options), width=width), kind, width=width)


@pytest.mark.parametrize(
    "text",
    [
        "H T T H",
        "HTTH",
        "htTH",
        "HT TH",
        "H/T/T/H",
        "1 0 0 1",
        "1,0,0,1",
        "1, 0, 0, 1,",
        "1001",
        "[1, 0, 0, 1]",
        "c(1,0,0,1)",
        '"yes", "no", "No", "YES"',
        "yes n no y",
        "TRUE\nFALSE\nFALSE\nTRUE",
        "heads tails\ntails heads",
        "H\tT\tT\tH",
        "+ - - +",
        "flip\nH\nT\nT\nH",
        "Coin flips\nH T T H",
        "My flips of a real coin\nH, T, T,\nH",
        "Results of my coin flips:\nHTTH",
        "id\tside\r\n1\tH\r\n2\tT\r\n3\tT\r\n4\tH\r\n",
    ],
)
def test_flips(text):
    reading = read(text, "successes")
    assert reading.values.tolist() == [1, 0, 0, 1]
    assert reading.sizes is None


@pytest.mark.parametrize(
    "text",
    [
        "14/20 7/10",
        "14/20,7/10",
        "14 / 20\n7 / 10",
        "14 of 20; 7 out of 10",
        "successes trials\n14 20\n7 10",
        "id\ttrials\theads\n1\t20\t14\n2\t10\t7",
    ],
)
def test_successes_with_trials(text):
    reading = read(text, "successes")
    assert (reading.values.tolist(), reading.sizes.tolist()) == ([14, 7], [20, 10])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("3.1 2.7; 4", [3.1, 2.7, 4]),
        ("1.5,2.5", [1.5, 2.5]),
        ("1 2 3\n4 5", [1, 2, 3, 4, 5]),
        ("100,200,300", [100, 200, 300]),
        ("−2 1e3 .5", [-2, 1000, 0.5]),
        ("10110", [10110]),
        ("1\n2\n3", [1, 2, 3]),
        ("body mass\n1,2\n3,45", [1.2, 3.45]),
        ("a\t2,5\nb\t3,5\nc\t1", [2.5, 3.5, 1]),
        ("", []),
        (" \n\n", []),
    ],
)
def test_numbers(text, values):
    assert read(text, "numbers").values.tolist() == values


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("AABC", ["A", "A", "B", "C"]),
        ("GREEN GREEN", ["GREEN", "GREEN"]),
        ("AA AB AA", ["AA", "AB", "AA"]),
        ("HH HT", ["HH", "HT"]),
        ("Red red  RED blue", ["Red", "Red", "Red", "blue"]),
        ("dark red, tan, tan", ["dark red", "tan", "tan"]),
        ("Which colour?\nred\ngreen", ["red", "green"]),
        ("None\nSome\nNone", ["None", "Some", "None"]),
        ("1 2 6", ["1", "2", "6"]),
    ],
)
def test_labels(text, labels):
    assert read(text, "labels").values.tolist() == labels


@pytest.mark.parametrize("text", ["red 12\ngreen 9", "red,12\ngreen,9", "red: 12, green: 9"])
def test_labels_with_counts(text):
    reading = read(text, "labels")
    assert (reading.labels, reading.sizes.tolist()) == (("red", "green"), [12, 9])


@pytest.mark.parametrize(
    "text", ["1 2\n3 4", "1,2\n3,4", "1 2; 3 4", "(1,2) (3,4)", "x y\n1 2\n3 4", "1,0 2,0\n3,0 4,0"]
)
def test_vectors(text):
    assert read(text, "vectors", width=2).values.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("1 2 abc", "numbers", "Row 3: “abc” is not a number"),
        ("1 2 6\n3 x\n4 5", "numbers", "Row 2: “x”"),
        ("1o\n2\n3", "numbers", "Row 1: “1o”"),
        ("about 1.5\n2\n3", "numbers", "Row 1: “about"),
        ("1 2 inf", "numbers", "Row 3: “inf”"),
        ("1 2 10²", "numbers", "Row 3: “10²”"),
        (
            "x;y\na;1.5\nb;2,5\nc;1.25",
            "numbers",
            "Row 3: “2,5” is not a number with a decimal point",
        ),
        ("H T x H", "successes", "Row 3: “x” is a third label"),
        ("1 2\n3", "vectors", "Row 2: “3” should be 2 numbers"),
        ("1 2; 4 5 6 7", "vectors", "Row 2"),
        ("1 2 " + "x" * 500, "counts", "“x{39}…”"),
    ],
)
def test_mistakes_name_their_row(text, kind, message):
    with pytest.raises(ValueError, match=message):
        read(text, kind, width=2 if kind == "vectors" else 1)


@pytest.mark.parametrize(
    ("text", "option", "answers"),
    [
        ("1,5", "decimal", {",": [1.5], ".": [1, 5]}),
        ("1,72 1,65", "decimal", {",": [1.72, 1.65], ".": [1, 72, 1, 65]}),
        ("1,000,000", "decimal", {".": [1e6]}),
        ("1,000 2,500", "decimal", {",": [1, 2.5], ".": [1000, 2500]}),
        ("1,72\n1,65", "separator", {"": [1.72, 1.65]}),
    ],
)
def test_the_named_option_settles_an_ambiguity(text, option, answers):
    with pytest.raises(Ambiguous, match="Row 1") as raised:
        read_text(text)
    assert raised.value.option == option
    for answer, values in answers.items():
        assert read(text, "numbers", **{option: answer}).values.tolist() == values


def test_rows_are_positions_on_one_line_and_line_numbers_otherwise():
    assert read("0110", "successes").rows.tolist() == [1, 2, 3, 4]
    assert read("5 6\n\n7", "counts").rows.tolist() == [1, 1, 3]
    gap = read("5,,7", "counts")
    assert (gap.rows.tolist(), *map(list, gap.left_out.by_reason().values())) == ([1, 3], [2])


@pytest.mark.parametrize(
    ("text", "chosen", "success", "values"),
    [
        ("T T", None, "heads", [0, 0]),
        ("no", None, "yes", [0]),
        ("cat dog cat", None, "cat", [1, 0, 1]),
        ("cat dog emu cat", "Dog", "dog", [0, 1, 0, 0]),
        ("H T T", "T", "T", [0, 1, 1]),
        ("1 0 0", "0", "0", [0, 1, 1]),
        ("1 2 2", "2", "2", [0, 1, 1]),
    ],
)
def test_the_success(text, chosen, success, values):
    reading = pick(read_text(text), "successes", Columns(success=chosen))
    assert (reading.success, reading.values.tolist()) == (success, values)


def test_a_success_that_is_not_among_the_labels_is_refused():
    with pytest.raises(ValueError, match="No row has the label “H”"):
        pick(read_text("cat dog cat"), "successes", Columns(success="H"))


def test_counts_of_successes_are_not_split_into_flips():
    assert read("10\n11\n1\n0", "successes").values.tolist() == [10, 11, 1, 0]
    assert read("10/11", "successes").values.tolist() == [10]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0,5", 0.5),
        ("0,001", 0.001),
        ("1.000", 1),
        ("1e9", 1e9),
        ("1/3", 1 / 3),
        (" −2 ", -2),
        ("inf", math.inf),
        ("-∞", -math.inf),
        ("1 000", 1000),
        ("1,000,000", 1e6),
        ("1.234,5", 1234.5),
        ("1,5 / 3", 0.5),
        ("１２", 12),
    ],
)
def test_read_number(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize(
    "text", ["1,000", "1/1,000", "nan", "", "1/0", "1/", "1 2", "1,2,3", "1_0", "two", "1e999"]
)
def test_read_number_refuses(text):
    with pytest.raises(ValueError, match=r"number|zero|comma"):
        read_number(text)


@pytest.mark.parametrize("between", [", ", "\n"])
def test_a_colon_before_a_count_is_no_part_of_the_label(between):
    table = read_text(f"tails: 6{between}heads: 14")
    assert pick(table, "labels").labels == ("tails", "heads")
    flips = pick(table, "successes")
    assert (flips.values.sum(), flips.sizes.sum()) == (14, 20)
