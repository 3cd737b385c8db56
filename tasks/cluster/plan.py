"""Cut the unmatched units into blocks, and choose each block's path."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..embed.store import vectors_of
from ..schema import coarse_type
from ..settings import Limits, Settings
from ..workers import Call

LOADING = Call(".cluster.density", "ready")
# Above this the linear path is also the faster one.
DENSE_POINTS = 8000
EVIDENCE_EPSILON = 0.45


class Block(NamedTuple):
    name: str
    size: int
    path: Path  # vector and repeated, in the order of the block's units
    epsilon: float

    @property
    def dense_bytes(self) -> int:
        """The float64 matrix, and the tiles and vectors beside it."""
        return 8 * self.size**2 + 16_000 * self.size

    def fits_dense(self, limits: Limits) -> bool:
        return self.size <= DENSE_POINTS and self.dense_bytes <= limits.block_memory_gib * 2**30 / 2


def assign_blocks(units: pl.DataFrame, matches: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Rows of `block`, `unit`, `text` and `repeated`, in the order in which HDBSCAN sees them."""
    unmatched = units.drop_nulls("text").join(matches.filter("matched"), on="unit", how="anti")
    kind = pl.col("type").fill_null("Unknown")
    if settings.method == "paper":
        split = pl.col("mentions").sum().over(kind) > settings.paper_block_mentions
        block = pl.when(split).then(kind + "/" + pl.col("canonical").str.head(1)).otherwise(kind)
        repeated = pl.col("mentions") > 1
    else:
        letter = pl.col("text").str.head(1).str.replace(r"\d", "0-9").str.replace(r"^[^a-z0]$|^$", "other")
        block, repeated = coarse_type(kind) + "/" + letter, pl.lit(False)
    return unmatched.select("unit", "text", block=block, repeated=repeated).sort("block", "text", "unit")


def block_tables(assigned: pl.DataFrame, embedded: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Without unit numbers, so that a block's digest stays the same while the rest of the corpus changes."""
    for part in assigned.partition_by("block", maintain_order=True):
        yield pl.DataFrame([vectors_of(part["text"], embedded), part["repeated"]])


def epsilon_for(settings: Settings, mentions: int) -> float:
    if settings.method == "evidence":
        return EVIDENCE_EPSILON
    published = 0.15 if settings.paper_is_large(mentions) else 0.5
    return published if settings.paper_epsilon is None else settings.paper_epsilon


def join_blocks(assigned: pl.DataFrame, results: list[pl.DataFrame]) -> pl.DataFrame:
    """Rows of `unit`, `cluster` and its `nearest` unit, for the units that are not noise."""
    found = pl.concat([pl.DataFrame(schema={"label": pl.Int64, "nearest": pl.Int64}), *results])
    table = assigned.hstack(found).with_columns(nearest=pl.col("unit").gather("nearest").over("block"))
    return table.filter(pl.col("label") >= 0).select(
        "unit", "nearest", cluster=pl.col("unit").min().over("block", "label")
    )
