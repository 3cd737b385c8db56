"""Make one entity of the entries that are the same: by identifier, or by name and home page."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..cache import load
from ..frames import attach, flatten
from ..spelling.forms import key
from ..spelling.makers import address
from .build import weighted_means
from .store import ALIASES, CENTROIDS, ENTITIES


def unite(
    entities: pl.DataFrame, aliases: pl.DataFrame, one_source: bool = True
) -> tuple[pl.DataFrame, pl.DataFrame, np.ndarray]:
    """The united entities and aliases, and each entry's new number. The first entry gives name and identifier."""
    # A bare number means something only within its own registry.
    given = pl.when(one_source | ~pl.col("external_id").str.contains(r"^\d+$")).then("external_id")
    identifier = pl.coalesce(
        given.str.extract(r"(?i)(?:^|wikidata\.org/\w+/|^wd:|^wikidata:)(Q\d+)/?$"), address(given), given
    )
    # An identifier may itself be the home page.
    pages = flatten(entities.select("entity", page=pl.concat_list("urls", given)), "page").with_columns(
        address(pl.col("page"))
    )
    named = (
        aliases.filter(~pl.col("stated"))
        .select("entity", name=key(pl.col("spelling")))
        .join(pages.drop_nulls(), on="entity")
    )
    marks = pl.concat(
        [entities.select("entity", mark=identifier), named.select("entity", mark=pl.format("{} {}", "name", "page"))]
    )
    edges = marks.drop_nulls().select("entity", first=pl.col("entity").min().over("mark"))
    graph = coo_array(
        (np.ones(len(edges)), (edges["entity"].to_numpy(), edges["first"].to_numpy())), shape=(len(entities),) * 2
    )
    numbers = connected_components(graph, directed=False)[1] if len(entities) else np.zeros(0, np.int32)
    renumbered = pl.Series("entity", numbers, pl.UInt32)
    united = (
        entities.with_columns(renumbered)
        .group_by("entity", maintain_order=True)
        .agg(
            pl.col("name", "type", "external_id").drop_nulls().first(),
            pl.col("urls", "developers").list.explode(empty_as_null=False).unique(maintain_order=True),
        )
    )
    spellings = aliases.with_columns(renumbered.gather(aliases["entity"])).group_by("entity", "spelling")
    counted = spellings.agg(pl.col("mentions", "documents").sum(), pl.col("stated").all())
    return united.sort("entity").select(*ENTITIES), counted.select(*ALIASES).sort("entity", "spelling"), numbers


def combine(folders: list[Path]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Entities with their centroids, and aliases. Nothing is embedded again."""
    entities, aliases, count = [], [], 0
    for folder in folders:
        part = load(folder / "entities.parquet")
        if len(part) or not entities:
            entities = [*(kept for kept in entities if len(kept)), part.with_columns(pl.col("entity") + count)]
            aliases.append(load(folder / "aliases.parquet").with_columns(pl.col("entity") + count))
            count += len(part)
    every, names = pl.concat(entities), pl.concat(aliases)
    united, spellings, numbers = unite(every, names, one_source=False)
    weights = attach(every.select("entity"), "entity", names.group_by("entity").agg(pl.col("mentions").sum().clip(1)))
    members = pl.DataFrame({"entity": numbers, "row": every["entity"], "weight": weights["mentions"]})
    return united.with_columns(
        weighted_means(members, every[c], len(united)).alias(c) for c in CENTROIDS.values()
    ), spellings
