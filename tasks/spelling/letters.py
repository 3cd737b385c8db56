"""Whether one name abbreviates another."""

import re

from rapidfuzz import fuzz

from .words import FUNCTION

PARTS = re.compile(r"[^\W_]+[+#]*")


def content_words(words: str) -> list[str]:
    return [word for word in PARTS.findall(words.lower()) if word not in FUNCTION]


def initials(words: str) -> set[str]:
    """With and without the function words, and with the capitals inside words."""
    parts = PARTS.findall(words)
    found = {
        "".join(part[0] for part in parts).lower(),
        "".join(word[0] for word in content_words(words)),
        "".join(filter(str.isupper, words)).lower() if not words.isupper() else "",
    }
    return {letters for letters in found if len(letters) >= 2}


def abbreviates(short: str, words: str) -> bool:
    """The letters of the key `short` stand in `words` in order, starting at the start of a word."""
    letters = short.rstrip("0123456789")
    text = words.lower()
    if len(letters) < 2 or len(letters) * 1.3 > len(text):
        return False
    start = next((part.start() for part in PARTS.finditer(text) if part[0][0] == letters[0]), None)
    if start is None:
        return False
    # The last letter may stand for filler that was trimmed, as the P of a "... Program".
    rest = iter(text[start:])
    return all(letter in rest for letter in (letters[:-1] if len(letters) > 2 and letters[-1] in "spcl" else letters))


def same_expansion(a: str, b: str) -> bool:
    """Whether two long forms of one abbreviation are wordings of one name."""
    first, second = " ".join(content_words(a)), " ".join(content_words(b))
    return fuzz.ratio(first, second) >= (55 if first[:6] == second[:6] else 85) or first in second or second in first
