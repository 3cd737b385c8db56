"""Split one name into senses where the evidence of its mentions conflicts.

A clue is a developer, a URL or a long form. Clues that look alike, or that one mention or one KB entity gives
together, describe one program. A group of clues becomes a sense of its own only if it contradicts the others.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from ..sets import DisjointSets
from ..spelling.letters import same_expansion
from ..spelling.makers import developer_marks, is_on_forge, site_marks
from ..spelling.words import is_ordinary

DEVELOPER, URL, LONG_FORM, VERSION = "Developer", "URL", "LongForm", "Version"
MOST_LONG_FORMS = 200

Clue = tuple[str, str]


class Witness(NamedTuple):
    """Clues that were given together: in these documents, or by this KB entity."""

    clues: tuple[Clue, ...]
    documents: frozenset[int]
    entity: int | None = None


@dataclass
class Group:
    clues: set[Clue] = field(default_factory=set)
    versions: set[str] = field(default_factory=set)
    documents: set[int] = field(default_factory=set)
    entities: set[int] = field(default_factory=set)

    @property
    def support(self) -> int:
        return len(self.documents) + 2 * len(self.entities)

    @property
    def label(self) -> str:
        return f"kb {min(self.entities)}" if self.entities else min(self.clues)[1]


class Senses(NamedTuple):
    of_clue: dict[Clue, str]
    of_entity: dict[int, str]
    default: str  # of a mention with no clue


def find_senses(core: str, witnesses: list[Witness]) -> Senses | None:
    """None if the name has one sense."""
    groups = sorted(_groups(core, witnesses), key=lambda group: (not group.entities, -group.support, group.label))
    kept: list[Group] = []
    for group in groups:
        if group.entities or all(_contradicts(core, group, other) for other in kept):
            kept.append(group)
    entities = sorted(entity for group in kept for entity in group.entities)
    if len(kept) < 2 and len(entities) < 2:
        return None
    leads = kept[0].entities or kept[0].support > sum(group.support for group in kept[1:])
    # A clue that two KB entities share cannot choose between them.
    of_clue = {clue: group.label for group in kept if len(group.entities) < 2 for clue in group.clues}
    # A long form too weak to split the name off is still not what the name's other mentions mean.
    apart = [group for group in groups if group not in kept and any(_differ(LONG_FORM, group, other) for other in kept)]
    of_clue |= {clue: group.label for group in apart for clue in group.clues}
    return Senses(of_clue, {entity: f"kb {entity}" for entity in entities}, kept[0].label if leads else "")


def _groups(core: str, witnesses: list[Witness]) -> Iterable[Group]:
    marks = {clue: _marks(clue, core) for witness in witnesses for clue in witness.clues}
    sets: DisjointSets[Hashable] = DisjointSets()
    for clue, found in marks.items():
        for mark in found:
            sets.join(clue, mark)
    long_forms = sorted(clue for clue in marks if clue[0] == LONG_FORM)[:MOST_LONG_FORMS]
    for a, b in combinations(long_forms, 2):
        if same_expansion(a[1], b[1]):
            sets.join(a, b)
    telling = [[clue for clue in witness.clues if marks[clue]] for witness in witnesses]
    anchors = [
        clues[0] if witness.entity is None else witness.entity
        for witness, clues in zip(witnesses, telling, strict=True)
        if clues or witness.entity is not None
    ]
    speaking = [(w, clues) for w, clues in zip(witnesses, telling, strict=True) if clues or w.entity is not None]
    for anchor, (_, clues) in zip(anchors, speaking, strict=True):
        for clue in clues:
            sets.join(anchor, clue)
    groups: dict[Hashable, Group] = defaultdict(Group)
    for anchor, (witness, clues) in zip(anchors, speaking, strict=True):
        group = groups[sets.find(anchor)]
        group.clues.update(clues)
        group.versions.update(value for kind, value in witness.clues if kind == VERSION)
        group.documents |= witness.documents
        group.entities.update([] if witness.entity is None else [witness.entity])
    return groups.values()


def _marks(clue: Clue, core: str) -> frozenset[str]:
    kind, value = clue
    if kind == LONG_FORM:
        return frozenset([f"long {value.lower()}"])
    return {DEVELOPER: developer_marks, URL: site_marks}[kind](value, core) if kind != VERSION else frozenset()


def _differ(kind: str, a: Group, b: Group) -> bool:
    return all(any(clue[0] == kind for clue in group.clues) for group in (a, b))


def _contradicts(core: str, group: Group, other: Group) -> bool:
    developers, sites = _differ(DEVELOPER, group, other), _differ(URL, group, other)
    owners = all(any(kind == URL and is_on_forge(value) for kind, value in g.clues) for g in (group, other))
    if _differ(LONG_FORM, group, other) or owners or (developers and sites):
        return True
    # Programs change hands and move house, so one paper is not enough, and a shared version speaks against it.
    if min(group.support, other.support) < 2 or group.versions & other.versions:
        return False
    # A coined name is seldom coined twice: there a rare second developer is its author, or a reseller.
    reusable = len(core) <= 4 or is_ordinary(core)
    return sites or (developers and (reusable or group.support * 3 > other.support))
