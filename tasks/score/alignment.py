"""How one name stands inside another, and what the words around it are."""

import re
from collections.abc import Iterator

from ..spelling.makers import developer_words
from ..spelling.words import EDITION, FILLER, FUNCTION, GENERIC, HOSTING, is_ordinary, zipf
from .lexicon import Lexicon, Name

MOST_WORDS = 14
TOKEN = re.compile(r"[^ -]+")
VERSION_CODE = re.compile(r"[A-Za-z]{0,2}\d[\d.]*[A-Za-z]?")


def tokens(words: str) -> list[str]:
    return TOKEN.findall(words)[:MOST_WORDS]


def runs(parts: list[str]) -> Iterator[tuple[int, int, str]]:
    """The key of every run of words, but for the whole."""
    keys = [part.lower().replace(".", "").replace("_", "") for part in parts]
    for start in range(len(keys)):
        run = ""
        for end in range(start + 1, len(keys) + (start > 0)):
            run += keys[end - 1]
            yield start, end, run


def surroundings(outer: Name, inner: Name, lexicon: Lexicon) -> dict[str, float] | None:
    """Features of the words that `outer` adds to `inner`. None if it does not contain it word for word."""
    parts = tokens(outer.words)
    span = next(((start, end) for start, end, run in runs(parts) if run == inner.core), None)
    if span is None:
        return None
    before, after = parts[: span[0]], parts[span[1] :]
    found: dict[str, float] = {"contains": 1}
    edges = list(TOKEN.finditer(outer.words))
    if (before and outer.words[edges[span[0]].start() - 1] == "-") or (after and outer.words[edges[span[1] - 1].end()] == "-"):
        found["hyphenated"] = 1
    if len(before) >= 2 and before[-1].lower() in HOSTING and len(before) <= 3:
        before, found["after_its_host"] = [], 1
    elif before and before[-1] in FUNCTION:
        found["is_the_other_party"] = 1
    if len(after) >= 2 and after[0].lower() in HOSTING and after[1] not in FUNCTION and not before:
        found["is_the_other_party"] = 1
    elif len(after) >= 2 and after[0] in ("for", "on", "under", "in") and not is_ordinary(inner.core):
        after, found["before_its_platform"] = [], 1
    makers = {word for developer in (*inner.developers, *outer.developers) for word in developer_words(developer)}
    for side, words in (("before", before), ("after", after)):
        for word in words:
            if kind := _kind(word, side, makers, inner, lexicon):
                found[kind] = found.get(kind, 0) + 1
    if outer.ragged:
        found["ragged_span"] = 1
    if is_ordinary(inner.core) or all(map(is_ordinary, inner.words.split())):
        found["inner_is_lower_case_word" if inner.words.islower() else "inner_is_word"] = 1
    if inner.core in makers or inner.core in lexicon.makers and not before and inner.weight < outer.weight * 3:
        found["inner_is_maker"] = 1
    found["inner_is_rare"] = 1 / inner.weight
    return found


def _kind(word: str, side: str, makers: set[str], inner: Name, lexicon: Lexicon) -> str | None:
    lower = word.lower()
    if lower in FUNCTION or lower in FILLER:
        return None
    if lower in makers or (side == "before" and lower in lexicon.makers):
        return "added_maker"
    if lower in EDITION or VERSION_CODE.fullmatch(word):
        return "added_edition"
    if lower in GENERIC:
        return "added_generic_word"
    other = lexicon.by_core.get(lower)
    if other and (lower in inner.hosts or (other.type == "ProgrammingEnvironment" and inner.type == "PlugIn")):
        return "added_host"
    if word.islower() and zipf(word) >= 2.5 and not (other and other.words == word and other.weight > 2):
        return "added_prose"
    if other and other.weight * 4 > inner.weight:
        return "added_other_name"
    return f"added_word_{side}" if is_ordinary(word) else f"added_coinage_{side}"
