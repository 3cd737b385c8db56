"""What the report of a mention run shows."""

import polars as pl

from ..frames import attach
from .page import pack

CHARTED, QUEUED, CHANGES = 6, 2000, 300
LISTED = 12
EXAMPLES_EACH, EXAMPLES_IN_ALL, CONTEXT = 3, 60_000, 110


def pack_result(
    mentions: pl.DataFrame,
    entities: pl.DataFrame,
    counts: pl.DataFrame,
    names: pl.DataFrame,
    links: pl.DataFrame,
    review: pl.DataFrame,
    changes: pl.DataFrame,
) -> pl.DataFrame:
    position = entities.select("entity_id").with_row_index("entity")
    accepted = links.filter(outcome="accepted")
    evidence = pl.concat(
        accepted.select(_notes(), unit=x, linked_unit=y) for x, y in (("a_unit", "b_unit"), ("b_unit", "a_unit"))
    )
    # The published method has a unit for each context, and a reader wants a row for each spelling.
    spellings = (
        attach(names, ["unit", "linked_unit"], evidence)
        .group_by("entity_id", "spelling", maintain_order=True)
        .agg(pl.col("mentions").sum(), pl.col("reason", "score", "linked_to", "evidence").first())
    )
    top = counts.join(position.head(CHARTED), on="entity_id").drop_nulls("year")
    tables = {
        "entities": entities.drop("aliases").with_columns(pl.col("developers", "urls", "versions").list.head(LISTED)),
        "spellings": attach(spellings, "entity_id", position).drop_nulls("entity").drop("entity_id"),
        "examples": _examples(mentions, position),
        "trend": top.select("entity", "year", "month", "documents"),
        "review": review.head(QUEUED).with_columns(_notes()),
        "changes": changes.filter(pl.int_range(pl.len()).over("change") < CHANGES),
    }
    return pack(**tables)


def _notes() -> pl.Expr:
    note = pl.element().struct
    return pl.col("evidence").list.eval(pl.format("{} {}", note.field("feature"), note.field("weight").round(1)))


def _examples(mentions: pl.DataFrame, position: pl.DataFrame) -> pl.DataFrame:
    """A sentence for each of an entity's first spellings, cut to the text around the mention."""
    chosen = (
        mentions.select("entity_id", "mention", "mention_id")
        .with_row_index()
        .filter(mentions["sentence"].is_not_null())
    )
    chosen = chosen.group_by("entity_id", "mention").agg(
        pl.col("index").get(pl.col("mention_id").arg_min()), uses=pl.len()
    )
    chosen = chosen.join(position, on="entity_id").sort("entity", "uses", "mention", descending=[False, True, False])
    chosen = chosen.with_columns(rank=pl.int_range(pl.len()).over("entity")).filter(pl.col("rank") < EXAMPLES_EACH)
    chosen = chosen.sort("rank", "entity").head(EXAMPLES_IN_ALL)
    table = mentions.select("mention", "sentence", "start", "docid")[chosen["index"]].with_columns(chosen["entity"])
    sentence, mention = pl.col("sentence"), pl.col("mention")
    length = mention.str.len_chars().cast(pl.Int64)
    given = (pl.col("start") >= 0) & (sentence.str.slice(pl.col("start"), length) == mention)
    table = table.with_columns(start=pl.when(given).then("start"))
    searched = table.filter(pl.col("start").is_null())
    table = pl.concat(
        [
            table.drop_nulls("start"),
            searched.with_columns(
                start=pl.Series(list(map(_place, searched["sentence"], searched["mention"])), dtype=pl.Int64)
            ),
        ]
    )
    start = pl.col("start").fill_null(0)
    end = start + pl.when(pl.col("start").is_null()).then(0).otherwise(length)
    return table.select(
        "entity",
        "docid",
        before=pl.when(start > CONTEXT).then(pl.lit("…")).otherwise(pl.lit(""))
        + sentence.str.head(start).str.tail(CONTEXT),
        marked=sentence.str.slice(start, end - start),
        after=sentence.str.slice(end, CONTEXT)
        + pl.when(sentence.str.len_chars() > end + CONTEXT).then(pl.lit("…")).otherwise(pl.lit("")),
    )


def _place(sentence: str, mention: str) -> int | None:
    """Where the mention first stands as a word of its own, or else at all."""
    first = at = sentence.find(mention)
    while at >= 0 and (
        sentence[at - 1 : at].isalnum() or sentence[at + len(mention) : at + len(mention) + 1].isalnum()
    ):
        at = sentence.find(mention, at + 1)
    return at if at >= 0 else first if first >= 0 else None
