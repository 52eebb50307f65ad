import csv
import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from store.tables import column_key, read_table, read_tables, save_table, write_numbers, write_table
from store.types.messages import UserError

EXPECTED = ("person", "age", "gain")
CLEAN = "person,age,gain\nAna,7,0.85\nLi,8,\nÉva,9,-1.25\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "list.csv"

    def save_and_read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, EXPECTED, **options)

    return save_and_read


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


ROWS = [["Person", "Age", "Gain"], ["Ana", 7, 0.85], ["Li", 8, None], ["Éva", 9, -1.25]]
SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("0.85", '"0,85"').replace("-1.25", '"-1,25"'),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "capitals and spaces": CLEAN.replace("person", " PERSON ").replace(",", ", "),
    "title rows": "sep=,\nClass 2; age 7-9\nAge,mixed\n\n" + CLEAN,
    "empty rows and comments": CLEAN.replace("\nLi", "\n\n,,\n \n# late\nLi") + ",,\n",
    "empty columns": CLEAN.replace("\n", ",,\n,").replace("person", ",person"),
    "repeated header": CLEAN.replace("Li", "person,age,gain\nLi"),
    "short row": CLEAN.replace("8,", "8"),
    "words for missing": CLEAN.replace("8,", "8,#N/A").replace("-", "−"),
    "workbook": workbook(Notes=[["Age"], ["in years"]], Class=[["Class 2"], [], *ROWS]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_table(read, form):
    table = read(SAVED_AS[form])
    assert table.columns == EXPECTED
    assert table.text("person") == ["Ana", "Li", "Éva"]
    assert table.text("age") == ["7", "8", "9"]
    assert_array_equal(table.numbers("gain"), [0.85, np.nan, -1.25])


@pytest.mark.parametrize("blank", ["", "\n"])
def test_a_long_table_keeps_its_values_and_line_numbers(read, blank):
    table = read("Title\nperson,gain\n" + "a,0.5\n" * 2000 + blank + "b,x\n")
    assert table.text("person") == ["a"] * 2000 + ["b"]
    with pytest.raises(UserError, match=f"Line {2003 + len(blank)} .* 'x' under gain"):
        table.numbers("gain")


def test_a_long_table_keeps_long_names_however_often_one_is_read(read):
    names = [f"María de los Ángeles {number}" for number in range(2000)]
    for _again in range(2):
        assert read("person,age\n" + "".join(f"{name},7\n" for name in names)).text("person") == names


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234,5", "2"], [1234.5, 2]),
        (["1\xa0234,5", "1,5E-2"], [1234.5, 0.015]),
        (["1.234", "2"], [1.234, 2]),
    ],
)
def test_other_cells_settle_what_a_mark_means(read, cells, numbers):
    assert read("\n".join(["age;gain", *(f"1;{cell}" for cell in cells)])).numbers("gain").tolist() == numbers


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("age;gain\n7;1,234", "Line 2 .* 1,234 .* two ways"),
        ("age;gain\n7;0.5\n8;0,5", "Line 3 .* two ways"),
        ("age,gain\n7,0,5", "Line 2 .* more cells"),
        ("age,gain,Gain\n7,1,2", "two columns named gain"),
        ("age\n7", "no column named gain"),
        ('age,gain\n"7,1\n8,2', "quotation mark"),
        ("", "no row of headings such as person, age, gain"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (workbook(A=ROWS, B=ROWS), "several sheets"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_doubt_gets_a_message(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content).numbers("gain")


def test_letters_in_an_old_encoding_are_refused_only_where_they_matter(read):
    table = read(CLEAN.encode("cp1252"))
    assert table.numbers("age").tolist() == [7, 8, 9]
    with pytest.raises(UserError, match=r"Line 4 .* UTF-8"):
        table.text("person")


def test_each_sheet_can_be_a_table_and_dates_are_iso(tmp_path):
    born = [["Person", "Age"], ["Bo", datetime.datetime(2015, 3, 4)]]
    (tmp_path / "school.xlsx").write_bytes(workbook(First=ROWS, Second=born))
    first, second = read_tables(tmp_path / "school.xlsx", EXPECTED)
    assert (first.sheet, len(first), second.sheet, second.text("age")) == (
        "First",
        3,
        "Second",
        ["2015-03-04"],
    )


def test_sizes_are_limited_before_they_are_unpacked(read):
    with pytest.raises(UserError, match="larger than 1 MB"):
        read(CLEAN * 30_000, max_megabytes=1)
    with pytest.raises(UserError, match="too many"):
        read("age" + "," * 1000 + "\n" * 100_000, max_megabytes=1)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 20_000_000)
    with pytest.raises(UserError, match="too many"):
        read(packed.getvalue(), max_megabytes=1)


def test_headings_in_any_script_have_keys():
    assert [*map(column_key, ["Date of Birth ", "Time (s)", "姓名", "जन्म तिथि", "search.gain"])] == [
        *("date_of_birth", "time_s", "姓名", "जन्म_तिथि", "search.gain")
    ]


@given(st.one_of(st.binary(max_size=80), st.text('01,;."\r\n \t-e\0', max_size=80).map(str.encode)))
def test_any_content_gives_numbers_or_a_message(read, content):
    try:
        table = read(b"age,gain\n" + content)
        assert len(table.numbers("gain")) == len(table.lines)
    except UserError as refusal:
        assert "list.csv" in str(refusal)


@given(st.lists(st.lists(st.floats(allow_infinity=False) | st.just(np.nan), min_size=2, max_size=2)))
def test_numbers_written_at_once_are_those_written_cell_by_cell(rows):
    def read_back(file):
        lines = list(csv.reader(file.getvalue().splitlines()))
        return [[first, *(cell and float(cell) for cell in cells), last] for first, *cells, last in lines]

    write_numbers(at_once := io.StringIO(), 3, np.array(rows), "=null, ],[")
    write_table(by_cell := io.StringIO(), ["0", ""], ([3, *row, "=null, ],["] for row in rows))
    assert read_back(at_once) == read_back(by_cell)[1:]


def test_written_text_cannot_run_as_a_formula(tmp_path):
    save_table(
        tmp_path / "out.csv", ["a", "b", "c", "d"], [["=1+1", -2.5, np.nan, "李, Li"]], for_spreadsheet=True
    )
    written = (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()
    assert list(csv.reader(written)) == [["\ufeffa", "b", "c", "d"], ["'=1+1", "-2.5", "", "李, Li"]]
