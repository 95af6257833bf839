"""The question about first and last rows. A bar stands for a line's end."""

import random

import pytest

from bayesviz.tables import Ambiguous, Options, read_text


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("plot,count|a,4|b,3|c,8|Total,15", (5,)),
        ("plot,count|a,4|b,3|c,8|Razem,15", (5,)),
        ("plot,count|a,4|b,3|c,8|Class average,5", (5,)),
        ("plot,count|a,4|b,3|c,9|Gemiddelde,5.33", (5,)),
        ("plot,count|a,4|b,3|c,8|Mean,5|SD,2.6|n,3", (5, 6, 7)),
        ("day,calls|Mon,12|Tue,7|Wed,9|Thu,15|Fri,6|,49|,9.8", (7, 8)),
        ("plot,count|a,4|b,3|c,8|Razem,15|Średnia,5", (5, 6)),
        ("4|9|3|7|5|28", (6,)),
        ("land,cases|World,60|A,10|B,20|C,30", (2,)),
        ("mass|(kg)|61|65|71", (2,)),
        ("id,Q1|Number,Your height|key,key|1,171|2,165|3,180", (2, 3)),
        ("name,class,mark|Points Possible,,50|A,x,31|B,y,44", (2,)),
        ("name,cm|A,171|B,165|C,180||name,kg|A,60|B,55", (6, 7, 8)),
        ("name,cm|A,171|B,165|C,180||Source: our lab", (6,)),
    ],
)
def test_rows_unlike_the_rest_are_asked_about(text, rows):
    text = text.replace("|", "\n")
    with pytest.raises(Ambiguous, match="unlike the other rows") as raised:
        read_text(text)
    leave_out, keep = (Options(**answer.options) for answer in raised.value.answers)
    assert leave_out.dropped == rows
    without, whole = read_text(text, leave_out).frame, read_text(text, keep).frame
    assert set(whole.index) - set(without.index) == set(rows)


@pytest.mark.parametrize(
    "text",
    [
        "1|2|3",
        "0|1|0|0|0|0|1",
        "4 9 3 7 5 28",
        "name,cm|Ana,165|Bo,171|Cy,168|Max,187",
        "a,b|1.2,2|3.4,4.5|5,",
        "day,site,count|1,a,4||2,a,0|3,b,7",
        "name,cm|A,171|B,165|C,180|D,NA",
        "name,cm|A,158cm|B,165|C,180",
        "eclipse,count|total,3|partial,5|total,2|annular,1",
    ],
)
def test_ordinary_rows_are_not(text):
    assert not read_text(text.replace("|", "\n")).left_out.by_reason()


def test_random_measurements_are_seldom_asked_about():
    rng, asked = random.Random(0), 0
    for _ in range(200):
        digits, size = rng.choice([0, 1, 2]), rng.choice([4, 8, 30])
        try:
            read_text("cm\n" + "\n".join(f"{rng.gauss(170, 9):.{digits}f}" for _ in range(size)))
        except Ambiguous:
            asked += 1
    assert asked <= 2
