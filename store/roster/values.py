"""Ages, sexes and names, as they are written in a list or typed at the kiosk."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from store.dates import Order, Reading, readings
from store.names import fold, tidy
from store.records import DAYS_A_YEAR, Sex

MAX_AGE_YEARS = 120

_AGE = re.compile(
    r"(?:(?P<years>\d{1,3}(?:[.,]\d+)?)\+? ?(?:y|yrs?|years?(?: old)?|yo|a|a[nñ]os?|周?岁半?|वर्ष|साल)?\.?)?"
    r"(?:(?<![\d.,])[ ,]*(?:and |y )?(?P<months>\d{1,3}) ?"
    r"(?:m|mos?|mths?|months?|mes|meses|个?月|माह|महीने)\.?)?"
)
_HAN = re.compile("[\u3400-\u9fff]+")
_NUMBERING = re.compile(r"^\d{1,3}(?:\.-|[.)、]) ?(?=[^\W\d])")
_CITIZEN_NUMBER = re.compile(r"\D?\d{6}(\d{8})\d{3}[\dxX]")
_SEX_WORDS = {
    Sex.FEMALE: "f g fem female girl woman femenino femenina mujer niña 女 女生 महिला स्त्री लड़की बालिका छात्रा",
    Sex.MALE: "b h v male boy man masc masculino hombre varón niño 男 男生 पुरुष लड़का बालक छात्र",
}


def birth_from_age(written: str, today: date) -> Reading | None:
    """Someone said to be 7 is taken as 7 and a half, the middle of that year."""
    age = _AGE.fullmatch(tidy(written).casefold())
    if not age or not age[0]:
        return None
    years = float((age["years"] or "0").replace(",", "."))
    if age["months"]:
        years += (int(age["months"]) + 0.5) / 12
    elif years.is_integer():
        years += 0.5
    return Reading(today - timedelta(round(years * DAYS_A_YEAR)), True) if years < MAX_AGE_YEARS else None


def birth_from_citizen_number(written: str, today: date) -> Reading | None:
    number = _CITIZEN_NUMBER.fullmatch(written)
    return readings(number[1], today).get(Order.YEAR_FIRST) if number else None


def is_living_age(birth: Reading, today: date) -> bool:
    """Not so of 1900-01-01, which stands in for an empty date."""
    return today.year - birth.day.year <= MAX_AGE_YEARS


def read_sexes(cells: Sequence[str]) -> list[Sex]:
    words = [fold(cell) for cell in cells]
    sexes = {word: sex for sex, listed in _SEX_WORDS.items() for word in fold(listed).split()}
    # Beside H for hombre or V for varón, M is mujer.
    sexes["m"] = Sex.FEMALE if {"h", "v"} & set(words) else Sex.MALE
    return [sexes.get(word, Sex.UNKNOWN) for word in words]


def whole_name(name: str, given: str, middle: str, family: str) -> str:
    """From whichever columns a list has. One called Name may hold the whole name, or either part."""
    if name and given and (family or fold(given).replace(" ", "") in fold(name).replace(" ", "")):
        return name
    given, family = (given, name) if name and given else (given or name, family)
    if _HAN.fullmatch(family) and _HAN.fullmatch(given):
        return given if len(given) > 2 and given.startswith(family) else family + given
    given_words, family_words = fold(given).split(), fold(family).split()
    if family and len(given_words) > len(family_words) and set(family_words) <= set(given_words):
        return given
    return " ".join(filter(None, (given, middle, family)))


def plain_name(written: str) -> str:
    """Without its number in the list, or the space that pads a Chinese name of two characters to three."""
    name = _NUMBERING.sub("", written)
    joined = name.replace(" ", "")
    return joined if len(joined) == 2 and _HAN.fullmatch(joined) else name
