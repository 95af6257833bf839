import io
import zipfile

import openpyxl
import pytest

from bayesviz import tables
from bayesviz.tables import (
    READERS,
    Ambiguous,
    Columns,
    Options,
    pick,
    read_bytes,
    read_table,
    read_text,
)


def read(text, kind="numbers", **options):
    return pick(read_bytes(text.encode(), Options(**options)), kind)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def edit_sheet(raw, old, new):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(raw)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_and_line_ends(tmp_path, encoding, end):
    path = tmp_path / "lengths.csv"
    path.write_bytes(end.join(["Tier;Länge", "Möwe;0,41", "Bär;2,1", ""]).encode(encoding))
    assert read_table(path).to_dict() == {"Tier": {2: "Möwe", 3: "Bär"}, "Länge": {2: 0.41, 3: 2.1}}


@pytest.mark.parametrize(
    "text",
    [
        "1250.5\n3\n7.25\n",
        "mass\n1250,5\n3\n7,25\n",
        'site,mass\na,"1,250.5"\n"b\nc",3\nd,7.25\n',
        "site, mass,\na, 1250.5,\nb, 3,\nc, 7.25,\n,,\n,,\n",
        "sep=;\nsite;mass\na;1.250,5\nb;3\nc;7,25\n",
        "year\tmass\n2001\t1\xa0250,5\n2002\t3\n2003\t7,25\n",
        ",mass\n0,1250.5\n1,3\n2,7.25\n",
        "Lab 3\n\nmass\n(kg)\n1250.5\n3\n7.25\n",
        "# Exported: 2024, May\nsite,mass\na,1250.5\nb,3\nc,7.25\n",
        "Author,Bo\nYear,2024\n\nsite,mass\na,1250.5\nb,3\nc,7.25\n",
        "Author,Bo\n\nsite,mass\na,1250.5\nb,3\nc,7.25\n",
        "site,mass\na,1250.5\nb,3\nsite,mass\nc,7.25\n",
        "day mass\n1 1250.5\n2 3\n3 7.25\n",
        "1250.5 3 7.25\n",
    ],
)
def test_layouts(text):
    assert read(text).values.tolist() == [1250.5, 3, 7.25]


@pytest.mark.parametrize("name", ["t °C", "µm", "€", "Ærø ½"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_symbols_survive(name, encoding):
    assert list(read_bytes(f"{name}\n1\n2\n".encode(encoding)).frame) == [name]


def test_what_is_left_out_is_reported():
    reading = read(
        "Seeds\nplot,count\na,4\n\nb,\nc,0\nd,NA\nTotal,4\n\nSource: our lab\n", "counts"
    )
    assert (reading.values.tolist(), reading.rows.tolist()) == ([4, 0], [3, 6])
    assert [(item.row, item.reason) for item in reading.left_out] == [
        (1, "above the table"),
        (4, "a blank row"),
        (5, "no value in “count”"),
        (7, "no value in “count”"),
        (8, "a totals row"),
        (10, "a note below the table"),
    ]


@pytest.mark.parametrize(
    "footer", ["Total,15", "GESAMT:,15", "Total seeds,15", ",15", "Mean,5\nSD,2.6", "Average,5"]
)
def test_summaries_are_not_data(footer):
    assert read(f"plot,count\na,4\nb,3\nc,8\n{footer}\n").values.tolist() == [4, 3, 8]


@pytest.mark.parametrize("last", ["d,15", "Max,2", "average,2"])
def test_rows_that_only_resemble_summaries_are_data(last):
    assert len(read(f"plot,count\na,4\nb,3\nc,8\n{last}\n").values) == 4


def test_an_unlabelled_total_in_one_column_needs_more_than_a_sum():
    assert read("1\n2\n3\n").values.tolist() == [1, 2, 3]
    assert read("0\n1\n0\n0\n0\n0\n1\n").values.sum() == 2
    assert read("4\n9\n3\n7\n5\n\n28\n").values.tolist() == [4, 9, 3, 7, 5]
    assert read("4\n9\nTotal\n13\n").values.tolist() == [4, 9]


@pytest.mark.parametrize(
    ("text", "option", "answer", "last_column"),
    [
        ("2,5\n3,75\n", "separator", "", [2.5, 3.75]),
        ("2,5\n3,75\n", "separator", ",", [5, 75]),
        ("a;x\nb;1.250\n", "decimal", ",", [1250]),
        ('a,x\nb,"1,250"\n', "decimal", ".", [1250]),
        ("fruit\nfig\npear\n", "header", True, ["fig", "pear"]),
        ("plum\nfig\npear\n", "header", False, ["plum", "fig", "pear"]),
    ],
)
def test_ambiguous_files_ask(text, option, answer, last_column):
    with pytest.raises(Ambiguous, match=r"Row \d") as raised:
        read_bytes(text.encode())
    assert raised.value.option == option
    table = read_bytes(text.encode(), Options(**{option: answer}))
    assert table.frame.iloc[:, -1].tolist() == last_column


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"site,mass\na,1.5\nb,1,72\n", "Row 3 has more cells than the header"),
        (b'site,mass\n"a,1\nb,2\n', "Row 2 has a quotation mark"),
        (b"site,mass\na,1 kg\nb,2 kg\n", "Row 2: “1 kg” is not a number"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "not CSV, text or xlsx"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not CSV, text or xlsx"),
        (b"PK\x03\x04damaged", "not a readable xlsx"),
    ],
)
def test_damaged_files(raw, message):
    with pytest.raises(ValueError, match=message):
        pick(read_bytes(raw), "numbers")


def test_column_names_are_unique():
    assert list(read_bytes(b"x,x,,y\n1,2,3,4\n").frame) == ["x", "x (2)", "Column 3", "y"]


@pytest.mark.parametrize(
    ("kind", "roles"),
    [
        ("successes", {"hits": "values", "Trials": "trials"}),
        ("counts", {"events": "values", "hours": "exposure"}),
        ("labels", {"site": "values", "events": "frequency"}),
    ],
)
def test_suggested_columns(kind, roles):
    text = "ID,year,site,Trials,hits,hours,events\n7,1990,a,9,2,1.5,4\n3,1995,b,8,5,2,0\n"
    assert READERS[kind].roles(read(text, kind).columns) == roles


def test_chosen_columns():
    table = read_bytes(b"a,b,n\n1,2,5\n3,4,6\n")
    reading = pick(table, "successes", Columns(("b",), size=""))
    assert (reading.values.tolist(), reading.sizes) == ([2, 4], None)
    with pytest.raises(ValueError, match="no column named “c”"):
        pick(table, "counts", Columns(("c",)))
    with pytest.raises(ValueError, match="chosen twice"):
        pick(table, "counts", Columns(("n",), size="n"))


@pytest.mark.parametrize("kind", ["successes", "counts", "numbers", "labels"])
@pytest.mark.parametrize("raw", [b"", b"day,count\n", b"count\nNA\n"])
def test_no_data_is_no_error(kind, raw):
    assert pick(read_bytes(raw), kind).values.shape == (0,)


def test_a_workbook():
    rows = [["Trial"], [], [None, "mass", "ok"], [None, 1.234, True], [None, "2,5", False]]
    raw = workbook(Notes=[["Read me first"]], Data=rows, More=[[9]])
    table = read_bytes(raw)
    assert (table.sheets, table.options.sheet) == (("Notes", "Data", "More"), "Data")
    assert table.frame.to_dict() == {"mass": {4: 1.234, 5: 2.5}, "ok": {4: "TRUE", 5: "FALSE"}}
    assert read_bytes(raw, Options(sheet="More")).frame.to_numpy().tolist() == [[9]]
    with pytest.raises(ValueError, match="no sheet named “Gone”"):
        read_bytes(raw, Options(sheet="Gone"))


@pytest.mark.parametrize("declared", [b"A1:XFD1048576", b"A1:A1"])
def test_a_declared_range_is_not_trusted(declared):
    raw = edit_sheet(workbook(Data=[["x"], [4], [6]]), b"A1:A3", declared)
    assert read_bytes(raw).frame["x"].tolist() == [4, 6]


def test_limits():
    padding = b" " * tables.MAX_UNPACKED_BYTES + b"</sheetData>"
    for raw, limit in [
        (b"1" * (tables.MAX_BYTES + 1), "10 MB"),
        (b"1\n" * 2 * tables.MAX_ROWS, "200,000 rows"),
        ((b"1," * 600 + b"\n") * 2, "500 columns"),
        ((b"1," * 400 + b"\n") * 6000, "2,000,000 cells"),
        (edit_sheet(workbook(Data=[[1]]), b"</sheetData>", padding), "unpacked"),
    ]:
        with pytest.raises(ValueError, match=limit):
            read_bytes(raw)
    with pytest.raises(ValueError, match="200,000 rows"):
        pick(read_text("HT" * tables.MAX_ROWS), "successes")


def test_a_large_file():
    reading = read("id,count\n" + "".join(f"{at},{at % 4}\n" for at in range(100_000)), "counts")
    assert (reading.values.sum(), reading.rows[-1]) == (150_000, 100_001)
