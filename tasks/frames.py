"""Polars idioms whose result must not depend on row order."""

import polars as pl


def ranked(table: pl.DataFrame, by: str, value: str, weight: str | None = None) -> pl.DataFrame:
    """For each `by`, its distinct values as a list: commonest first, ties in sort order."""
    counted = table.drop_nulls(value).group_by(by, value).agg(__n=pl.col(weight).sum() if weight else pl.len())
    return counted.sort("__n", value, descending=[True, False]).group_by(by).agg(value)


def commonest(table: pl.DataFrame, by: str, value: str, weight: str | None = None) -> pl.DataFrame:
    return ranked(table, by, value, weight).with_columns(pl.col(value).list.first())


def attach(table: pl.DataFrame, on: str | list[str], *others: pl.DataFrame) -> pl.DataFrame:
    """Left joins that keep the table's order."""
    for other in others:
        table = table.join(other, on=on, how="left", maintain_order="left")
    return table


def flatten(table: pl.DataFrame, column: str) -> pl.DataFrame:
    """One row for each element of a list column."""
    return table.explode(column, empty_as_null=False).drop_nulls(column)
