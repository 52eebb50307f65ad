"""Class lists with the habits of real schools, each saved as CSV and as a workbook."""

import csv
from datetime import date

import openpyxl
import pytest

from store.dates import AmbiguousDates, Order
from store.roster.reading import read_roster
from tests.store.making import DAY

MARCH, APRIL = date(2019, 3, 25), date(2018, 4, 2)
ENGLISH, SPANISH = ("Ana Ruiz", "Sam Lee"), ("Ana Ruiz Paz", "Luis Gil Gil")
CHINESE, HINDI = ("李明", "王小红"), ("आरव शर्मा", "दीया वर्मा")

# Rows end at a semicolon and cells at a bar. The two people were born on MARCH and APRIL.
LISTS = {
    "legal and preferred names": (
        "Legal Surname|Preferred Surname|Preferred Forename|Legal Forename|Reg|DOB;"
        "Ruiz|Paz|Annie|Ana|2B|25/03/2019;Lee|Lee|Sammy|Sam|2B|02/04/2018",
        ENGLISH,
    ),
    "other things' names first": (
        "House name|Doctor's name|Student Name|Birthplace|Birth date;"
        "Red|Dr Omar|Ana Ruiz|Lima|3/25/2019;Blue|Dr Omar|Sam Lee|Leeds|4/2/2018",
        ENGLISH,
    ),
    "pupil beside a house name": (
        "House name|Pupil|Born;Red|Ana Ruiz|25 Mar 2019;Blue|Sam Lee|2 Apr 2018",
        ENGLISH,
    ),
    "pupil's number beside the only name": (
        "Student|Name in capitals|Born;S17|Ana Ruiz|25 Mar 2019;S18|Sam Lee|2 Apr 2018",
        ENGLISH,
    ),
    "name for the surname": ("Name|First name|DOB;Ruiz|Ana|25.3.2019;Lee|Sam|2.4.2018", ENGLISH),
    "short headings": ("F.Name|L.Name|D.O.B;Ana|Ruiz|25.3.2019;Sam|Lee|2.4.2018", ENGLISH),
    "headings that repeat": (
        "Name|DOB|Mother|Phone|Father|Phone;Ana Ruiz|25/3/2019|Rosa|01|Luis|02;Sam Lee|2/4/2018||||",
        ENGLISH,
    ),
    "a title that looks like a heading": (
        "Student names;;No.|Name|Day|Month|Year;1|Ana Ruiz|25|March|19;2|Sam Lee|2|April|18",
        ENGLISH,
    ),
    "a title about parents": (
        "Parents evening||Term 1;Name|Class|DOB;Ana Ruiz|2B|25/3/2019;Sam Lee|2B|2/4/2018",
        ENGLISH,
    ),
    "headings on two rows, the parent first": (
        "Parent||Pupil|||Date of birth;Name|Phone|First name|Last name|Sex|;"
        "Rosa Paz|01|Ana|Ruiz|F|25/03/2019;Kim Lee|02|Sam|Lee|M|02/04/2018",
        ENGLISH,
    ),
    "two dates, each over three columns": (
        "Name|Date of admission|||Date of birth||;|Date|Month|Year|Date|Month|Year;"
        "Ana Ruiz|1|9|2024|25|3|2019;Sam Lee|1|9|2024|2|4|2018",
        ENGLISH,
    ),
    "boys, girls and footers": (
        "Name|DOB;GIRLS;1. Ana Ruiz|25/3/2019;BOYS;2. Sam Lee|2/4/2018;;Total on roll|2;"
        "Class teacher;Printed by: office;Date:|03/28/2024",
        ENGLISH,
    ),
    "a register from Peru": (
        "NÓMINA DE MATRÍCULA 2025;N°|Apellidos y Nombres|Fecha de Nacimiento|||Sexo H/M;||Día|Mes|Año|;"
        "1|Ana Ruiz Paz|25|3|2019|M;2|Luis Gil Gil|2|4|2018|H",
        SPANISH,
    ),
    "an export from Colombia": (
        "NOMBRE_SEDE|APELLIDO1|APELLIDO2|NOMBRE1|NOMBRE2|MUNICIPIO_NACIMIENTO|FECHA_NACIMIENTO;"
        "La Loma|Ruiz|Paz|Ana||Cali|25/03/2019;La Loma|Gil|Gil|Luis||Cali|02/04/2018",
        SPANISH,
    ),
    "a list from Mexico": (
        "No.|Nombre del alumno|||F. de Nac.;|Ap. Paterno|Ap. Materno|Nombre(s)|;"
        "1|Ruiz|Paz|Ana|25 de marzo de 2019;2|Gil|Gil|Luis|02-abr-18;|Total de alumnos: 2;|Directora",
        SPANISH,
    ),
    "the school's name first": (
        "Nombre de la institución|Alumno/a|FechaNacimiento;"
        "San José|Ana Ruiz Paz|25/3/19;San José|Luis Gil Gil|2/4/18",
        SPANISH,
    ),
    "nómina": ("N°|NÓMINA|F. NACIM.;1|Ana Ruiz Paz|25/03/2019;2|Luis Gil Gil|02/04/2018", SPANISH),
    "padded Chinese": (
        "序号|姓\u3000名|性 别|出 生 日 期;"
        "1|李\u3000明|男|2019.3.25;2|王小红|女|2018.04.02;|合计：2人;|班主任：张老师",
        CHINESE,
    ),
    "two lists side by side": (
        "二年级（3）班学生名单;序号|姓名|出生日期||序号|姓名|出生日期;1|李明|20190325||2|王小红|20180402",
        CHINESE,
    ),
    "citizen numbers": (
        "姓名拼音|学生姓名|家长身份证号|身份证号码;"
        "Li Ming|李明|110101199001010000|110101201903250000;Wang|王小红||'11010120180402000X",
        CHINESE,
    ),
    "a form from India": (
        "क्र.सं.|छात्र/छात्रा का नाम|पिता का नाम|प्रवेश तिथि|जन्म तिथि (शब्दों में)|जन्मतिथि;1|2|3|4|5|6;"
        "1|आरव शर्मा|राज|01-04-2024|पच्चीस मार्च|25-03-2019;2|दीया वर्मा|अमित|01-04-2024|दो अप्रैल|02-04-2018;"
        "|हस्ताक्षर प्रधानाध्यापक",
        HINDI,
    ),
    "headings in two languages": (
        "S.No|Student Name|F.Name|DOB;क्रम|छात्र का नाम|पिता का नाम|जन्म तिथि;"
        "1|आरव शर्मा|राज|25 मार्च 2019;2|दीया वर्मा|अमित|2 अप्रैल 2018",
        HINDI,
    ),
    "F.Name for the father": (
        "FName|M.Name|Student Name with Father Name|DOB (as per Aadhaar);"
        "राज|सीता|आरव शर्मा|25/03/2019;अमित|रमा|दीया वर्मा|02/04/2018",
        HINDI,
    ),
}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"  # text, not a formula
    book.save(path)
    return path


@pytest.fixture(params=["csv", "xlsx"])
def read(request, tmp_path):
    def saved(text):
        rows, path = [row.split("|") for row in text.split(";")], tmp_path / f"class.{request.param}"
        if request.param == "xlsx":
            return read_roster(workbook(path, Pupils=rows), DAY)
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(row + [""] * (max(map(len, rows)) - len(row)) for row in rows)
        return read_roster(path, DAY)

    return saved


@pytest.mark.parametrize(("text", "names"), LISTS.values(), ids=LISTS)
def test_the_right_people_and_nobody_else(read, text, names):
    roster = read(text)
    assert [(each.name, each.birth_date) for each in roster.people] == [(names[0], MARCH), (names[1], APRIL)]
    assert roster.warnings == []


def test_a_title_gives_its_class_to_those_below_it(read):
    people = read("Hill School;Class:|2A;Name|Age;Ana|7;;Class 2B;Name|Age;Sam|7;二年级三班;李明|7").people
    assert [(each.name, each.group) for each in people] == [
        ("Ana", "2A"),
        ("Sam", "Class 2B"),
        ("李明", "二年级三班"),
    ]


def test_names_that_look_like_something_else_are_people(read):
    names = ["Na", "Nan", "Anna Grade", "班超", "Notah Begay", "=1+1", "<b>", "[red]x"]
    assert [each.name for each in read(";".join(["Name", *names])).people] == names


@pytest.mark.parametrize(
    "text",
    [
        "序号|姓名|班级;1|李明|二班",
        "姓名|年龄|班级;高明|7|一班",
        "Name|Age;Boys, John|7",
        "No|Name;1:|Ana",
        "Name|Age;Name 1|7",
    ],
)
def test_a_row_that_looks_like_a_title_is_a_person(read, text):
    assert len(read(text).people) == 1


def test_a_first_row_of_words_is_not_taken_for_more_headings(read):
    assert read("Name|Sex|Guardian|Group;Ana|M|Mother|Class;Sam|F||").people[0].name == "Ana"


@pytest.mark.parametrize(
    "text",
    [
        "Name|Age||;|Years|Months|;Ana|5|11",
        "Name|Age group|Age at admission|Age;Ana|5-7|3|5 yrs 11 mths",
        "Nombre|Edad;Ana|5 años y 11 meses",
        "Name|DOB or age;Ana|5",
        "Name|DOB|Age;Ana|1900-01-01|5",
        "姓名|出生年月;李明|201903",
    ],
)
def test_rough_ages(read, text):
    (person,) = read(text).people
    assert (int(person.age_years(DAY)), person.birth_estimated) == (5, True)


def test_a_month_that_is_misspelt_or_missing_is_never_made_up(read):
    people = read("Name|DOB;A|5 Febuary 2019;B|5 फरवरी 2019;C|5 सितम्बर 2019").people
    assert [each.birth_date for each in people] == [None, date(2019, 2, 5), date(2019, 9, 5)]
    (person,) = read("Name|Day|Month|Year;A|5||2019").people
    assert person.birth_estimated and person.birth_date == date(2019, 7, 1)


def test_dates_that_a_spreadsheet_swapped_as_they_were_typed_are_asked_about(tmp_path):
    typed = [
        date(2019, 3, 4),
        date(2018, 11, 2),
        date(2019, 1, 9),
        date(2018, 7, 5),
        MARCH,
        date(2018, 6, 30),
    ]
    cells = [date(day.year, day.day, day.month) if day.day <= 12 else f"{day:%d/%m/%Y}" for day in typed]
    path = workbook(tmp_path / "class.xlsx", Pupils=[["Name", "DOB"], *(["Ana", cell] for cell in cells)])
    with pytest.raises(AmbiguousDates) as asked:
        read_roster(path, DAY)
    assert {each.day for each in asked.value.readings.values()} == {typed[0], cells[0]}
    assert [each.birth_date for each in read_roster(path, DAY, Order.DAY_FIRST).people] == typed
    assert [each.birth_date for each in read_roster(path, DAY, Order.YEAR_FIRST).people] == cells[:4] + typed[
        4:
    ]


def test_an_answer_about_one_sheet_does_not_overrule_another_that_shows_its_order(tmp_path):
    shows = [["Name", "DOB"], ["Ana", "25/03/2019"], ["Sam", "02/04/2018"]]
    path = workbook(tmp_path / "school.xlsx", A=shows, B=[["Name", "DOB"], ["Li", "04/02/2018"]])
    people = read_roster(path, DAY, Order.MONTH_FIRST).people
    assert [each.birth_date for each in people] == [MARCH, APRIL, APRIL]
