"""The entities as they grow. Each is a tree of links with one head, and knows what it may never join."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from ..sets import DisjointSets


class Link(NamedTuple):
    """Why a unit is in its entity."""

    target: int | None  # a unit; None for a link to the KB itself
    reason: str
    score: float | None


class Forest:
    def __init__(self, weights: list[int]) -> None:
        self._sets: DisjointSets[int] = DisjointSets()
        self.weight = list(weights)
        self.links: dict[int, Link] = {}
        self.kb: dict[int, int] = {}  # by head
        self._bans: dict[int, dict[int, str]] = defaultdict(dict)  # by head: the units that it may not join, and why

    def head(self, unit: int) -> int:
        return self._sets.find(unit)

    def ban(self, a: int, b: int, why: str) -> None:
        self._bans[self.head(a)][b] = self._bans[self.head(b)][a] = why

    def banned(self, a: int, b: int) -> str | None:
        first, second = self.head(a), self.head(b)
        if first not in self._bans or second not in self._bans:
            return None
        if len(self._bans[first]) > len(self._bans[second]):
            first, second = second, first
        return next((why for unit, why in self._bans[first].items() if self.head(unit) == second), None)

    def bans(self) -> pl.DataFrame:
        """Rows of two heads, `a` and `b`, and why they are `banned`."""
        rows = {(head, self.head(unit)): why for head, bans in self._bans.items() for unit, why in bans.items()}
        schema = {"a": pl.UInt32, "b": pl.UInt32, "banned": pl.String}
        return pl.DataFrame([(*heads, why) for heads, why in rows.items()], schema, orient="row")

    def join(self, unit: int, link: Link) -> None:
        """Put the unit's whole entity under the target's head."""
        assert link.target is not None
        old, new = self.head(unit), self.head(link.target)
        self._make_root(unit)
        self.links[unit] = link
        self._sets.join(new, old)
        self.weight[new] += self.weight[old]
        if old in self.kb:
            self.kb.setdefault(new, self.kb.pop(old))
        if old in self._bans:
            self._bans[new] |= self._bans.pop(old)

    def _make_root(self, unit: int) -> None:
        """Turn the links between the unit and its head around, so that every unit still has one."""
        path = [unit]
        while (link := self.links.get(path[-1])) and link.target is not None:
            path.append(link.target)
        self.links |= {upper: self.links[lower]._replace(target=lower) for lower, upper in pairwise(path)}

    def apply_decisions(self, units: pl.DataFrame, decisions: pl.DataFrame) -> None:
        """They come first, so nothing else can undo them. They hold through names that the corpus lacks."""
        same: DisjointSets[str] = DisjointSets()
        joined = decisions.filter(decision="same").select("a_name", "b_name").rows()
        for a, b in joined:
            same.join(a, b)
        named = {*decisions["a_name"], *decisions["b_name"]} - {None}
        tied = {name for pair in joined for name in pair}
        groups: dict[str, list[int]] = defaultdict(list)
        decided = units.filter(pl.col("name").is_in(named), pl.col("role") != "ignored")
        for unit, name in decided.sort("mentions", "unit", descending=True).select("unit", "name").rows():
            group = groups[same.find(name)]
            if group and name in tied:
                self.join(unit, Link(group[0], "decision", 1.0))
            group.append(unit)
        for a, b in decisions.filter(decision="different").select("a_name", "b_name").rows():
            for first in {self.head(unit) for unit in groups[same.find(a)]}:
                for second in {self.head(unit) for unit in groups[same.find(b)]}:
                    self.ban(first, second, "a decision keeps them apart")

    def join_known(self, members: list[tuple[int, int, Link]]) -> None:
        """Rows of unit, KB entity and link, the most important unit of each entity first."""
        first: dict[int, int] = {}
        for unit, entity, link in members:
            anchor = first.setdefault(entity, unit)
            if anchor == unit:
                self.kb.setdefault(self.head(unit), entity)
                self.links.setdefault(unit, link)
            elif self.head(unit) != self.head(anchor) and not self.banned(unit, anchor):
                self.join(unit, link._replace(target=anchor))

    def table(self, units: pl.DataFrame) -> pl.DataFrame:
        """For each unit: its `head`, its entity's `kb` entry, and its `target`, `reason` and `score`."""
        alone = {"name": Link(None, "same name", 1.0), "placeholder": Link(None, "placeholder", 1.0)}
        alone["ignored"] = Link(None, "ignored", None)
        heads = [self.head(unit) for unit in range(len(units))]
        rows = [
            (head, self.kb.get(head), *(self.links.get(unit) or alone[role]))
            for unit, (head, role) in enumerate(zip(heads, units["role"], strict=True))
        ]
        schema = {"head": pl.UInt32, "kb": pl.UInt32, "target": pl.UInt32, "reason": pl.String, "score": pl.Float64}
        return pl.DataFrame(rows, schema, orient="row").with_row_index("unit")
