"""The links and near misses that are most worth a person's time."""

import polars as pl

from ..frames import attach
from ..spelling.forms import key

SURE, NEAR = 0.9, 0.25
QUEUE = ["kind", "a", "b", "moves", "score", "why", "a_entity_id", "b_entity_id", "evidence"]


def review_queue(
    units: pl.DataFrame, places: pl.DataFrame, links: pl.DataFrame, entities: pl.DataFrame
) -> pl.DataFrame:
    """Ordered by how many mentions a ruling against the result would move. `links` is the published table."""
    ids = attach(places, "head", entities.select("head", "entity_id"))["entity_id"]
    held = _held_by(places, units)
    table = places.with_columns(a=units["spelling"], moves=held, a_entity_id=ids, b_entity_id=ids)
    table = table.filter(pl.col("target").is_not_null(), pl.col("score").fill_null(0) < SURE, pl.col("moves") > 0)
    evidence = pl.concat(
        links.select("evidence", unit=x, target=y) for x, y in (("a_unit", "b_unit"), ("b_unit", "a_unit"))
    )
    doubtful = attach(table, ["unit", "target"], evidence).with_columns(
        kind=pl.lit("doubtful link"), b=units["spelling"].gather(table["target"]), why="reason"
    )
    near = links.filter(pl.col("a_entity_id") != pl.col("b_entity_id"), pl.col("score") >= NEAR)
    # A ruling of "same" takes the name out of its entity, with all that hangs from it.
    near = near.with_columns(moves=held.gather(near["a_unit"])).sort(
        "moves", "score", descending=True, maintain_order=True
    )
    pair = [
        pl.min_horizontal("a_entity_id", "b_entity_id").alias("low"),
        pl.max_horizontal("a_entity_id", "b_entity_id").alias("high"),
    ]
    # Where any pair between two entities was ruled on, the question is closed.
    near = near.with_columns(pair).filter(~pl.col("outcome").str.contains("decision").any().over("low", "high"))
    near = near.unique(["low", "high"], keep="first", maintain_order=True).with_columns(
        kind=pl.lit("near miss"), why="outcome"
    )
    queue = pl.concat([doubtful.select(QUEUE), near.select(QUEUE)]).filter(key(pl.col("a")) != key(pl.col("b")))
    return queue.sort("moves", "a", "b", descending=[True, False, False]).unique(
        ["a", "b"], keep="first", maintain_order=True
    )


def _held_by(places: pl.DataFrame, units: pl.DataFrame) -> pl.Series:
    """The mentions of each unit and of all that hang from it."""
    own, targets = units["mentions"].to_list(), places["target"].to_list()
    held = list(own)
    for unit, above in enumerate(targets):
        while above is not None:
            held[above] += own[unit]
            above = targets[above]
    return pl.Series(held, dtype=pl.UInt32)
