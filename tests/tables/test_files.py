import io
import tracemalloc
import zipfile

import openpyxl
import pyarrow as pa
import pytest

from bayesviz.tables import (
    Ambiguous,
    Columns,
    Options,
    limits,
    pick,
    read_bytes,
    read_table,
    read_text,
)
from bayesviz.tables.sources import split


def read(text, kind="numbers", **options):
    return pick(read_bytes(text.encode(), Options(**options)), kind)


def left_out(read):
    return {why: rows.tolist() for why, rows in read.left_out.by_reason().items()}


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
        "site\tmass\na\t1\xa0250,5\nb\t3\nc\t7,25\n",
        ",mass\n0,1250.5\n1,3\n2,7.25\n",
        "Lab 3\n\nmass\n1250.5\n3\n7.25\n",
        "# Exported: 2024, May\nsite,mass\na,1250.5\nb,3\nc,7.25\n",
        "Author,Bo\nYear,2024\n\nsite,mass\na,1250.5\nb,3\nc,7.25\n",
        "Author,Bo\n\nsite,mass\na,1250.5\nb,3\nc,7.25\n",
        "site,mass\na,1250.5\nb,3\nsite,mass\nc,7.25\n",
        "id mass\n1 1250.5\n2 3\n3 7.25\n",
        "1250.5 3 7.25\n",
        '"mass"\n"1" 1250.5\n"2" 3\n"3" 7.25\n',
        "    mass\n0 1250.5\n1    3\n2    7.25\n",
        "| site | mass |\n|---|--:|\n| a b | 1250.5 |\n| c | 3 |\n| d | 7.25 |\n",
    ],
)
def test_layouts(text):
    assert read(text).values.tolist() == [1250.5, 3, 7.25]


@pytest.mark.parametrize("name", ["t °C", "µm", "€", "Ærø ½"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_symbols_survive(name, encoding):
    assert list(read_bytes(f"{name}\n1\n2\n".encode(encoding)).frame) == [name]


def test_what_is_left_out_is_reported():
    reading = read("Seeds\nplot,count\na,4\n\nb,\nc,0\nd,NA\ne,7\n", "counts", dropped=(8,))
    assert (reading.values.tolist(), reading.rows.tolist()) == ([4, 0], [3, 6])
    assert left_out(reading) == {
        "above the table": [1],
        "no value in “count”": [5, 7],
        "your choice": [8],
    }


def test_a_word_under_the_header_does_not_take_its_place():
    with pytest.raises(Ambiguous, match="Row 2, “inf”"):
        read("height\ninf\n171\n165\n180")


def test_na_can_be_a_label():
    text = "region\nEU\nNA\nAS\nNA\nEU"
    with pytest.raises(Ambiguous, match="“NA” could be a label"):
        read(text, "labels", header=True)
    for not_missing, labels in (("NA",), "EU NA AS NA EU"), ((), "EU AS EU"):
        found = read(text, "labels", header=True, not_missing=not_missing)
        assert found.values.tolist() == labels.split()


def test_a_code_for_no_value_is_asked_about():
    with pytest.raises(Ambiguous, match="Row 4: -999 could be a value"):
        read("mass\n61\n65\n-999\n71")


def test_a_table_on_its_side_can_be_turned():
    reading = read("red,green,blue\n12,9,4", "labels", sideways=True)
    assert (reading.labels, reading.sizes.tolist()) == (("red", "green", "blue"), [12, 9, 4])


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
        (b"site,mass\na,1 kg\nb,2.5\n", "Row 2: “1 kg” is not a number"),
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


def test_chosen_columns():
    table = read_bytes(b"a,b,n\n1,2,5\n3,4,6\n")
    reading = pick(table, "successes", Columns(("b",), size=""))
    assert (reading.values.tolist(), reading.sizes) == ([2, 4], None)
    with pytest.raises(ValueError, match="no column named “c”"):
        pick(table, "counts", Columns(("c",)))
    with pytest.raises(ValueError, match="chosen twice"):
        pick(table, "counts", Columns(("n",), size="n"))


@pytest.mark.parametrize("kind", ["successes", "counts", "numbers", "labels"])
@pytest.mark.parametrize("raw", [b"", b"day,count\n", b"count\n", b"count\nNA\n"])
def test_no_data_is_no_error(kind, raw):
    assert pick(read_bytes(raw), kind).values.shape == (0,)


def test_a_workbook():
    rows = [["Trial"], [], [None, "mass", "ok"], [None, 1.234, True], [None, "2,5", False]]
    raw = workbook(Notes=[["Read me first"]], Data=rows, More=[[9]])
    table = read_bytes(raw)
    assert (table.source.sheets, table.options.sheet) == (("Notes", "Data", "More"), "Data")
    assert table.frame.to_dict() == {"mass": {4: 1.234, 5: 2.5}, "ok": {4: "TRUE", 5: "FALSE"}}
    assert read_bytes(raw, Options(sheet="More")).frame.to_numpy().tolist() == [[9]]
    with pytest.raises(ValueError, match="no sheet named “Gone”"):
        read_bytes(raw, Options(sheet="Gone"))


@pytest.mark.parametrize("declared", [b"A1:XFD1048576", b"A1:A1"])
def test_a_declared_range_is_not_trusted(declared):
    raw = edit_sheet(workbook(Data=[["x"], [4], [6]]), b"A1:A3", declared)
    assert read_bytes(raw).frame["x"].tolist() == [4, 6]


def test_limits():
    padding = b" " * limits.MAX_UNPACKED_BYTES + b"</sheetData>"
    for raw, limit in [
        (b"1" * (limits.MAX_BYTES + 1), "10 MB"),
        (b"1\n" * 2 * limits.MAX_ROWS, "200,000 rows"),
        ((b"1," * 600 + b"\n") * 2, "500 columns"),
        ((b"1," * 400 + b"\n") * 6000, "2,000,000 cells"),
        (edit_sheet(workbook(Data=[[1]]), b"</sheetData>", padding), "unpacked"),
    ]:
        with pytest.raises(ValueError, match=limit):
            read_bytes(raw)
    with pytest.raises(ValueError, match="200,000 rows"):
        pick(read_text("HT" * limits.MAX_ROWS), "successes")


def test_a_large_file():
    reading = read("id,count\n" + "".join(f"{at},{at % 4}\n" for at in range(100_000)), "counts")
    assert (reading.values.sum(), reading.rows[-1]) == (150_000, 100_001)


def test_hidden_rows_and_columns_wait_to_be_asked_for():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["old", "mass"], [9, 1.5], [7, 2.5], [8, 4]]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["A"].hidden = True
    book.save(file)
    table = read_bytes(file.getvalue())
    assert table.frame.to_dict("list") == {"mass": [1.5, 4]}
    assert left_out(table) == {"hidden in the workbook": [3]}
    assert read_bytes(file.getvalue(), Options(hidden=True)).frame.shape == (3, 2)


def test_a_slow_sheet_can_be_declined():
    raw = workbook(Small=[[1.5]], Large=[[number] for number in range(500)])
    assert len(split(raw, Options("Small"), most_unpacked=10_000).grid) == 1
    with pytest.raises(ValueError, match="Save the sheet as CSV"):
        split(raw, Options("Large"), most_unpacked=10_000)


def test_memory_follows_the_size_of_the_file():
    raw = ("colour\n" + "red\nblue\nNA\nred\n" * 5000 + "x" * 2000).encode()
    arrow = pa.total_allocated_bytes()
    tracemalloc.start()
    reading = pick(read_bytes(raw, Options(header=True)), "labels")
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (len(reading.values), len(left_out(reading)["no value in “colour”"])) == (15_001, 5000)
    assert kept + pa.total_allocated_bytes() - arrow < 2e6
    assert peak < 15e6
