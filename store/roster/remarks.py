"""Rows of a class list that are not people: titles of classes, totals and signatures."""

import re
from collections.abc import Sequence

from store.names import fold, tidy

_TOTAL = re.compile(r"(?:totals?|totales|average|promedio|कुल|योग)(?!\S)|合计|总计|共计|平均|$")
_REMARK = re.compile(
    r"(?:note|nota|signature|signed|firma|boys|girls|ninos|ninas|hombres|mujeres|varones|"
    r"(?:class |head ?)?teacher|principal|headm\w+|directora?|docente|profesora?|maestr[oa]|"
    r"हस्ताक्षर|प्रधानाध्यापक|प्रधानाचार्य|कक्षाध्यापक)(?!\S)|name$|男生|女生|班主任|备注|制表"
)
_CLASS_WORDS = "class|grade|form|year|std|section|clase|grado|curso|grupo|seccion|कक्षा|班级"
_CLASS_TITLE = re.compile(
    rf"(?:{_CLASS_WORDS}) (?!teacher|list)\S+(?: \S+)?|\d\S* (?:{_CLASS_WORDS})(?: \S+)?|"
    r"[\d一二三四五六七八九高初大中小].{0,8}(?:班|年级)"
)
_COLONS = (":", "：")


def is_total(name: str) -> bool:
    """Or a rule, or a comment. Such a row may have a figure under Age."""
    return bool(_TOTAL.match(fold(name))) or name.startswith("#")


def is_remark(name: str) -> bool:
    """Of the text under the names, in a row that has neither a birth date nor an age."""
    return bool(_REMARK.match(fold(name))) or any(colon in name for colon in _COLONS)


def is_labelled(filled: Sequence[str]) -> bool:
    """As in "Date:", with the date in the next cell."""
    return 0 < len(filled) <= 2 and filled[0].endswith(_COLONS) and not filled[0][0].isdecimal()


def numbers_the_columns(filled: Sequence[str]) -> bool:
    """Official forms have a row of 1, 2, 3 under their headings."""
    figures = enumerate(map(fold, filled), 1)
    return all(cell.isdecimal() and len(cell) < 4 and int(cell) == place for place, cell in figures)


def class_title(filled: Sequence[str]) -> str:
    """The class that a row such as "Class: 2B" names for the people below it, if that is all it holds."""
    if len(filled) != 1 and not (len(filled) == 2 and re.fullmatch(_CLASS_WORDS, fold(filled[0]))):
        return ""
    text = tidy(" ".join(filled))
    return re.split("[:：]", text)[-1].strip() if _CLASS_TITLE.fullmatch(fold(text[:60])) else ""


def filled_cells(row: Sequence[str]) -> list[str]:
    return [cell for cell in map(str.strip, row) if cell]
