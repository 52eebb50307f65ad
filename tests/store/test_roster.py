import json
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.dates import AmbiguousDates, Order, read_dates
from store.records import Sex
from store.roster.importing import import_people
from store.roster.reading import read_roster
from store.types.messages import UserError
from tests.store.making import DAY

BORN = date(2019, 3, 25)


@pytest.fixture
def read(tmp_path):
    def written(text, encoding="utf-8", order=None):
        (tmp_path / "class.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "class.csv", DAY, order)

    return written


def days(*cells, order=None):
    return [each and each.day for each in read_dates(cells, DAY, order)]


@pytest.mark.parametrize(
    "written",
    [
        *("2019-03-25", "2019/3/25", "2019.03.25", "25/03/2019", "3/25/2019", "25.3.2019"),
        *("25-03-2019", "20190325", "25032019", "3252019", "43549", "43549.0"),
        *("25 March 2019", "25-Mar-19", "25MAR2019", "March 25th, 2019"),
        *("Monday, March 25, 2019", "2019-Mar-25", "25 de marzo de 2019", "2019年3月25日"),
        *("19年3月25日", "２０１９／３／２５", "२५/०३/२०१९", "25 मार्च 2019", "٢٥/٠٣/٢٠١٩"),
        *("2019-03-25T00:00:00Z", "2019-03-25 23:30:00+05:30", "3/25/2019 12:00:00 AM"),
        *("Mon Mar 25 00:00:00 2019", "'25/03/2019"),
    ],
)
def test_every_spelling_of_a_date(written):
    assert days(written) == [BORN]


@pytest.mark.parametrize(
    "written", ["", "unknown", "31/02/2019", "2030-01-01", "25/03", "7", "1850-01-01", "9" * 50]
)
def test_what_is_not_a_past_date_is_not_read_as_one(written):
    assert days(written) == [None]


@given(
    st.lists(st.dates(date(2008, 1, 1), date(2022, 12, 31)), min_size=1, max_size=8),
    st.sampled_from(
        ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%Y%m%d", "%d%m%Y", "%d %b %y", "%Y-%m-%d"]
    ),
)
def test_a_column_is_read_rightly_or_asked_about_with_the_right_answer_on_offer(born, pattern):
    cells = [f"{day:{pattern}}" for day in born]
    try:
        assert days(*cells) == born
    except AmbiguousDates as doubt:
        assert born[doubt.row] in [reading.day for reading in doubt.readings.values()]


def test_one_clear_cell_settles_a_column_but_a_mixed_column_is_asked_about():
    assert days("04/03/2019", "25/03/2019")[0] == date(2019, 3, 4)
    assert days("04/03/19", "03/25/19", "12/30/18")[0] == date(2019, 4, 3)
    for cells in (["04/03/2019"], ["04/03/2019", "2019-03-25"], ["04/03/2019", "25/03/2019", "03/25/2019"]):
        with pytest.raises(AmbiguousDates):
            days(*cells)
    assert days("04/03/2019", "25/03/2019", order=Order.MONTH_FIRST) == [date(2019, 4, 3), BORN]


def test_year_first_with_two_digits_is_not_taken_for_day_first():
    with pytest.raises(AmbiguousDates):
        days("19/03/04", "18/11/21", "19/01/15")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("NAME;D.O.B.\r\nAna Ruiz;25.03.2019\r\n", "Ana Ruiz"),
        (
            "\ufeffHill School,,\nClass:,2B,\n\nNo.,Pupil's name,Date of birth\n1,Ana "
            "Ruiz,25/3/2019\n2,,\n,Total: 1,",
            "Ana Ruiz",
        ),
        ("Surname\tFirst Name\tMiddle name\tBirthday\nRuiz\tAna\tMaría\t2019-03-25", "Ana María Ruiz"),
        ("Student,Father's name,Name,Place of birth,birthDate\n17,Luis,Ana Ruiz,Lima,2019-03-25", "Ana Ruiz"),
        ("Name,Day,Month,Year\nAna Ruiz,25,3,2019", "Ana Ruiz"),
        ("Student,Birth day\nAna Ruiz,2019-03-25", "Ana Ruiz"),
        ("Full name,Last name,DOB\nAna Ruiz,Ruiz,2019-03-25", "Ana Ruiz"),
        (
            "Name (as on birth certificate),Birth day,Birth month,Birth year\nAna Ruiz,25,March,2019",
            "Ana Ruiz",
        ),
        (
            "Apellido paterno;Apellido materno;Nombre(s);Fecha de nacimiento\nRuiz;Paz;Ana;25/03/2019",
            "Ana Ruiz Paz",
        ),
        ("Apellidos y nombres;F. Nac.\nRuiz, Ana;25-mar-19", "Ruiz, Ana"),
        ("二年级名单\n学号,学生姓名,出生日期,家长姓名\n1,李明,2019年3月25日,李华", "李明"),
        ("姓,名,出生年月日\n李,明,20190325", "李明"),
        ("क्रम,छात्र का नाम,पिता का नाम,जन्म तिथि\n1,आरव शर्मा,राज शर्मा,२५/०३/२०१९", "आरव शर्मा"),
        ("name,birth_date\n=1+1,2019-03-25", "=1+1"),
    ],
)
def test_lists_as_schools_save_them(read, text, name):
    roster = read(text)
    assert [(person.name, person.birth_date) for person in roster.people] == [(name, BORN)]
    assert roster.warnings == []


def test_the_heading_may_say_which_comes_first(read):
    (person,) = read("Name,Date of birth (mm/dd/yyyy)\nAna,04/03/2019", "utf-16").people
    assert person.birth_date == date(2019, 4, 3)


def test_ages_are_estimates_that_give_the_same_age_back(read):
    people = read("Name,Age,Year of birth\nA,7,\nB,7 años,\nC,7y 11m,\nD,7.2,\nE,7岁,\nF,,2017").people
    assert [(int(each.age_years(DAY)), each.birth_estimated) for each in people] == [(7, True)] * 6


def test_the_other_columns(read):
    ana, luis = read(
        "Nombre,Edad,Sexo,Grado,Sección,Madre,Teléfono de la madre\nAna,7,M,2,B,Rosa,099\nLuis,7,H"
    ).people
    assert (ana.sex, luis.sex, ana.group, ana.guardian, ana.contact) == (
        Sex.FEMALE,
        Sex.MALE,
        "2 B",
        "Rosa",
        "099",
    )


def test_a_wrong_cell_is_named_and_holds_nobody_up(read):
    roster = read("Name,DOB\nAna,31/02/2019\nLuis,25/03/2019\n,26/03/2019")
    assert [person.birth_date for person in roster.people] == [None, BORN]
    assert [str(each)[:22] for each in roster.warnings] == [
        "Line 2 has 31/02/2019,",
        "Line 4 has no name, so",
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("Name,Age\n", "nobody"), ("Age\n7", "no column"), ("", "headings")]
)
def test_a_file_that_is_no_class_list_says_why(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def test_a_workbook_with_a_class_on_each_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    for group, name in (("2A", "Ana"), ("2B", "Luis")):
        sheet = workbook.create_sheet(group)
        for row in (["Hill School"], ["Name", "Born"], [name, date(2019, 3, 4)]):
            sheet.append(row)
    workbook.save(tmp_path / "school.xlsx")
    people = read_roster(tmp_path / "school.xlsx", DAY).people
    assert [(each.name, each.group, each.birth_date.month) for each in people] == [
        ("Ana", "2A", 3),
        ("Luis", "2B", 3),
    ]


def test_importing_twice_adds_nobody_yet_namesakes_stay_two(read, practice):
    text = "Name,DOB,Age\nAli Omar,,7\nAli Omar,,7\nAna,2019-03-25,\nAna,2019-03-25,"
    first, second = (import_people(practice, read(text).people) for _ in range(2))
    assert (len(first.new), second.new, second.people) == (3, [], first.people)


def test_roster_check_prints_people_or_asks_about_dates(kiosk, tmp_path, home):
    (path := tmp_path / "class.csv").write_text("Name,DOB\n[red]x,04/03/2019\n", encoding="utf-8")
    asked = kiosk("roster", "check", path, "--json")
    assert asked.returncode != 0 and "04/03/2019" in asked.stderr and "--dates day-first" in asked.stderr
    (person,) = json.loads(kiosk("roster", "check", path, "--json", "--dates", "day-first").stdout)["people"]
    assert (person["name"], person["birth_date"]) == ("[red]x", "2019-03-04")
    assert not home.exists()
