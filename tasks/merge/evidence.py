"""The default merge: decisions, then the KB's aliases, then the scored links from the strongest down."""

from itertools import combinations

import polars as pl

from ..frames import attach
from .forest import Forest, Link

ACCEPTED, REDUNDANT, LOW = "accepted", "already together", "score below the threshold"
# An entity in this many documents is too large to be moved by one paper's word.
LARGE = 5
MOST_SENSES = 50


def merge(units: pl.DataFrame, scored: pl.DataFrame, decisions: pl.DataFrame, threshold: float) -> list[pl.DataFrame]:
    """Each unit's place in its entity, and the scored pairs with their `outcome`."""
    units = units.with_columns(weight=pl.col("documents").list.len() + pl.col("known"))
    forest = Forest(units["weight"].to_list())
    forest.apply_decisions(units, decisions)
    known = units.drop_nulls("kb").sort("mentions", "weight", "unit", descending=True).select("unit", "kb")
    forest.join_known([(unit, entity, Link(None, "kb alias", 1.0)) for unit, entity in known.iter_rows()])
    _ban_homonyms(forest, units)
    scored = scored.sort("score", "a", "b", descending=[True, False, False])
    spelled_out = pl.col("evidence").list.eval(pl.element().struct.field("feature") == "initials").list.any()
    strong = scored.filter(pl.col("score") >= threshold).select(
        "a", "b", pl.col("proposers").list.first(), "score", hearsay=(pl.col("stated") == 1) & ~spelled_out
    )
    chains = _Chains(forest, threshold)
    outcomes = [
        chains.offer(a, Link(b, proposer, score), hearsay) for a, b, proposer, score, hearsay in strong.iter_rows()
    ]
    outcome = pl.Series("outcome", outcomes, pl.String).extend_constant(LOW, len(scored) - len(outcomes))
    places = forest.table(units)
    heads = pl.DataFrame({side: places["head"].gather(scored[side]) for side in "ab"})
    banned = attach(heads, ["a", "b"], forest.bans())["banned"]
    return [places, scored.with_columns(outcome=pl.coalesce(banned, outcome))]


def _ban_homonyms(forest: Forest, units: pl.DataFrame) -> None:
    senses = (
        units.filter(role="name")
        .sort("weight", "unit", descending=True)
        .unique(["core", "sense"], keep="first", maintain_order=True)
    )
    for (members,) in senses.filter(pl.col("core").is_duplicated()).group_by("core").agg("unit").select("unit").rows():
        for a, b in combinations(members[:MOST_SENSES], 2):
            if forest.head(a) != forest.head(b):
                forest.ban(a, b, "they hold two senses of one name")


class _Chains:
    """Only an entity's head can take it into another, so a name that resembles two entities cannot bridge them."""

    def __init__(self, forest: Forest, threshold: float) -> None:
        self._forest, self._threshold = forest, threshold
        self._weakest: dict[int, float] = {}  # by head: the lowest product of scores on a path down from it

    def offer(self, unit: int, link: Link, hearsay: bool) -> str:
        assert link.target is not None and link.score is not None
        forest = self._forest
        ours, theirs = forest.head(unit), forest.head(link.target)
        if ours == theirs:
            return REDUNDANT
        if ours in forest.kb and theirs in forest.kb:
            return "two KB entities"
        if why := forest.banned(ours, theirs):
            return why
        both_large = min(forest.weight[ours], forest.weight[theirs]) >= LARGE
        if hearsay and both_large:
            return "one paper's word does not join two large entities"
        if unit != ours or ours in forest.kb:
            if link.reason != "stated" or both_large:
                return "the name has a stronger link elsewhere"
            # A paper's word may bring a small entity along through any of its names.
            if ours in forest.kb or (theirs not in forest.kb and forest.weight[ours] > forest.weight[theirs]):
                unit, link, ours, theirs = link.target, link._replace(target=unit), theirs, ours
        assert link.target is not None and link.score is not None
        chain = self._weakest.get(ours, 1.0) * link.score * self._strength(link.target)
        if chain < self._threshold:
            return "the chain of links would be too weak"
        self._weakest[theirs] = min(self._weakest.get(theirs, 1.0), chain)
        forest.join(unit, link)
        return ACCEPTED

    def _strength(self, unit: int | None) -> float:
        product = 1.0
        while unit is not None and (link := self._forest.links.get(unit)):
            product, unit = product * (link.score or 1.0), link.target
        return product
