"""Polars idioms that several steps use."""

import json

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


def stack(tables: list[pl.DataFrame]) -> pl.DataFrame:
    """Tables one below the other. A column whose types cannot be reconciled becomes text."""
    kinds: dict[str, set[pl.DataType]] = {}
    for table in tables:
        for name, kind in table.schema.items():
            kinds.setdefault(name, set()).update({kind} - {pl.Null()})
    mixed = [name for name, found in kinds.items() if len(found) > 1 and not all(kind.is_numeric() for kind in found)]
    tables = [table.with_columns(as_text(table[name]) for name in mixed if name in table.columns) for table in tables]
    return pl.concat(tables, how="diagonal_relaxed")


def as_text(column: pl.Series) -> pl.Series:
    """Nested values become JSON."""
    if not (column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration)):
        return column.cast(pl.String)
    texts = [
        None if value is None else json.dumps(value, ensure_ascii=False, default=str) for value in column.to_list()
    ]
    return pl.Series(column.name, texts, pl.String)
