"""What each heading of a class list means, in English, Spanish, Chinese and Hindi."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from enum import Enum, auto

from store.dates import Order
from store.names import fold


class Role(Enum):
    NAME = auto()
    PERSON = auto()  # as in "Pupil", which holds a number where another column has the name
    GIVEN = auto()
    MIDDLE = auto()
    FAMILY = auto()
    BIRTH_DATE = auto()
    BIRTH_YEAR = auto()
    BIRTH_MONTH = auto()
    BIRTH_DAY = auto()
    AGE = auto()
    AGE_MONTHS = auto()
    SEX = auto()
    GROUP = auto()
    GUARDIAN = auto()
    CONTACT = auto()


def _any_of(words: str, anywhere: str = "") -> re.Pattern[str]:
    """Whole words, or for scripts without spaces or with vowel marks, any part of the heading."""
    return re.compile(
        unicodedata.normalize("NFKD", rf"(?<!\S)(?:{words})(?!\S)" + (f"|{anywhere}" if anywhere else ""))
    )


_NAME = _any_of(r"(?:full|student|pupil|child|childs)?names?|nombres?|naam", "姓名|名字|नाम")
_PERSON = re.compile(
    r"(?:student|pupil|child|learner|patient|participant|person|alumn[oa]|estudiante|nin[oa]|"
    r"paciente)s?( a)?|学生|幼儿|छात्र|विद्यार्थी"
)
_GIVEN = _any_of(
    r"(?:first|given|christian) ?names?|forenames?|fname|^first$|primer nombre|nombre de pila|^名$",
    "पहला नाम|प्रथम नाम",
)
_MIDDLE = _any_of(r"(?:middle|other) ?(?:names?|initial)|^middle$|segundo nombre", "मध्य नाम")
_FAMILY = _any_of(
    r"(?:last|family|sur|second) ?names?|lname|^last$|apellidos?\d?|^姓$|姓氏", "उपनाम|कुलनाम|सरनेम|अंतिम नाम"
)
_BIRTH = _any_of(
    r"birth\w*|\w*ofbirth|born|dob|d o b|bday|yob|\w*nacimiento|(?:f|fecha|fec)? ?nac|nacid[oa]|cumpleanos",
    "出生|生日|जन्म",
)
_YEAR = _any_of(r"(?:birth)?year|yob|ano|yyyy", "年份|年$|वर्ष")
_MONTH = _any_of(r"(?:birth)?months?|mes|meses|mm", "月份|月$|月龄|माह|महीन")
_DAY = _any_of(r"day|dia|dd", "日$|दिन")
_DATE = _any_of(r"date|fecha|dob|birthdate", "日期|年月|生日|तिथि|तारीख|दिनांक")
_AGE = _any_of(r"age|aged|ageyears|edad|^anos$|^years$", "年龄|月龄|岁|आयु|उम्र")
_SEX = _any_of(r"sex|gender|m f|f m|boy girl|sexo|genero", "性别|लिंग")
_GROUP = _any_of(
    r"class|classroom|grade|form|group|section|std|standard|village|clase|grado|curso|grupo|seccion|aula",
    "班|年级|कक्षा",
)
_GUARDIAN = _any_of(
    r"(?:parent|guardian|mother|father|carer|caregiver)s?(?:name)?|kin|padres?|madre|tutora?|acudiente|apoderado|representante",
    "家长|监护人|父亲|母亲|联系人|अभिभावक|पिता|माता",
)
_PHONE = _any_of(
    r"(?:tele|cell)?phone|tel|mobile|cell|whatsapp|telefono|celular|movil|contacto?",
    "电话|手机|联系方式|फोन|फ़ोन|मोबाइल|संपर्क",
)
_SOMETHING_ELSE = _any_of(
    r"(?:school|teacher|user|file|nick|district|place|city|country|certificate|weight|order|id|code|email|list|"
    r"tongue|occupation|signature|consent|ocupacion|firma|escuela|colegio|docente|maestr[oa]|profesora?|lugar|pais|lista|acta)s?",
    "学校|教师|班主任|出生地|名单|曾用名|职业|签名|व्यवसाय|स्थान|विद्यालय|शिक्षक|सूची",
)
_PATTERN_HINTS = {
    Order.DAY_FIRST: re.compile(r"\bdd? mm? [ya]{2,4}\b"),
    Order.MONTH_FIRST: re.compile(r"\bmm? dd? [ya]{2,4}\b"),
    Order.YEAR_FIRST: re.compile(r"\b[ya]{2,4} mm? dd?\b"),
}


def role(heading: str) -> Role | None:
    # "Name (as on the birth certificate)" is a name, but "Name (father)" and "Age (months)" need their ends.
    words = re.split(r" (?:as|como) ", fold(heading))[0]
    if _SOMETHING_ELSE.search(words):
        return None
    if _PHONE.search(words) and not _NAME.search(words):
        return Role.CONTACT
    if _GUARDIAN.search(words) or _PHONE.search(words):
        about_them = any(each.search(words) for each in (_BIRTH, _AGE, _SEX))
        return None if about_them else Role.GUARDIAN
    return _birth_role(words) or _other_role(words)


def _birth_role(words: str) -> Role | None:
    parts = [
        part
        for part, pattern in ((Role.BIRTH_YEAR, _YEAR), (Role.BIRTH_MONTH, _MONTH), (Role.BIRTH_DAY, _DAY))
        if pattern.search(words)
    ]
    if _BIRTH.search(words):
        return parts[0] if len(parts) == 1 and not _DATE.search(words) else Role.BIRTH_DATE
    if _AGE.search(words):
        return Role.AGE_MONTHS if parts == [Role.BIRTH_MONTH] else Role.AGE
    return None


def _other_role(words: str) -> Role | None:
    if _SEX.search(words):
        return Role.SEX
    if _GROUP.search(words):
        return Role.GROUP
    if _FAMILY.search(words):
        rest = _FAMILY.sub("", words).strip()
        return Role.NAME if _NAME.search(rest) or _GIVEN.search(rest) else Role.FAMILY
    for part, pattern in ((Role.MIDDLE, _MIDDLE), (Role.GIVEN, _GIVEN), (Role.NAME, _NAME)):
        if pattern.search(words):
            return part
    return Role.PERSON if _PERSON.fullmatch(words) else None


def stated_order(heading: str) -> Order | None:
    """As in "Date of birth (dd/mm/yyyy)"."""
    return next((order for order, hint in _PATTERN_HINTS.items() if hint.search(fold(heading))), None)


class PersonalHeadings(Collection[str]):
    """Holds every heading that marks the header row. Lists only the examples that a message gives."""

    EXAMPLES = ("name", "date of birth", "age")

    def __contains__(self, heading: object) -> bool:
        # A class or a telephone number also turns up in the title rows above the header.
        return role(str(heading)) not in (None, Role.GROUP, Role.CONTACT)

    def __iter__(self) -> Iterator[str]:
        return iter(self.EXAMPLES)

    def __len__(self) -> int:
        return len(self.EXAMPLES)
