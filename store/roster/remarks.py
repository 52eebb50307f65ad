"""Rows of a class list that are not people: titles of classes, totals and signatures."""

import re
from collections.abc import Sequence

from store.names import fold, tidy

_REMARK = re.compile(
    r"(?:totals?|totales|average|promedio|name|note|nota|signature|signed|firma|boys|girls|ninos|ninas|hombres|"
    r"mujeres|varones|(?:class |head ?)?teacher|principal|headm\w+|directora?|docente|profesora?|maestr[oa]|"
    r"कुल|योग|हस्ताक्षर|प्रधानाध्यापक|प्रधानाचार्य|कक्षाध्यापक)(?!\S)|合计|总计|共计|男生|女生|班主任|备注|制表|$"
)
_CLASS_WORDS = "class|grade|form|year|std|section|clase|grado|curso|grupo|seccion|कक्षा"
_CLASS_TITLE = re.compile(
    rf"(?:{_CLASS_WORDS}|班级) (?!teacher|list)\S+(?: \S+)?|\d\S* (?:{_CLASS_WORDS})(?: \S+)?|"
    r"[\d一二三四五六七八九高初大中小].{0,8}(?:班|年级)"
)


def is_remark(name: str) -> bool:
    """Of the text under the names, in a row with no birth date."""
    return bool(_REMARK.match(fold(name))) or name.startswith("#")


def is_labelled(name: str) -> bool:
    """As in "Printed by: ..."."""
    return bool(re.search("[:：]", name))


def begins_with_label(row: Sequence[str]) -> bool:
    """As in "Date:", with the date in the next cell."""
    return next(filter(None, map(str.strip, row)), "").endswith((":", "："))


def numbers_the_columns(row: Sequence[str]) -> bool:
    """Official forms have a row of 1, 2, 3 under their headings."""
    filled = [fold(cell) for cell in row if cell.strip()]
    return all(
        cell.isdecimal() and len(cell) < 4 and int(cell) == place for place, cell in enumerate(filled, 1)
    )


def class_title(row: Sequence[str]) -> str:
    """The class that a row such as "Class: 2B" names for the people below it, if that is all it holds."""
    text = tidy(" ".join(row))
    return re.split("[:：]", text)[-1].strip() if _CLASS_TITLE.fullmatch(fold(text[:60])) else ""
