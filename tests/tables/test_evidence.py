"""Ordinary files: what is read at once, and what is asked. A bar stands for a line's end."""

import io
import random
import tracemalloc
from dataclasses import replace

import openpyxl
import pyarrow as pa
import pytest

from bayesviz.tables import Ambiguous, Columns, Options, pick, read_bytes, read_text, split


def read(text, kind, options=None, columns=None, width=1):
    table = read_bytes(text.replace("|", "\n").encode(), options or Options())
    return pick(table, kind, columns or Columns(), width=width)


def totals(reading):
    weight = len(reading.values) if reading.sizes is None else reading.sizes.sum()
    return pytest.approx((reading.values.sum(), weight))


@pytest.mark.parametrize(
    ("kind", "text", "total", "weight"),
    [
        ("successes", "team,wins,losses|A,2,7|B,6,3", 8, 18),
        ("successes", "yes,no|11,4", 11, 15),
        ("successes", "cured,not cured|8,2|7,9", 15, 26),
        ("successes", "tray,sown,germinated|1,20,14|2,20,11|3,20,17", 42, 60),
        ("successes", "who,heads,tails,total|A,4,6,10|B,5,5,10", 9, 20),
        ("successes", "Roll number,Total marks,Result|11,67,pass|15,33,fail|12,80,pass", 2, 3),
        ("successes", "Passed,Number of siblings|yes,2|no,1|yes,0|yes,3", 3, 4),
        ("successes", "id,age,survived|1,22,0|2,38,1|3,26,1", 2, 3),
        ("successes", "sex,outcome,count|M,yes,10|M,no,5|F,yes,7|F,no,8", 17, 30),
        ("successes", "passed|1.0|0.0|1.0", 2, 3),
        ("successes", '"arm";"k";"n"|"3";"a";1;8|"5";"b";4;9', 5, 17),
        ("successes", ' [1] "H" "T" "H"| [4] "H" "T"', 3, 5),
        ("counts", "children,Freq|1,9|2,12|3,8", 57, 29),
        ("counts", '"","Var1","Freq"|"1","0",9|"2","1",12|"3","2",8', 28, 29),
        ("counts", "eggs,frequency,percent|0,5,25|1,10,50|2,5,25|Total,20,100", 20, 20),
        ("counts", "frequency,goals,note|9,0,a|12,1,|8,2,b", 28, 29),
        ("counts", "plot,count|1,4|2,0|3,7|4,2", 13, 4),
        ("counts", ",goals|0,2|1,0|3,3", 5, 3),
        ("counts", "site,count,temperature|a,4,12.5|b,0,14.1|c,7,11.9", 11, 3),
        ("counts", "cases,person_years|4,120.5|9,300", 13, 420.5),
        ("counts", "area,shop,sales|N,a,3|N,b,4|N Total,,7|S,c,5|S,d,1|S Total,,6", 13, 4),
        ("numbers", "run mass|1 250|2 310|3 199", 759, 3),
        ("numbers", "  mass sex|1  250   F|2  310   M|5  199   M", 759, 3),
        ("numbers", "annual income|32 500|41 200|29 000", 102_700, 3),
        ("numbers", "> x| [1] 2.5 3.5| [3] 1.5", 7.5, 3),
        ("numbers", "array([2.5, 3.5,|       1.5])", 7.5, 3),
        ("numbers", "student,body mass index|1,22|2,25|3,21", 68, 3),
        ("numbers", "id,name,class,mass|1,Ana,4,60|2,Bo,4,70|3,Max,4,65", 195, 3),
        ("numbers", "film,minutes|Up,96|Jaws,124|Mean Girls,97|Total Recall,113", 430, 4),
        ("numbers", "name,mass|A,61|B,65|C,71|Mean,65.7|SD,5.03|Min,61|Max,71|n,3", 197, 3),
        ("numbers", "Name,Section,Test|Points Possible,,50|A,S1,31|B,S2,44", 75, 2),
        ("numbers", "group,mass|1,12.5|1,13.5|2,14|2,11", 51, 4),
    ],
)
def test_evidence_settles_it(kind, text, total, weight):
    assert totals(read(text, kind)) == (total, weight)


@pytest.mark.parametrize(
    ("kind", "text", "first", "second"),
    [
        ("successes", "ad,views,clicks|A,100,5|B,120,7", (12, 220), (12, 232)),
        ("successes", "dose,alive,dead|1,10,0|2,8,2|4,3,7", (21, 30), (9, 30)),
        ("successes", "id,smoker,ill|1,yes,no|2,no,no|3,yes,yes", (2, 3), (1, 3)),
        ("successes", "H,T,H,H|T,T,H,H|H,H,T,H", (8, 12), (2, 3)),
        ("counts", "deaths,corps|0,109|1,65|2,22|3,3|4,1", (122, 200), (10, 5)),
        ("counts", "hour,calls|0,3|1,0|2,1|3,5|4,2", (11, 5), (25, 11)),
        ("counts", "road,km,crashes|A,12.5,3|B,4.5,0|C,30,7", (10, 47), (10, 3)),
        ("counts", "day,calls|Mon,12|Tue,7|Wed,9|Razem,28", (28, 3), (56, 4)),
        ("counts", "land,cases|World,60|A,10|B,20|C,30", (60, 3), (120, 4)),
        ("counts", "eclipse,count|total,3|partial,5|total,2|annular,1", (11, 4), (6, 2)),
        ("counts", "4|9|3|7|5|28", (28, 5), (56, 6)),
        ("numbers", "name,height,mass|A,171,60|B,165,55", (336, 2), (115, 2)),
        ("numbers", "name,mass|A,61|B,65|C,71|Gemiddelde,65.67", (197, 3), (262.67, 4)),
        ("numbers", "name,mark|A,7|B,4|C,9|Class average,7", (20, 3), (27, 4)),
        ("numbers", "name,quiz|Out of,20|A,12|B,15", (27, 2), (47, 3)),
        ("numbers", "mass|61|65|-999|71", (197, 3), (-802, 4)),
        ("numbers", "name,height|A,171|B,165|C,180||name,mass|A,60|B,55", (516, 3), (115, 2)),
    ],
)
def test_two_plausible_readings_are_a_question(kind, text, first, second):
    with pytest.raises(Ambiguous) as raised:
        read(text, kind)
    for answer, expected in zip(raised.value.answers[:2], (first, second), strict=True):
        options = replace(Options(), **answer.options)
        assert totals(read(text, kind, options, answer.columns)) == expected


def test_plain_files_are_read_whole_and_without_a_question():
    rng = random.Random(0)
    for _ in range(60):
        n = rng.choice([3, 5, 12])
        columns = {"id": range(1, n + 1), "name": [f"P{rng.random()}" for _ in range(n)]}
        columns = {name: cells for name, cells in columns.items() if rng.random() < 0.6}
        values = [round(rng.gauss(170, 9), 1) for _ in range(n)]
        rows = [[*columns, "height"], *zip(*columns.values(), values, strict=True)]
        text = "|".join(",".join(map(str, row)) for row in rows)
        assert read(text, "numbers").values.tolist() == values


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("successes", "<3/10", "Row 1.*censored values aren't supported"),
        ("successes", "score|4/10|>8/10", "Row 3.*censored"),
        ("labels", "score|4/10|>8/10", "censored"),
        ("numbers", "mass|61|< 50|70", "Row 3.*censored"),
        ("counts", "goals,frequency|0,9|1,12|2+,8", "Row 4.*censored"),
        ("numbers", "id,height|1,|2,|3,", "The column “height” has no values"),
        ("successes", "name,passed|A,|B,", "The column “passed” has no values"),
        ("counts", "goals,frequency|0,150000|1,90000", "limit of 200,000"),
    ],
)
def test_refusals_name_their_cause(kind, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, kind)


def test_a_table_on_its_side_can_be_turned():
    with pytest.raises(Ambiguous, match="on its side"):
        read("red,green,blue|12,9,4", "labels")
    reading = read("red,green,blue|12,9,4", "labels", Options(sideways=True))
    assert (reading.labels, reading.sizes.tolist()) == (("red", "green", "blue"), [12, 9, 4])


def test_any_row_can_be_left_out_or_put_back():
    reading = read("name,mass|A,1|B,2|C,4|Total,7", "numbers", Options(kept=(5,), dropped=(2,)))
    assert reading.values.tolist() == [2, 4, 7]
    assert [(row.row, row.text, row.reason) for row in reading.left_out] == [
        (2, "A | 1", "your choice")
    ]


def test_na_can_be_a_label():
    text = "region|EU|NA|AS|NA|EU"
    with pytest.raises(Ambiguous, match="“NA” could be a label"):
        read(text, "labels")
    for options, labels in [
        (Options(not_missing=("NA",)), "EU NA AS NA EU"),
        (Options(not_missing=()), "EU AS EU"),
        (Options(not_missing=(), kept=(3,)), "EU NA AS EU"),
    ]:
        assert read(text, "labels", options).values.tolist() == labels.split()


def test_labels_that_look_like_numbers_keep_their_spelling():
    assert pick(read_text("1.1 1.10 1.1"), "labels").values.tolist() == ["1.1", "1.10", "1.1"]


def test_groups_and_pairs():
    text = "arm,dose,gain|a,1.5,3|b,2.5,4|A,3.5,|b,4.5,9"
    assert read_bytes(text.replace("|", "\n").encode()).possible_groups == ["arm"]
    pairs = read(text, "pairs", columns=Columns(group="arm"))
    assert pairs.values.tolist() == [[1.5, 3], [2.5, 4], [4.5, 9]]
    assert pairs.groups.tolist() == ["a", "b", "b"]


def test_hidden_rows_and_columns_wait_to_be_asked_for():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["old", "mass"], [9, 1.5], [7, 2.5], [8, 4]]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["A"].hidden = True
    book.save(file)
    table = read_bytes(file.getvalue())
    assert table.frame.to_dict("list") == {"mass": [1.5, 4]}
    assert [(row.row, row.reason) for row in table.left_out] == [(3, "hidden in the workbook")]
    assert read_bytes(file.getvalue(), Options(hidden=True)).frame.shape == (3, 2)


def test_a_slow_sheet_can_be_declined():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append([1.5])
    large = book.create_sheet("Large")
    for number in range(500):
        large.append([number])
    book.save(file)
    assert len(split(file.getvalue(), Options("Sheet"), most_unpacked=10_000).grid) == 1
    with pytest.raises(ValueError, match="Save the sheet as CSV"):
        split(file.getvalue(), Options("Large"), most_unpacked=10_000)


def test_memory_follows_the_size_of_the_file():
    raw = ("colour\n" + "red\nblue\nNA\nred\n" * 5000 + "x" * 2000).encode()
    arrow = pa.total_allocated_bytes()
    tracemalloc.start()
    reading = pick(read_bytes(raw), "labels")
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (len(reading.values), len(reading.left_out)) == (15_001, 5000)
    assert kept + pa.total_allocated_bytes() - arrow < 2e6
    assert peak < 15e6
