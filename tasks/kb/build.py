"""A KB from labelled mentions. It starts as a draft, which lacks only its centroids."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import coo_array

from ..frames import attach, commonest, ranked
from ..schema import DOCUMENT, coarse_type
from ..spelling.context import context
from ..spelling.display import display_names
from ..spelling.forms import forms
from ..spelling.stated import other_names, relations_of
from ..vectors import to_column, to_matrix
from .store import ALIASES, CENTROIDS, ENTITIES

MOST_EVIDENCE = 20


class Draft(NamedTuple):
    entities: pl.DataFrame
    aliases: pl.DataFrame
    texts: pl.DataFrame  # entity, text, weight, and the method whose centroid the text goes into


def draft_from_mentions(mentions: pl.DataFrame) -> Draft:
    """`mentions` has a `cluster` column (null: left out), and may have `external_id`."""
    table = mentions.drop_nulls("cluster")
    # Numbered by content, so that the order of the labels does not matter.
    first = pl.col("mention_id").min().over("cluster")
    table = table.with_columns(entity=first.rank("dense") - 1, spelling=pl.col("mention")).with_row_index("row")
    table = attach(table, "spelling", forms(table["spelling"]))
    relations = relations_of(table)
    owner = table.select("row", "entity", DOCUMENT)
    stated = attach(other_names(table, relations).filter("fit"), "row", owner).rename({"other": "spelling"})
    seen = _aliases(table, stated=False)
    aliases = pl.concat([seen, _aliases(stated, stated=True).join(seen, on=["entity", "spelling"], how="anti")])
    evidence = attach(relations, "row", owner)

    def listed(kind: str, name: str) -> pl.DataFrame:
        values = ranked(evidence.filter(kind=kind), "entity", "value")
        return values.select("entity", pl.col("value").list.head(MOST_EVIDENCE).alias(name))

    entities = attach(
        display_names(table.with_columns(mentions=1), "entity").sort("entity"),
        "entity",
        commonest(table.select("entity", type=coarse_type(pl.col("type"))), "entity", "type"),
        commonest(
            table.select("entity", external_id=table.get_column("external_id", default=None)), "entity", "external_id"
        ),
        listed("URL", "urls"),
        listed("Developer", "developers"),
    ).with_columns(pl.col("urls", "developers").fill_null([]))
    page = pl.col("external_id").cast(pl.String).str.extract(r"^(https?://.+)")
    entities = entities.with_columns(pl.concat_list("urls", page).list.drop_nulls().list.unique(maintain_order=True))
    names = table.filter(~pl.col("vague") | pl.col("vague").all().over("entity"))
    texts = pl.concat(
        [
            names.select("entity", text=pl.col("words").str.to_lowercase(), method=pl.lit("evidence")),
            table.select("entity", text=context(), method=pl.lit("paper")),
        ]
    )
    weighted = texts.group_by("entity", "text", "method").len("weight").sort("entity", "text", "method")
    return Draft(entities.select(*ENTITIES).cast(ENTITIES), aliases.cast(ALIASES), weighted)


def with_centroids(entities: pl.DataFrame, texts: pl.DataFrame, embedded: pl.DataFrame) -> pl.DataFrame:
    """Each centroid is the mean of its members' vectors, at unit length."""
    for method, column in CENTROIDS.items():
        part = texts.filter(method=method)
        members = part.with_columns(row=embedded["text"].search_sorted(part["text"]))
        entities = entities.with_columns(weighted_means(members, embedded["vector"], len(entities)).alias(column))
    return entities


def weighted_means(members: pl.DataFrame, vectors: pl.Series, count: int) -> pl.Series:
    """`members` has rows of `entity`, `row` (in `vectors`) and `weight`."""
    entity, row, weight = (members[name].to_numpy() for name in ("entity", "row", "weight"))
    matrix = coo_array((weight.astype(np.float32), (entity, row)), shape=(count, len(vectors)))
    return to_column(matrix.tocsr() @ to_matrix(vectors))


def _aliases(table: pl.DataFrame, stated: bool) -> pl.DataFrame:
    counted = table.group_by("entity", "spelling").agg(mentions=pl.len(), documents=pl.col(DOCUMENT).n_unique())
    return counted.with_columns(stated=stated)
