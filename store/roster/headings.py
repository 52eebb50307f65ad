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
    SOME_NAME = auto()  # as in "House name" or "Name in capitals": the person's only for want of a better
    F_NAME = auto()  # a first name beside a last name; in India, otherwise, the father's
    GIVEN = auto()
    MIDDLE = auto()
    FAMILY = auto()
    BIRTH_DATE = auto()
    BIRTH_YEAR = auto()
    BIRTH_MONTH = auto()
    BIRTH_DAY = auto()
    CITIZEN_NUMBER = auto()  # China's, which holds the birth date
    AGE = auto()
    AGE_MONTHS = auto()
    SEX = auto()
    GROUP = auto()
    GUARDIAN = auto()
    CONTACT = auto()


NAME_ROLES = (Role.NAME, Role.PERSON, Role.SOME_NAME, Role.GIVEN, Role.FAMILY)


def _any_of(words: str, anywhere: str = "") -> re.Pattern[str]:
    """Whole words, or for scripts without spaces or with vowel marks, any part of the heading."""
    return re.compile(
        unicodedata.normalize("NFKD", rf"(?<!\S)(?:{words})(?!\S)" + (f"|{anywhere}" if anywhere else ""))
    )


_NAME = _any_of(r"(?:full|student|pupil|child|childs)?names?|nombres?|nombrecompleto|naam", "姓名|名字|नाम")
_PERSON = _any_of(
    r"(?:student|pupil|child|learner|scholar|patient|participant|person|candidate|beneficiary|alumn[oa]|"
    r"estudiante|nin[oa]|paciente|participante)s?|children|nomina|छात्रा?|छात्रों|विद्यार्थी|बच्च[ाे]",
    "学生|學生|幼儿|儿童",
)
_FILLER = _any_of(
    r"of|the|s|full|legal|official|in|english|hindi|de|del|la|los|las|a|as|o|y|completos?|का|की|के|पूरा|एवं"
)
_GIVEN = _any_of(
    r"(?:first|given|christian) ?names?|forenames?|^first$|primer ?nombre|nombre ?1|nombre de pila|^名$",
    "पहला नाम|प्रथम नाम",
)
_MIDDLE = _any_of(
    r"(?:middle|other) ?(?:names?|initial)|^middle$|^(?:mi|initials)$|segundo ?nombre|nombre ?2", "मध्य नाम"
)
_FAMILY = _any_of(
    r"(?:last|family|sur|second|l) ?names?|^last$|\w*apellidos?\w*|[pm]aterno|^姓$|姓氏",
    "उपनाम|कुलनाम|सरनेम|अंतिम नाम",
)
_LAST_FIRST = _any_of(r"last ?first|first ?last|(?:first|last) and (?:first|last)")
_UNOFFICIAL = _any_of(r"preferred|chosen|former|previous|maiden")
_BIRTH = _any_of(
    r"birth\w*|\w*ofbirth|born|dob|d o b|bday|yob|\w*nacimiento|"
    r"(?:f|fecha|fec)? ?nac(?:im)?|nacid[oa]|cumpleanos",
    "出生|生日|जन्म",
)
_YEAR = _any_of(r"(?:birth)?year|yob|ano|yyyy", "年份|年$|वर्ष")
_MONTH = _any_of(r"(?:birth)?months?|mes|meses|mm", "月份|月$|月龄|माह|महीन")
_DAY = _any_of(r"day|dia|dd", "日$|दिन")
_DATE = _any_of(r"date|fecha|dob|birthdate", "日期|年月|生日|तिथि|तारीख|दिनांक")
_AGE = _any_of(r"age|aged|ageyears|edad|^anos$|^years$", "年龄|年齡|月龄|岁|आयु|उम्र")
_SEX = _any_of(r"sex|gender|m f|f m|h m|boy girl|sexo|genero", "性别|性別|लिंग")
_GROUP = _any_of(
    r"class|classroom|homeroom|grade|form|group|section|^sec$|^reg$|std|standard|village|clase|grado|curso|"
    r"grupo|seccion|aula|paralelo",
    "班|年级|कक्षा",
)
_GUARDIAN = _any_of(
    r"(?:parent|guardian|mother|father|carer|caregiver)s?(?:name)?|kin|padres?|madre|tutora?(?! group)|"
    r"acudiente|apoderad[oa]|representante|encargad[oa]|responsable",
    "家长|家長|监护人|父亲|母亲|父母|爸爸|妈妈|联系人|अभिभावक|पिता|माता",
)
_PHONE = _any_of(
    r"(?:tele|cell)?phone|tel|mobile|mob|cell|whatsapp|telefonos?|celular|movil|contacto?",
    "电话|電話|手机|联系方式|फोन|फ़ोन|मोबाइल|संपर्क",
)
_SOMETHING_ELSE = _any_of(
    r"(?:school|teacher|user|file|nick|district|place|city|country|certificate|weight|order|id|code|email|list|"
    r"tongue|occupation|signature|consent|admission|ocupacion|firma|escuela|colegio|docente|maestr[oa]|"
    r"profesora?|lugar|pais|lista|acta|ingreso)s?",
    "学校|教师|班主任|出生地|名单|曾用名|职业|签名|入学|व्यवसाय|स्थान|विद्यालय|शिक्षक|सूची|प्रवेश",
)
_DATE_PARTS = {
    Role.BIRTH_YEAR: _any_of(r"years?|yrs?|y|yy|yyyy|anos?|a|aa|aaaa|年|वर्ष|साल"),
    Role.BIRTH_MONTH: _any_of(r"months?|m|mm|mes|meses|月|माह|महीना"),
    Role.BIRTH_DAY: _any_of(r"days?|date|d|dd|dias?|日|दिन|दिनांक|तारीख"),
}
_PATTERN_HINTS = {
    Order.DAY_FIRST: re.compile(r"\b(?:dd?|day|dia) ?(?:mm?|month|mes) ?(?:[ya]{1,4}|year|ano)\b"),
    Order.MONTH_FIRST: re.compile(r"\b(?:mm?|month|mes) ?(?:dd?|day|dia) ?(?:[ya]{1,4}|year|ano)\b"),
    Order.YEAR_FIRST: re.compile(
        r"\b(?:[ya]{1,4}|year|ano) ?(?:mm?|month|mes) ?(?:dd?|day|dia)\b|年 ?月 ?日"
    ),
}
# Short Chinese headings are padded to the width of long ones.
_PADDING = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")


def role(heading: str) -> Role | None:
    # "Name (as on the birth certificate)" is a name, but "Name (father)" and "Age (months)" need their ends.
    words = re.split(r" (?:as|per|with|como|segun) ", _PADDING.sub("", fold(heading)))[0]
    if _SOMETHING_ELSE.search(words):
        return None
    if _PHONE.search(words) and not _NAME.search(words):
        return Role.CONTACT
    if _GUARDIAN.search(words) or _PHONE.search(words):
        about_them = "身份证" in words or any(each.search(words) for each in (_BIRTH, _AGE, _SEX))
        return None if about_them else Role.GUARDIAN
    return _birth_role(words) or _other_role(words) or _name_role(words)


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
    return Role.CITIZEN_NUMBER if "身份证" in words else None


def _other_role(words: str) -> Role | None:
    if _SEX.search(words):
        return Role.SEX
    return Role.GROUP if _GROUP.search(words) else None


def _name_role(words: str) -> Role | None:
    if _LAST_FIRST.search(words):
        return Role.NAME
    if words in ("fname", "f name"):
        return Role.F_NAME
    if _FAMILY.search(words):
        rest = _FAMILY.sub("", words).strip()
        part = Role.NAME if _NAME.search(rest) or _GIVEN.search(rest) else Role.FAMILY
        return None if _UNOFFICIAL.search(words) else part
    for part, pattern in ((Role.MIDDLE, _MIDDLE), (Role.GIVEN, _GIVEN)):
        if pattern.search(words):
            return Role.SOME_NAME if _UNOFFICIAL.search(words) else part
    qualified = _FILLER.sub("", _PERSON.sub("", _NAME.sub("", words))).strip()
    if _NAME.search(words):
        return Role.SOME_NAME if qualified else Role.NAME
    return Role.PERSON if _PERSON.search(words) and not qualified else None


def date_part(heading: str) -> Role | None:
    """For a heading that is only a word such as "Month"."""
    return next((part for part, words in _DATE_PARTS.items() if words.fullmatch(fold(heading))), None)


def allows_age(heading: str) -> bool:
    """As in "Date of birth or age"."""
    return bool(_AGE.search(fold(heading)))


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
