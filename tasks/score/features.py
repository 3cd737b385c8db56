"""What a person would note about a pair of names. `a` is the one that would join `b`."""

import math

from rapidfuzz.distance import OSA, Prefix

from ..spelling.letters import initials
from ..spelling.makers import developer_marks, site_marks
from ..spelling.words import EDITION, GENERIC, MARKS, commonness, is_ordinary, zipf
from .alignment import surroundings
from .lexicon import Lexicon, Name
from .propose import wording

Features = dict[str, float]
DIGITS = "0123456789"
LARGEST_CHANCE = 0.01


def form_features(a: Name, b: Name, lexicon: Lexicon, met: bool) -> Features:
    """The first kind of variation that explains the two spellings. They have `met` if `a`'s papers give both."""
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
            return {"glued_mark": 1, "typo_of_word": commonness(shorter.core)}
        if ending in EDITION or ending in GENERIC:
            return {"glued_edition" if ending in EDITION else "glued_generic_word": 1}
    if found := _typo(a, b):
        return found
    if " " in longer.words or "-" in longer.words:
        telling = met or lexicon.chance_of_initials(len(shorter.core)) < LARGEST_CHANCE
        if telling and shorter.core in initials(longer.words) and not shorter.words.islower():
            return {"initials": 1}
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
        "number_on_word": commonness(stem) if len(stem) > 2 else 2,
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
    # In a phrase, the word that differs counts: the others match between many names.
    differing = [(x, y) for x, y in zip(a.words.lower().split(), b.words.lower().split(), strict=False) if x != y]
    ours, theirs = (
        differing[0] if len(differing) == 1 and a.words.count(" ") == b.words.count(" ") else (a.core, b.core)
    )
    return {
        "typo": 1,
        "typo_length": math.log(min(length * min(len(ours), len(theirs)), 256) / 36) / 2,
        "typo_in_lower_case": a.words[0].islower() and b.words[0].islower(),
        "typo_equally_rare": a.weight == b.weight,
        "typo_twice": edits - 1,
        "typo_slip": plural or doubled or sorted(a.core) == sorted(b.core),
        "typo_first_letter": at == 0,
        "typo_in_capital": changed.isupper() and not longer.words.isupper(),
        "typo_replaced": not inserted and sorted(a.core) != sorted(b.core),
        "typo_in_sign": not (changed + shorter.core[at : at + 1] * (not inserted)).isalpha(),
        "typo_of_word": max(commonness(a.core), commonness(b.core)),
        "typo_is_word": zipf(ours) >= 1.5 and not (plural and " " in a.words),
    }


def frequency_features(a: Name, b: Name, form: Features) -> Features:
    """A rare spelling beside a common name is likely a variant; two common look-alikes are likely two things."""
    contrast = math.log(min(max(b.weight / a.weight, 1), 32))
    if "typo" in form:
        return {"typo_beside_common_name": contrast, "typo_both_common": math.log(min(a.weight, b.weight, 16))}
    return {"number_beside_common_name": contrast} if "number_family" in form else {}


def maker_features(a: Name, b: Name, lexicon: Lexicon) -> Features:
    found: Features = {}
    if a.developers and b.developers:
        ours, theirs = ({mark for d in name.developers for mark in developer_marks(d, "")} for name in (a, b))
        found["same_developer" if ours & theirs else "other_developer"] = bool(ours and theirs)
    if a.urls and b.urls:
        ours, theirs = ({mark for url in name.urls for mark in site_marks(url, "")} for name in (a, b))
        found["same_url"] = bool(set(a.urls).intersection(b.urls) - lexicon.portals)
        found["other_site"] = bool(ours and theirs and not ours & theirs)
    if a.hosts or b.hosts:
        found["plugin_of_the_other"] = a.core in b.hosts or b.core in a.hosts
        found["other_host"] = bool(a.hosts and b.hosts and set(a.hosts).isdisjoint(b.hosts))
    if a.type and b.type and a.type != b.type and "Unknown" not in (a.type, b.type):
        found["other_type"] = 1
        found["plugin_beside_host"] = a.type == "PlugIn" and b.core in a.core
    return found
