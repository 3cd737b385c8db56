"""From the merge's output to everything that a result holds."""

from typing import Generic, NamedTuple, TypeVar

import polars as pl

from ..frames import attach
from ..report.mentions import pack_result
from ..review.queue import review_queue
from ..schema import DOCUMENT
from . import tables
from .ids import Past, assign_ids

T = TypeVar("T")


class Tables(NamedTuple, Generic[T]):
    mentions: T
    entities: T
    counts: T
    names: T
    links: T
    ids: T
    changes: T
    review: T
    report: T  # one cell: the data of report.html
    totals: T  # one row, for run.json


class Grouped(NamedTuple, Generic[T]):
    corpus: T
    units: T
    members: T
    places: T
    links: T | None


def assemble(grouped: Grouped[pl.DataFrame], known: pl.DataFrame, past: Past | None) -> Tables[pl.DataFrame]:
    corpus, units, members, places, scored = grouped
    placed = tables.place_mentions(corpus, members, units, places).with_columns(corpus["docid"])
    entities, ledger, changes = assign_ids(tables.describe_entities(placed, known), placed, past)
    why = attach(placed, "head", entities.select("head", "entity_id")).select(
        "entity_id", "reason", "score", "linked_to"
    )
    published = corpus.drop(name for name in corpus.columns if name.startswith("__")).hstack(why)
    names = tables.describe_names(placed, units, entities)
    totals = {
        "mentions": len(corpus),
        "documents": corpus[DOCUMENT].n_unique(),
        "spellings": names["spelling"].n_unique(),
        "entities": len(entities),
        "entities_in_kb": placed.drop_nulls(["head", "kb"])["head"].n_unique(),
    }
    counts, links = tables.count_use(placed, entities), tables.describe_links(scored, units, places, entities)
    review, entities = review_queue(units, places, links, entities), entities.drop("head")
    report = pack_result(published, entities, counts, names, links, review, changes)
    return Tables(published, entities, counts, names, links, ledger, changes, review, report, pl.DataFrame([totals]))
