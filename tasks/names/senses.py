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


@dataclass(eq=False)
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
    spelled_out = [group for group in groups if _gives(group, LONG_FORM)]
    # Of rival long forms, only a clear leader can be what the name's other mentions mean.
    leader = [g for g in spelled_out[:1] if g.entities or 2 * g.support > sum(other.support for other in spelled_out)]
    rivals = [group for group in spelled_out if group not in leader and not group.entities]
    kept: list[Group] = []
    for group in groups:
        if group.entities or (group not in rivals and all(_contradicts(core, group, other) for other in kept)):
            kept.append(group)
    entities = sorted(entity for group in kept for entity in group.entities)
    if not rivals and len(kept) < 2 and len(entities) < 2:
        return None
    leads = kept and (kept[0].entities or kept[0].support > sum(group.support for group in kept[1:]))
    # A clue that two KB entities share cannot choose between them.
    of_clue = {clue: group.label for group in kept + rivals if len(group.entities) < 2 for clue in group.clues}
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
    speaking = []
    for witness in witnesses:
        clues = [clue for clue in witness.clues if marks[clue]]
        if nodes := clues + [witness.entity] * (witness.entity is not None):
            speaking.append((nodes[0], witness, clues))
            for node in nodes:
                sets.join(nodes[0], node)
    groups: dict[Hashable, Group] = defaultdict(Group)
    for node, witness, clues in speaking:
        group = groups[sets.find(node)]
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


def _gives(group: Group, kind: str) -> bool:
    return any(clue[0] == kind for clue in group.clues)


def _contradicts(core: str, group: Group, other: Group) -> bool:
    developers, sites = (_gives(group, kind) and _gives(other, kind) for kind in (DEVELOPER, URL))
    owners = all(any(kind == URL and is_on_forge(value) for kind, value in g.clues) for g in (group, other))
    if owners or (developers and sites):
        return True
    # Programs change hands and move house, so one paper is not enough, and a shared version speaks against it.
    if min(group.support, other.support) < 2 or group.versions & other.versions:
        return False
    # A coined name is seldom coined twice: there a rare second developer is its author, or a reseller.
    reusable = len(core) <= 4 or is_ordinary(core)
    return sites or (developers and (reusable or group.support * 3 > other.support))
