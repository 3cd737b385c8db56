"""What a person would note about a pair of names. `a` is the one that would join `b`."""

import math

from rapidfuzz.distance import OSA, Prefix

from ..spelling.letters import abbreviates, initials
from ..spelling.makers import developer_marks, site_marks
from ..spelling.words import EDITION, GENERIC, MARKS, is_ordinary, zipf
from .alignment import surroundings
from .lexicon import Lexicon, Name
from .propose import wording

Features = dict[str, float]
DIGITS = "0123456789"


def form_features(a: Name, b: Name, lexicon: Lexicon) -> Features:
    """The first kind of variation that explains the two spellings. Empty if none does."""
    if a.core == b.core:
        return {"same_core": 1}
    longer, shorter = (a, b) if len(a.core) >= len(b.core) else (b, a)
    if " " in a.words and " " in b.words and wording(a.words) == wording(b.words):
        return {"same_words": 1}
    if found := _number(longer, shorter, lexicon):
        return found
    if shorter.core in longer.core:
        if found := surroundings(longer, shorter, lexicon):
            return found
        ending = longer.core.rstrip(DIGITS).removeprefix(shorter.core)
        if len(shorter.core) > 2 and ending in MARKS and not is_ordinary(longer.core):
            return {"glued_mark": 1, "typo_of_word": is_ordinary(shorter.core)}
        if ending in EDITION or ending in GENERIC:
            return {"glued_edition" if ending in EDITION else "glued_generic_word": 1}
    if found := _typo(a, b):
        return found
    if " " in longer.words or "-" in longer.words:
        if shorter.core in initials(longer.words) and not shorter.words.islower():
            return {"initials": 1, "many_initials": min(len(shorter.core), 6) - 3}
        if abbreviates(shorter.core, longer.words) and shorter.core[0] == longer.core[0]:
            return {"letters_in_order": 1}
    return {}


def _number(longer: Name, shorter: Name, lexicon: Lexicon) -> Features | None:
    stem = longer.core.rstrip(DIGITS)
    if stem == longer.core or len(stem) < 2 or stem != shorter.core.rstrip(DIGITS):
        return None
    added = longer.core.removeprefix(shorter.core)
    return {
        "number_added" if added != longer.core else "number_changed": 1,
        "sequel_number": added in ("2", "3", "4") or longer.core[len(stem) :] in ("2", "3", "4"),
        "number_family": math.log(min(max(lexicon.numbered[stem], 1), 4)),
        "number_on_word": is_ordinary(stem) or len(stem) < 3,
        "number_on_lower_case": shorter.words[0].islower() and longer.words[0].islower(),
    }


def _typo(a: Name, b: Name) -> Features | None:
    length = min(len(a.core), len(b.core))
    most = 1 + length // 10
    edits = OSA.distance(a.core, b.core, score_cutoff=most)
    if length < 3 or edits > most:
        return None
    at = Prefix.similarity(a.core, b.core)
    longer, shorter = (a, b) if len(a.core) >= len(b.core) else (b, a)
    letters = [letter for letter in longer.words if letter.isalnum() or letter in "+#"]
    changed = letters[at] if at < len(letters) else ""
    inserted = len(longer.core) > len(shorter.core)
    plural = longer.core == shorter.core + "s"
    doubled = inserted and at > 0 and longer.core[at] == longer.core[at - 1]
    return {
        "typo": 1,
        "typo_length": math.log(min(length, 16) / 6),
        "typo_twice": edits - 1,
        "typo_slip": plural or doubled or sorted(a.core) == sorted(b.core),
        "typo_first_letter": at == 0,
        "typo_last_letter": at >= len(longer.core) - 1 and not plural,
        "typo_in_capital": changed.isupper() and not longer.words.isupper(),
        "typo_in_sign": not changed.isalpha(),
        "typo_of_word": is_ordinary(a.core) or is_ordinary(b.core),
        "typo_is_word": zipf(a.core) >= 1.5,
    }


def frequency_features(a: Name, b: Name, form: Features) -> Features:
    """A rare spelling beside a common name is likely a variant; two common look-alikes are likely two things."""
    kind = "typo" if "typo" in form else "contains" if "contains" in form else "number" if "number_family" in form else ""
    if not kind:
        return {}
    return {
        f"{kind}_beside_common_name": math.log(min(max(b.weight / a.weight, 1), 16)),
        f"{kind}_both_common": math.log(min(a.weight, b.weight, 16)),
    }


def maker_features(a: Name, b: Name) -> Features:
    found: Features = {}
    if a.developers and b.developers:
        ours, theirs = ({mark for d in name.developers for mark in developer_marks(d, "")} for name in (a, b))
        found["same_developer" if ours & theirs else "other_developer"] = bool(ours and theirs)
    if a.urls and b.urls:
        ours, theirs = ({mark for url in name.urls for mark in site_marks(url, "")} for name in (a, b))
        found["same_url"] = not set(a.urls).isdisjoint(b.urls)
        found["other_site"] = bool(ours and theirs and not ours & theirs)
    if a.hosts or b.hosts:
        found["plugin_of_the_other"] = a.core in b.hosts or b.core in a.hosts
        found["other_host"] = bool(a.hosts and b.hosts and set(a.hosts).isdisjoint(b.hosts))
    if a.type and b.type and a.type != b.type and "Unknown" not in (a.type, b.type):
        found["other_type"] = 1
    return found
