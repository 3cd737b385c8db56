"""The texts of the published method."""

import polars as pl


def context() -> pl.Expr:
    """The lower-cased mention twice, its type, then the text of each relation."""
    name = pl.col("mention").str.to_lowercase()
    relations = pl.col("relations").list.eval(pl.element().struct.field("mention")).list.join(" ").replace("", None)
    return pl.concat_str(name, name, "type", relations, separator=" ", ignore_nulls=True)


def canonical(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all("[^a-z0-9]", "")
