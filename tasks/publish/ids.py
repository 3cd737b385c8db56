"""Entity ids that last from one update to the next, and what changed between the two."""

from typing import NamedTuple

import polars as pl

from ..frames import attach, commonest, flatten
from ..spelling.forms import key

# Every id ever given. `status` is current, merged or retired; a retired id keeps its aliases in case they return.
LEDGER = pl.Schema(
    dict.fromkeys(["entity_id", "name", "status", "merged_into"], pl.String)
    | {"mentions": pl.UInt32, "aliases": pl.List(pl.String)}
)
CHANGES = pl.Schema(
    dict.fromkeys(["change", "entity_id", "name", "other_id", "other_name"], pl.String)
    | {"mentions_before": pl.UInt32, "mentions": pl.UInt32}
)
PAST_MENTIONS = pl.Schema(dict.fromkeys(["mention_id", "mention", "docid", "entity_id", "reason"], pl.String))


class Past(NamedTuple):
    ledger: pl.DataFrame
    mentions: pl.DataFrame


def assign_ids(entities: pl.DataFrame, placed: pl.DataFrame, past: Past | None) -> list[pl.DataFrame]:
    """The entities with their ids, the new ledger, and the changes."""
    ledger = past.ledger if past else LEDGER.to_frame()
    votes = (
        _votes(past, placed)
        if past
        else pl.DataFrame(schema={"entity_id": pl.String, "head": pl.UInt32, "votes": pl.UInt32})
    )
    # An id goes with the larger part of its mentions. Of several ids in one entity, the largest survives.
    votes = votes.sort("votes", "head", "entity_id", descending=[True, False, False])
    heirs = votes.unique("entity_id", keep="first", maintain_order=True)
    kept = heirs.sort("votes", "entity_id", descending=[True, False]).unique("head", keep="first")
    table = attach(entities, "head", kept.select("head", "entity_id"))
    fresh = (pl.col("entity_id").is_null().cum_sum() + len(ledger)).cast(pl.String).str.zfill(6)
    table = table.with_columns(pl.col("entity_id").fill_null("E" + fresh)).select("entity_id", pl.exclude("entity_id"))
    survivors = table.select("head", survivor="entity_id")
    absorbed = heirs.filter(pl.col("votes") > 0).join(kept, on="entity_id", how="anti").join(survivors, on="head")
    updated = _ledger(ledger, table, placed, absorbed.select("entity_id", "survivor"))
    parted = votes.join(heirs, on=["entity_id", "head"], how="anti").join(survivors, on="head")
    return [table, updated, _changes(ledger, updated, parted) if past else CHANGES.to_frame()]


def _votes(past: Past, placed: pl.DataFrame) -> pl.DataFrame:
    """How many of each old entity's mentions each new one holds. A mention that has gone votes by its name."""
    identity = ["mention_id", "mention", "docid"]
    old = past.mentions.drop_nulls("entity_id").join(
        placed.select(*identity, "head"), on=identity, how="left", nulls_equal=True
    )

    def by_name(table: pl.DataFrame, owner: str) -> pl.DataFrame:
        named = table.filter(pl.col("reason") != "placeholder").group_by(owner, "mention").len("votes")
        return named.drop_nulls(owner).with_columns(key=key(pl.col("mention")))

    homes = commonest(by_name(placed, "head"), "key", "head", "votes")
    # A homonym that left is not its namesake that stayed.
    stayed = by_name(old.drop_nulls("head"), "entity_id").group_by("key").agg(holders="entity_id")
    gone = attach(by_name(old.filter(pl.col("head").is_null()), "entity_id"), "key", stayed)
    gone = gone.filter(pl.col("holders").list.contains(pl.col("entity_id")).fill_null(True))
    retired = flatten(past.ledger.filter(status="retired"), "aliases").select(
        "entity_id", key=key(pl.col("aliases")), votes=pl.lit(0, pl.UInt32)
    )
    parts = [
        old.drop_nulls("head").group_by("entity_id", "head").len("votes"),
        gone.join(homes, on="key"),
        retired.join(homes, on="key"),
    ]
    return pl.concat(part.select("entity_id", "head", "votes") for part in parts).group_by("entity_id", "head").sum()


def _ledger(old: pl.DataFrame, entities: pl.DataFrame, placed: pl.DataFrame, absorbed: pl.DataFrame) -> pl.DataFrame:
    local = placed.filter(reason="placeholder")["head"].implode()
    current = entities.with_columns(
        status=pl.lit("current"), merged_into=None, aliases=pl.when(~pl.col("head").is_in(local)).then("aliases")
    )
    rest = attach(old.join(entities, on="entity_id", how="anti"), "entity_id", absorbed)
    # Older redirects follow their target, so one look-up is always enough.
    rest = attach(rest, "merged_into", absorbed.rename({"entity_id": "merged_into", "survivor": "onward"}))
    rest = rest.with_columns(merged_into=pl.coalesce("survivor", "onward", "merged_into"), mentions=0)
    rest = rest.with_columns(
        status=pl.when(pl.col("merged_into").is_null()).then(pl.lit("retired")).otherwise(pl.lit("merged"))
    )
    return pl.concat(part.select(*LEDGER).cast(LEDGER) for part in (current, rest)).sort("entity_id")


def _changes(old: pl.DataFrame, new: pl.DataFrame, parted: pl.DataFrame) -> pl.DataFrame:
    table = attach(new, "entity_id", old.select("entity_id", was="status", mentions_before="mentions"))
    table = table.with_columns(pl.col("mentions_before").fill_null(0), other_id="merged_into")
    splits = parted.filter(pl.col("votes") > 0).select(entity_id="survivor", other_id="entity_id")
    was, now, grew = (
        pl.col("was").eq_missing("current"),
        pl.col("status"),
        pl.col("mentions") > pl.col("mentions_before"),
    )
    kinds = {
        "merged": table.filter(was, now == "merged"),
        "split": table.drop("other_id").join(splits, on="entity_id"),
        "new": table.filter(~was, now == "current").join(splits, on="entity_id", how="anti"),
        "grown": table.filter(was, grew),
        "shrunk": table.filter(now == "current", pl.col("mentions") < pl.col("mentions_before")),
        "removed": table.filter(was, now == "retired"),
    }
    size = (pl.col("mentions").cast(pl.Int64) - pl.col("mentions_before")).abs()
    return pl.concat(
        attach(rows.with_columns(change=pl.lit(kind)), "other_id", new.select(other_id="entity_id", other_name="name"))
        .select(*CHANGES)
        .sort(size, "entity_id", "other_id", descending=[True, False, False])
        for kind, rows in kinds.items()
    )
