"""Unify equivalent definitions into concepts."""

import polars as pl

from ..frames import attach, commonest
from ..sets import DisjointSets

SURE = 0.9


def unify(equivalent: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """A row for each definition, with its `concept_id` and the concept's `name` and number of `papers`.

    `equivalent` is best first. Two groups that share several papers are two variables of those papers.
    """
    sets: DisjointSets[int] = DisjointSets()
    papers = [{paper} for paper in table["paper_id"]]
    dimension = table["dimension"].to_list()
    for a, b, score in equivalent.select("a", "b", "score").iter_rows():
        large, small = sets.find(a), sets.find(b)
        if large == small or len({dimension[large], dimension[small]} - {None}) > 1:
            continue
        if len(papers[large]) < len(papers[small]):
            large, small = small, large
        if score >= SURE or 4 * len(papers[large] & papers[small]) <= len(papers[small]):
            sets.join(large, small)
            papers[large] |= papers[small]
            dimension[large] = dimension[large] or dimension[small]
    grouped = table.with_columns(group=pl.Series(list(map(sets.find, range(len(table)))), dtype=pl.UInt32))
    concepts = grouped.group_by("group").agg(papers=pl.col("paper").n_unique(), first=pl.col("id").min())
    concepts = attach(concepts, "group", commonest(grouped, "group", "definition").rename({"definition": "name"}))
    concepts = concepts.sort("papers", "name", "first", descending=[True, False, False])
    concepts = concepts.with_columns(concept_id="C" + pl.int_range(1, pl.len() + 1).cast(pl.String).str.zfill(6))
    columns = ["concept_id", "name", "papers", "paper", "id", "symbol", "definition", "unit"]
    return attach(grouped, "group", concepts).select(columns).sort("concept_id", "paper", "id")
