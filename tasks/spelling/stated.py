"""What mentions say about themselves through their relations."""

import polars as pl

from ..frames import attach, flatten
from .forms import forms
from .letters import abbreviates

OTHER_NAMES = ("Abbreviation", "AlternativeName")


def relations_of(mentions: pl.DataFrame) -> pl.DataFrame:
    """Rows of `row` (the mention's position), `kind` and `value`."""
    flat = flatten(mentions.select("relations").with_row_index("row"), "relations")
    relation = pl.col("relations").struct
    table = flat.select(
        "row", kind=relation.field("type"), value=relation.field("mention").str.strip_chars().str.head(300)
    )
    return table.drop_nulls().filter(pl.col("value") != "")


def other_names(spelled: pl.DataFrame, relations: pl.DataFrame) -> pl.DataFrame:
    """Each statement that a mention also goes by another name, in a relation or in brackets.

    `spelled` has a row for each mention, with its forms. The result has `row`, the `long` and the `short` core,
    `long_words`, the `other` name as written, and whether the letters of the short one `fit` the long one.
    """
    given = relations.filter(pl.col("kind").is_in(OTHER_NAMES)).select("row", other="value", must_fit=False)
    asides = spelled.select("row", other="aside", must_fit=True).drop_nulls()
    # SOMD relates a program to another mention that specifies it, which is often its abbreviation.
    specifying = relations.filter(pl.col("kind").str.starts_with("Application_")).select(
        "row", other="value", must_fit=True
    )
    table = pl.concat([given, asides, specifying])
    others = (
        forms(table["other"]).filter(~pl.col("vague")).select(other="spelling", other_words="words", other_core="core")
    )
    table = attach(table.join(others, on="other"), "row", spelled.select("row", "words", "core"))
    longer = pl.col("core").str.len_chars() >= pl.col("other_core").str.len_chars()
    table = table.filter(pl.col("core") != pl.col("other_core")).with_columns(
        long=pl.when(longer).then("core").otherwise("other_core"),
        long_words=pl.when(longer).then("words").otherwise("other_words"),
        short=pl.when(longer).then("other_core").otherwise("core"),
    )
    distinct = table.select("short", "long_words").unique()
    fits = distinct.with_columns(fit=pl.Series([abbreviates(*row) for row in distinct.rows()], dtype=pl.Boolean))
    table = attach(table, ["short", "long_words"], fits).filter(pl.col("fit") | ~pl.col("must_fit"))
    return table.select("row", "long", "short", "long_words", "other", "fit")
