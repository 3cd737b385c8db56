"""A result that people have reviewed, as material for a KB."""

import polars as pl

from ..frames import attach
from ..schema import DOCUMENT


def labelled_mentions(mentions: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """Placeholders and ignored names are left out."""
    kept = mentions.filter(~pl.col("reason").is_in(["placeholder", "ignored"]))
    kept = kept.select(
        "mention_id", "mention", "type", "relations", "entity_id", pl.coalesce("docid", "mention_id").alias(DOCUMENT)
    )
    identified = attach(kept, "entity_id", entities.select("entity_id", "external_id"))
    return identified.with_columns(cluster=pl.col("entity_id").rank("dense"))
