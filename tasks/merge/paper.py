"""The published merge, over the units in a canonical order: the most repeated first, then by text."""

import polars as pl

from ..frames import attach
from .forest import Forest, Link


def merge(units: pl.DataFrame, matches: pl.DataFrame, clusters: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """An unmatched unit joins the cluster that its canonical name has, else that of its label, else a new one."""
    forest = Forest(units["mentions"].to_list())
    forest.apply_decisions(units, decisions)
    table = attach(units.filter(role="name"), "unit", matches, clusters).sort(
        "mentions", "unit", descending=[True, False]
    )
    matched = table.drop_nulls("entity")
    rows = matched.select("unit", "entity", "reason", pl.col("cosine").clip(upper_bound=1).round(6)).rows()
    forest.join_known([(unit, entity, Link(None, reason, cosine)) for unit, entity, reason, cosine in rows])
    by_name: dict[str, int] = {}
    by_label: dict[int, int] = {}
    for unit, canonical in matched.select("unit", "canonical").iter_rows():
        by_name.setdefault(canonical, unit)
    for unit, canonical, label in (
        table.filter(pl.col("entity").is_null()).select("unit", "canonical", "cluster").iter_rows()
    ):
        link = (
            Link(by_name[canonical], "canonical name", 1.0)
            if canonical in by_name
            else Link(by_label.get(label), "hdbscan", None)
        )
        free = forest.head(unit) == unit and unit not in forest.kb
        if (
            link.target is not None
            and free
            and forest.head(link.target) != unit
            and not forest.banned(unit, link.target)
        ):
            forest.join(unit, link)
        by_name.setdefault(canonical, unit)
        if label is not None:
            by_label.setdefault(label, unit)
    return forest.table(units)
