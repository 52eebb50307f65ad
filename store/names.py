"""Names in any script: tidied for keeping, and folded for comparing."""

import re
import unicodedata

MAX_TEXT_LENGTH = 200

# Accents of Latin, Greek and Cyrillic, and the optional vowel marks of Hebrew and Arabic. The marks of
# Indic scripts spell the name, so they stay.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f'’\u200c\u200d]")
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


def tidy(text: str) -> str:
    """One line, without the control characters that would act on a terminal."""
    return " ".join(_UNSEEN.sub(" ", unicodedata.normalize("NFC", text)).split())


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    spaced = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in bare)
    return " ".join(spaced.split())
