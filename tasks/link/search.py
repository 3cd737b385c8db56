"""Each unit's nearest KB centroids, and whether the method takes one as a match."""

import polars as pl

from ..embed.store import vectors_of
from ..frames import attach
from ..neighbours import Neighbours
from ..settings import Settings

MATCHES = pl.Schema(
    {"unit": pl.UInt32, "entity": pl.UInt32, "cosine": pl.Float64, "matched": pl.Boolean, "reason": pl.String}
)
PROPOSED_CENTROIDS, PROPOSING_COSINE = 2, 0.6


def search_kb(
    units: pl.DataFrame, embedded: pl.DataFrame, index: Neighbours | None, settings: Settings
) -> pl.DataFrame:
    queries = units.drop_nulls("text")
    if index is None or queries.is_empty():
        return MATCHES.to_frame()
    count = 1 if settings.method == "paper" else PROPOSED_CENTROIDS
    found = index.search(vectors_of(queries["text"], embedded), count)
    nearest = found.select("cosine", unit=queries["unit"].gather(found["query"]), entity="found")
    return (_accept if settings.method == "paper" else _propose)(nearest, units, settings).select(*MATCHES)


def _propose(nearest: pl.DataFrame, _units: pl.DataFrame, _settings: Settings) -> pl.DataFrame:
    """Closeness only proposes: the scorer has the last word, and the name goes on to its block."""
    return nearest.filter(pl.col("cosine") >= PROPOSING_COSINE).with_columns(
        matched=False, reason=pl.lit("kb centroid")
    )


def _accept(nearest: pl.DataFrame, units: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    close, listed = pl.col("cosine") >= settings.paper_link_cosine, pl.col("alias_of").is_not_null()
    if not settings.paper_is_large(int(units["mentions"].sum())):
        listed &= ~close & (pl.col("cosine") > settings.paper_alias_cosine)
    table = attach(nearest, "unit", units.select("unit", "alias_of")).filter(listed | close)
    return table.with_columns(
        entity=pl.when(listed).then("alias_of").otherwise("entity"),
        matched=True,
        reason=pl.when(listed).then(pl.lit("kb alias")).otherwise(pl.lit("kb centroid")),
    )
