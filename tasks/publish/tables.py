"""The tables of a result."""

import polars as pl

from ..frames import attach, commonest, ranked
from ..schema import DOCUMENT, coarse_type
from ..spelling.display import display_names
from ..spelling.forms import forms
from ..spelling.stated import relations_of

LISTED = {"developers": "Developer", "urls": "URL", "versions": "Version"}


def place_mentions(
    corpus: pl.DataFrame, members: pl.DataFrame, units: pl.DataFrame, places: pl.DataFrame
) -> pl.DataFrame:
    """What the other tables are made from: each mention with its unit, its entity's `head`, and why."""
    links = places.select(
        "unit", "kb", "reason", "score",
        linked_unit="target",
        head=pl.when(pl.col("reason") != "ignored").then("head"),
        linked_to=units["spelling"].gather(places["target"]),
    )  # fmt: skip
    return corpus.select("mention_id", "mention", "type", "date", "relations", DOCUMENT).hstack(links[members["unit"]])


def describe_entities(placed: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """A row for each `head`, the most used first."""
    placed = placed.drop_nulls("head")
    spellings = placed.group_by("head", spelling=pl.col("mention").str.strip_chars()).agg(mentions=pl.len())
    evidence = relations_of(placed).filter(pl.col("kind").is_in(list(LISTED.values())))
    evidence = evidence.with_columns(head=placed["head"].gather(evidence["row"]))
    table = attach(
        placed.group_by("head").agg(
            pl.col("kb").first(),
            first=pl.col("mention_id").min(),
            mentions=pl.len(),
            documents=pl.col(DOCUMENT).n_unique(),
        ),
        "head",
        display_names(spellings.join(forms(spellings["spelling"]), on="spelling"), "head"),
        ranked(spellings, "head", "spelling", "mentions").rename({"spelling": "aliases"}),
        commonest(placed.select("head", type=coarse_type(pl.col("type"))), "head", "type"),
        *(ranked(evidence.filter(kind=kind), "head", "value").rename({"value": name}) for name, kind in LISTED.items()),
    )
    table = attach(table, "kb", known.select("external_id", kb="entity", kb_name="name", kb_urls="urls"))
    return table.sort("documents", "mentions", "name", "first", descending=[True, True, False, False]).select(
        "head",
        "name",
        "aliases",
        "type",
        "mentions",
        "documents",
        pl.col("developers").fill_null([]),
        pl.concat_list(pl.col("urls").fill_null([]), pl.col("kb_urls").fill_null([])).list.unique(maintain_order=True),
        pl.col("versions").fill_null([]),
        "external_id",
        "kb_name",
    )


def count_use(placed: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """A document has one date, its earliest, so an entity's rows add up to its totals."""
    intent = pl.col("type").str.extract(r"(?i)(?:^|_)(usage|used|mention|creation|deposition)$").str.to_lowercase()
    used = intent.is_in(["usage", "used"])
    table = placed.select("head", DOCUMENT, "date", "type").with_columns(pl.col("date").min().over(DOCUMENT), used=used)
    papers = (
        table.drop_nulls("head")
        .group_by("head", DOCUMENT)
        .agg(pl.col("date").first(), mentions=pl.len(), used=pl.col("used").sum(), merely=(intent == "mention").sum())
    )
    year, month = (pl.col("date").str.slice(*part).cast(pl.Int32, strict=False) for part in ((0, 4), (5, 2)))
    counts = papers.group_by("head", year=year, month=month).agg(
        documents=pl.len(),
        mentions=pl.col("mentions").sum(),
        documents_used=(pl.col("used") > 0).sum(),
        mentions_used=pl.col("used").sum(),
        documents_only_mentioned=(pl.col("merely") == pl.col("mentions")).sum(),
    )
    if table["used"].is_null().all():
        counts = counts.with_columns(pl.lit(None, pl.UInt32).alias(name) for name in counts.columns[-3:])
    ordered = entities.select("head", "entity_id", "name").with_row_index().join(counts, on="head")
    return ordered.sort("index", "year", "month", nulls_last=True).drop("index", "head")


def describe_names(placed: pl.DataFrame, units: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """Each spelling, with the link that put it in its entity."""
    spellings = placed.group_by("unit", spelling=pl.col("mention").str.strip_chars()).agg(
        pl.col("head", "reason", "score", "linked_to", "linked_unit").first(),
        mentions=pl.len(),
        documents=pl.col(DOCUMENT).n_unique(),
    )
    senses = units.select("unit", sense=units.get_column("sense", default=pl.repeat("", len(units), eager=True)))
    table = attach(attach(spellings, "head", entities.select("head", "entity_id")), "unit", senses)
    columns = [
        "entity_id",
        "spelling",
        "sense",
        "mentions",
        "documents",
        "reason",
        "score",
        "linked_to",
        "unit",
        "linked_unit",
    ]
    return table.sort("entity_id", "mentions", "spelling", "unit", descending=[False, True, False, False]).select(
        columns
    )


def describe_links(
    links: pl.DataFrame | None, units: pl.DataFrame, places: pl.DataFrame, entities: pl.DataFrame
) -> pl.DataFrame:
    """Every scored pair, by name. The published method scores none."""
    if links is None:
        evidence = pl.List(pl.Struct({"feature": pl.String, "value": pl.Float64, "weight": pl.Float64}))
        shape = {"a": pl.UInt32, "b": pl.UInt32, "proposers": pl.List(pl.String), "score": pl.Float64}
        links = pl.DataFrame(schema=shape | {"outcome": pl.String, "evidence": evidence})
    ids = attach(places, "head", entities.select("head", "entity_id"))["entity_id"]
    return links.select(
        *(units["spelling"].gather(links[side]).alias(side) for side in "ab"),
        *(ids.gather(links[side]).alias(f"{side}_entity_id") for side in "ab"),
        "proposers", "score", "outcome", "evidence", a_unit="a", b_unit="b",
    )  # fmt: skip
