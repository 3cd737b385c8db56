"""The mention table that every reader produces."""

import polars as pl

RELATION = pl.Struct(
    {"mention": pl.String, "type": pl.String, "start": pl.Int64, "end": pl.Int64, "mention_id": pl.String}
)

# The user's other columns follow these.
MENTIONS = pl.Schema(
    {
        "mention_id": pl.String,
        "source_id": pl.String,
        "corpus": pl.String,
        "mention": pl.String,
        "type": pl.String,
        "docid": pl.String,
        "date": pl.String,  # ISO 8601, as exact as the input: 2012, 2012-03 or 2012-03-04
        "sentence": pl.String,
        "start": pl.Int64,
        "end": pl.Int64,
        "relations": pl.List(RELATION),
    }
)

# Working columns, never published. Their prefix keeps them clear of the user's.
FILE, LINE, PMCID, DOI, DOCUMENT = WORKING = ("__file", "__line", "__pmcid", "__doi", "__document")

RESULT_COLUMNS = ("entity_id", "reason", "score", "linked_to")


def coarse_type(kind: pl.Expr) -> pl.Expr:
    return kind.str.split("_").list.first()


def related(*kinds: str) -> pl.Expr:
    """The texts of a mention's relations of these kinds."""
    relation = pl.element().struct
    return pl.col("relations").list.eval(relation.field("mention").filter(relation.field("type").is_in(kinds)))
