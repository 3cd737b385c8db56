"""How one name stands inside another, and what the words around it are."""

import re
from collections.abc import Iterator

from ..spelling.makers import developer_words
from ..spelling.words import EDITION, FILLER, FUNCTION, GENERIC, HOSTING, ORGANISATION, commonness, is_ordinary, zipf
from .lexicon import Lexicon, Name

MOST_WORDS = 14
TOKEN = re.compile(r"[^ -]+")
VERSION_CODE = re.compile(r"[A-Za-z]{0,2}\d[\d.]*[A-Za-z]?")
NAMELESS = EDITION | GENERIC | ORGANISATION
UNEXPLAINED = {f"added_{kind}_{side}" for kind in ("prose", "word", "coinage") for side in ("before", "after")}
STRANGERS = {"added_rarer_name", "added_foreign_word", "added_word_after", "added_coinage_after"}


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
    fragment = inner.weight <= outer.weight and inner.kb is None
    if all(word.lower() in NAMELESS for word in tokens(inner.words)) or (fragment and len(inner.core) < 3):
        return {"inner_names_nothing": 1}
    before, after = parts[: span[0]], parts[span[1] :]
    edges = list(TOKEN.finditer(outer.words))
    seams = [edges[span[0]].start() - 1] * bool(before) + [edges[span[1] - 1].end()] * bool(after)
    found: dict[str, float] = {"contains": 1, "hyphenated": any(outer.words[at] == "-" for at in seams)}
    if 2 <= len(before) <= 3 and before[-1].lower() in HOSTING:
        before, found["after_its_host"] = [], 1
    elif before and before[-1] in FUNCTION:
        found["is_the_other_party"] = 1
    if len(after) >= 2 and after[0].lower() in HOSTING and after[1] not in FUNCTION and not before:
        found["is_the_other_party"] = 1
    elif len(after) >= 2 and after[0] in ("for", "on", "under", "in") and not is_ordinary(inner.core):
        after, found["before_its_platform"] = [], 1
    everyday = min(map(commonness, inner.words.split()), default=0)
    # That "Maker Guide" has this maker says nothing about a bare "Guide".
    developers = inner.developers if fragment and everyday > 1.8 else inner.developers + outer.developers
    makers = {word for developer in developers for word in developer_words(developer)}
    for side, words in (("before", before), ("after", after)):
        for word in words:
            kind = _kind(word, side, makers, inner, lexicon)
            # Where the span has plainly caught running text, one more stray word is no surprise.
            if kind in UNEXPLAINED and outer.ragged and len(words) == 1:
                kind = "added_to_ragged_span"
            if kind:
                found[kind] = found.get(kind, 0) + 1
    # The maker's name explains itself, not the words around it.
    if any(kind in found for kind in STRANGERS):
        found.pop("added_its_maker", None)
    unexplained = sum(found.get(kind, 0) for kind in UNEXPLAINED | STRANGERS)
    return found | {
        "ragged_span": outer.ragged,
        "inner_is_word": everyday,
        "inner_is_lower_case_word": inner.words.islower() and everyday > 0,
        "letter_added_to_word": everyday * any(len(word) == 1 for word in after),
        "several_added": min(max(unexplained - 1, 0), 3),
        "inner_is_short": len(inner.core) <= 2 and not outer.ragged and (unexplained > 0 or "added_edition" in found),
        "inner_is_fragment": fragment and inner.weight < outer.weight,
        "fragment_is_word": everyday * fragment,
        "inner_is_rare": 1 / inner.weight,
    }


def _kind(word: str, side: str, makers: set[str], inner: Name, lexicon: Lexicon) -> str | None:
    lower = word.lower()
    if lower in FUNCTION or lower in FILLER:
        return None
    if lower in makers:
        return "added_its_maker"
    other = lexicon.by_core.get(lower)
    is_language = other and other.type == "ProgrammingEnvironment" and other.weight > inner.weight
    if lower in inner.hosts or is_language or (len(word) == 1 and other and other.weight >= inner.weight):
        return "added_host"
    if lower in EDITION or VERSION_CODE.fullmatch(word) or (len(word) <= 2 and word.isupper()):
        return "added_edition"
    if lower in GENERIC:
        return "added_generic_word"
    if word.islower() and zipf(word) > 0 and not (other and other.words == word and other.weight > 2):
        return f"added_prose_{side}"
    # An everyday word is reused as a name, and then a word before it says whose it is.
    if side == "before" and inner.developers and commonness(inner.core) > 0.5:
        return "added_foreign_word"
    if side == "before" and lower in lexicon.makers:
        return "added_a_maker"
    if other and other.weight > inner.weight:
        return f"added_commoner_name_{side}"
    if other and not is_ordinary(word):
        return "added_rarer_name"
    return f"added_word_{side}" if is_ordinary(word) and not word.isupper() else f"added_coinage_{side}"
