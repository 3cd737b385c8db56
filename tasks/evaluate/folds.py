"""Cross-validation by document."""

import zlib
from dataclasses import dataclass
from statistics import fmean

import polars as pl

from ..frames import attach, commonest
from ..schema import DOCUMENT
from ..sets import DisjointSets
from .compare import Evaluation


@dataclass(frozen=True)
class CrossValidation:
    """The figures are means over the folds that hold mentions."""

    folds: list[Evaluation]
    conll: float
    conll_without_gold_singletons: float
    true_links_proposed: float | None  # None for the published method, which proposes no pairs

    @classmethod
    def of(cls, folds: list[Evaluation], links: list[tuple[int, int]]) -> "CrossValidation":
        proposed, needed = (sum(side) for side in zip((0, 0), *links, strict=True))
        return cls(
            folds,
            fmean(fold.conll for fold in folds),
            fmean(fold.without_gold_singletons.conll for fold in folds),
            proposed / needed if needed else None,
        )


def fold_of(mentions: pl.DataFrame, folds: int) -> pl.Series:
    documents = mentions[DOCUMENT].unique()
    numbers = [zlib.crc32(document.encode()) % folds for document in documents]
    return mentions[DOCUMENT].replace_strict(documents, numbers, return_dtype=pl.Int64).alias("fold")


def true_links_proposed(
    gold: pl.Series, members: pl.DataFrame, units: pl.DataFrame, pairs: pl.DataFrame, known: pl.DataFrame
) -> tuple[int, int]:
    """Of the links needed to connect the names of each gold entity: how many were proposed, and how many there are.

    The KB's `external_id`s are gold clusters. Its names for one entity count as one name.
    """
    mentioned = commonest(members.with_columns(gold=gold), "unit", "gold")
    listed = known.select(kb="entity", kb_gold=pl.col("external_id").cast(gold.dtype))
    table = attach(attach(units.select("unit", "kb"), "unit", mentioned), "kb", listed)
    table = table.with_columns(
        gold=pl.coalesce("gold", "kb_gold"),
        node=pl.when(pl.col("kb").is_null()).then("unit").otherwise(pl.col("unit").min().over("kb")),
    )
    cluster, node = table["gold"].to_list(), table["node"].to_list()
    sets: DisjointSets[tuple[int, int]] = DisjointSets()
    for a, b in pairs.select("a", "b").iter_rows():
        if cluster[a] == cluster[b]:
            sets.join((cluster[a], node[a]), (cluster[b], node[b]))
    nodes = set(table.drop_nulls("gold").select("gold", "node").iter_rows())
    return len(nodes) - len(set(map(sets.find, nodes))), len(nodes) - len({gold for gold, _ in nodes})
