"""The published method's units: distinct contexts."""

import polars as pl

from ..decisions.table import decided_name, is_ignored
from ..frames import attach, commonest, flatten
from ..kb.store import KB
from ..schema import related
from ..spelling.context import canonical, context
from ..spelling.forms import key


def collapse(mentions: pl.DataFrame, kb: KB, decisions: pl.DataFrame) -> list[pl.DataFrame]:
    """The units, each mention's unit, and (for the other method's sake) no statements."""
    spelling = pl.col("mention")
    named = mentions.select(spelling.unique()).with_columns(
        name=decided_name([spelling], key(spelling), decisions), canonical=canonical(spelling)
    )
    table = attach(mentions.with_columns(text=context(), lower=spelling.str.to_lowercase()), "mention", named)
    short = flatten(table.select("canonical", short=related("Abbreviation")), "short")
    expansions = commonest(short.select(long="canonical", canonical=canonical(pl.col("short"))), "canonical", "long")
    identity = ["text", "lower", "type", "name"]
    units = table.group_by(identity).agg(pl.col("canonical").first(), spelling=spelling.min(), mentions=pl.len())
    units = attach(units.sort(identity).with_row_index("unit"), "canonical", expansions)
    known = kb.aliases.filter(~pl.col("stated")).select(
        "mentions", lower=pl.col("spelling").str.to_lowercase(), alias_of="entity"
    )
    units = attach(units, "lower", commonest(known, "lower", "alias_of", "mentions")).with_columns(
        canonical=pl.coalesce("long", "canonical"),
        role=pl.when(is_ignored(pl.col("name"), pl.col("name"), decisions))
        .then(pl.lit("ignored"))
        .otherwise(pl.lit("name")),
    )
    members = table.join(units, on=identity, how="left", nulls_equal=True, maintain_order="left").select("unit")
    return [units.drop("long", "lower"), members, pl.DataFrame(schema={"long": pl.UInt32})]
