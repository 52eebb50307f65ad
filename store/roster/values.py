"""Ages, sexes and names, as they are written in a list or typed at the kiosk."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from store.dates import Reading
from store.names import fold, tidy
from store.records import DAYS_A_YEAR, Sex

MAX_AGE_YEARS = 120

_AGE = re.compile(
    r"(?:(?P<years>\d{1,3}(?:[.,]\d+)?)\+? ?(?:y|yrs?|years?(?: old)?|yo|a|a[nñ]os?|周?岁|वर्ष|साल)?\.?)?"
    r"(?:(?<![\d.,])[ ,]*(?P<months>\d{1,3}) ?(?:m|mos?|months?|mes|meses|个?月|माह|महीने)\.?)?"
)
_HAN = re.compile("[\u3400-\u9fff]+")
_FEMALE = {
    "f",
    "female",
    "girl",
    "woman",
    "femenino",
    "femenina",
    "mujer",
    "nina",
    "女",
    "महिला",
    "स्त्री",
    "लड़की",
    "बालिका",
}
_MALE = {
    "male",
    "b",
    "boy",
    "man",
    "h",
    "v",
    "masculino",
    "hombre",
    "varon",
    "nino",
    "男",
    "पुरुष",
    "लड़का",
    "बालक",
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


def read_sexes(cells: Sequence[str]) -> list[Sex]:
    words = [fold(cell) for cell in cells]
    sexes = {fold(word): Sex.FEMALE for word in (*_FEMALE, "g")} | {fold(word): Sex.MALE for word in _MALE}
    # Beside H for hombre or V for varón, M is mujer.
    sexes["m"] = Sex.FEMALE if {"h", "v"} & set(words) else Sex.MALE
    return [sexes.get(word, Sex.UNKNOWN) for word in words]


def whole_name(given: str, family: str) -> str:
    if _HAN.fullmatch(family) and _HAN.fullmatch(given):
        return given if len(given) > 2 and given.startswith(family) else family + given
    given_words, family_words = given.split(), family.split()
    # A column called Name may hold the whole name even beside one for the surname.
    if len(given_words) > len(family_words) and set(family_words) <= set(given_words):
        return given
    return " ".join(given_words + family_words)
