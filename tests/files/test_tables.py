"""Every style of table means the same to graphs, grids, tours and batches."""

import gzip
import math
import re
import sys
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from rumbo import FormatError, ProblemError
from rumbo.cli.batch.queries import read_queries
from rumbo.cli.options import Target
from rumbo.files.numbers import AmbiguousNumber, read_numbers
from rumbo.spaces import read_graph, read_grid, read_tsp

EDGES = [["Málaga", "Córdoba", 158.5], ["Córdoba", "Jaén", 108.25], ["Jaén", "Málaga", 302]]
COSTS = [[1.5, 2, 3], [4, 5.25, 6], [7, 8, 9.5]]
CITIES = [["Málaga", 0.5, 1], ["Córdoba", 3.5, 1], ["Jaén", 3.5, 5.25]]
PAIRS = [["Málaga", "Jaén"], ["Jaén", "Córdoba"], ["Córdoba", "Málaga"]]


def as_graph(path, options):
    return list(map(list, read_graph(path, **options).edges()))


def as_grid(path, options):
    return read_grid(path, **options).costs.tolist()


def as_tour(path, options):
    return [[name, *point] for name, point in read_tsp(path, **options).coordinates.items()]


def as_batch(path, options):
    roads = path.with_name("roads.txt")
    roads.write_text("\n".join(" ".join(map(str, edge)) for edge in EDGES), options.get("encoding", "utf-8"))
    queries = read_queries(Target(str(roads), **options), path)
    return [
        [problem.start, *problem.goals] for problem in (queries.problem(line) for _, line in queries.lines)
    ]


USERS = {
    "graph": (as_graph, ["from", "to", "km"], EDGES),
    "grid": (as_grid, ["west", "middle", "east"], COSTS),
    "tour": (as_tour, ["name", "x", "y"], CITIES),
    "batch": (as_batch, ["start", "goal"], PAIRS),
}


def text(
    separator=",", above="", between="", below="", cell=str, margin="", end="\n", encoding=None, name="t.csv"
):
    def write(rows, folder):
        lines = [margin + separator.join(map(cell, row)) for row in rows]
        whole = above + "\n".join([*lines[:-1], *filter(None, [between]), lines[-1]]) + "\n" + below
        content = whole.replace("\n", end).encode(encoding or "utf-8")
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return folder / name, {"encoding": encoding} if encoding else {}

    return write


def with_comma(value):
    return str(value).replace(".", ",")


def workbook(title=None, sheet=None, corner=(1, 1)):
    def write(rows, folder):
        book = openpyxl.Workbook()
        page = book.active
        if sheet:
            page.append(["Read the next sheet", "please"])
            page = book.create_sheet("Data")
        for down, row in enumerate([[title], [], *rows] if title else rows, corner[0]):
            for across, value in enumerate(row, corner[1]):
                page.cell(down, across, value)
        book.save(folder / "t.xlsx")
        return folder / "t.xlsx", {"sheet": sheet} if sheet else {}

    return write


STYLES = {
    "commas": text(),
    "semicolons": text(";"),
    "tabs": text("\t"),
    "bars": text("|"),
    "spaces": text("   "),
    "padded": text(" , "),
    "quoted": text(cell='"{}"'.format),
    "windows": text(above="\ufeff", end="\r\n"),
    "old mac": text(end="\r"),
    "empty rows": text(above="\n", between=",,", below=",,\n\n"),
    "empty columns": text(margin=",,"),
    "declared separator": text(";", above="sep=;\n"),
    **{
        f"{mark} comments with {separator!r}": text(
            separator, f"{mark} made by hand, in May\n", f"{mark} checked twice", f"{mark} the end\n"
        )
        for mark in ("#", "%", "//")
        for separator in ", "
    },
    **{
        f"title with {separator!r}": text(separator, "Southern routes of Andalusia today\n\n")
        for separator in ",;\t "
    },
    "padded title": text(above="Southern routes,,\n,,\n"),
    **{f"decimal commas with {separator!r}": text(separator, cell=with_comma) for separator in ";\t| "},
    "quoted decimal commas": text(cell=lambda value: f'"{with_comma(value)}"'),
    "cp1252": text(";", encoding="cp1252"),
    "utf-16": text("\t", encoding="utf-16"),
    "gzip": text(name="t.csv.gz"),
    "workbook": workbook(),
    "workbook with a title": workbook(title="Southern routes", corner=(2, 3)),
    "second sheet": workbook(sheet="data"),
    "markdown": text(" | ", margin="| ", between="| --- | --: |"),
    "fenced": text(above="```csv\n", below="```\n"),
    "sheet by number": workbook(sheet="2"),
}


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("style", STYLES)
def test_every_style_for_every_user(tmp_path, style, user):
    read, header, rows = USERS[user]
    assert read(*STYLES[style](rows, tmp_path)) == rows
    assert read(*STYLES[style]([header, *rows], tmp_path)) == rows


@pytest.mark.parametrize("user", USERS)
def test_parquet_for_every_user(tmp_path, user):
    read, header, rows = USERS[user]
    columns = dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet", {}) == rows


@pytest.mark.parametrize("user", USERS)
def test_the_errors_name_the_option_that_helps(tmp_path, user):
    read, _, rows = USERS[user]
    for style, advice in (("utf-16", "--encoding"), ("second sheet", "'Sheet', 'Data'")):
        path, _ = STYLES[style](rows, tmp_path)
        with pytest.raises(FormatError, match=advice):
            read(path, {})


def test_parquet_keeps_its_floats_and_passes_over_lists_and_bytes(tmp_path):
    costs = [0.1 + 0.2, 1e-7, 1.234, 1e22]
    columns = {
        "u": [1, 2, 3, 4],
        "v": [2, 3, 4, 5],
        "shape": [b"\xff\0"] * 4,
        "tags": [["a"]] * 4,
        "length": costs,
    }
    columns["note"] = ["a\tb", 'say "hi"', "two\nlines", None]
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "t.parquet")
    assert [cost for *_, cost in read_graph(tmp_path / "t.parquet").edges()] == costs


def test_the_extra_is_named(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(FormatError, match=r"rumbo\[parquet\]"):
        read_graph(saved("t.parquet", "PAR1"))


def test_a_sheet_of_notes_is_no_second_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    book.create_sheet("Roads").append(["A", "B", 3])
    book.save(tmp_path / "t.xlsx")
    assert "cost from column 3, sheet 'Roads'" in read_graph(tmp_path / "t.xlsx").description


def test_a_formula_without_its_value_is_no_empty_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A", "B", "=1+2"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(FormatError, match="line 1: the formulas were saved without their values"):
        read_graph(tmp_path / "t.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "t.xlsx") as bare,
        zipfile.ZipFile(tmp_path / "u.xlsx", "w") as worked_out,
    ):
        for name in bare.namelist():
            worked_out.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>3</v>", bare.read(name)))
    assert list(read_graph(tmp_path / "u.xlsx").edges()) == [("A", "B", 3)]


def test_a_stray_cell_far_away_does_not_fill_the_memory(tmp_path):
    book = openpyxl.Workbook()
    for row in range(1, 400):
        book.active.cell(row, 16_000, 1)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(FormatError, match="limit"):
        read_graph(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.csv", b"PK\x03\x04\xff", "name it .xlsx"),
        ("a.txt", gzip.compress(b"A,B"), "end its name with .gz"),
        ("a.dat", b"SQLite format 3\0", "SQLite"),
        ("a.csv", b"\1\2\0\0\0\0\xff", "binary data"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "old or encrypted"),
        ("a.xlsx", b"A,B", "no whole .xlsx"),
        ("a.parquet", b"PAR1", "no whole Parquet"),
        ("a.shp", b"\0\0\x27\x0a", "shapefile"),
        ("a.csv.zip", b"PK", "unpack it"),
    ],
)
@pytest.mark.parametrize("read", [read_graph, read_grid, read_tsp])
def test_a_form_that_is_not_read_is_named(saved, read, name, content, what):
    with pytest.raises(FormatError, match=what) as caught:
        read(saved(name, content))
    assert "UTF-8" not in str(caught.value)


def test_an_unknown_encoding(saved):
    with pytest.raises((FormatError, ProblemError), match="no encoding 'ansi-x'"):
        read_graph(saved("a.csv", "A,B"), encoding="ansi-x")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("1,202.4;7", [1202.4, 7]),
        ("1 202,4;7,5", [1202.4, 7.5]),
        ("1\xa0202;3", [1202, 3]),
        ("1.202,4;1.500;2,125", [1202.4, 1500, 2.125]),
        ("1,202.4;1,500;2.125", [1202.4, 1500, 2.125]),
        ("1,202,400;1,500", [1202400, 1500]),
        ("1'202.5", [1202.5]),
        ("0,125;1,250", [0.125, 1.25]),
        ("2,5e3;∞;−1", [2500, math.inf, -1]),
        ("1.250;3", [1.25, 3]),
    ],
)
def test_numbers_that_can_mean_only_one_thing(cells, numbers):
    assert read_numbers(cells.split(";")) == numbers


@pytest.mark.parametrize(
    "cells", ["1,250;3", "1,250;2.5", "1.250;2,5", "1,5;2.5", "1,202.4;1.202,4", "1 202;1,250"]
)
def test_numbers_that_can_mean_two(cells):
    with pytest.raises(AmbiguousNumber):
        read_numbers(cells.split(";"))
