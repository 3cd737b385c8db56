"""One identity for a paper, however its PMCID or DOI is spelt."""

import polars as pl

from ..frames import attach
from ..schema import DOCUMENT, DOI, PMCID


def pmcid(text: pl.Expr, bare: bool) -> pl.Expr:
    """`bare`: the column is known to hold PMCIDs, so a number alone is one."""
    pattern = r"(?i)(?:^|[/:\s])pmc(?:id)?[\s:_-]*0*(\d+)(?:\.\d+)?/?$"
    number = text.str.extract(pattern)
    return "PMC" + (pl.coalesce(number, text.str.extract(r"^0*(\d+)(?:[.,]0+)?$")) if bare else number)


def doi(text: pl.Expr) -> pl.Expr:
    unescaped = text.str.to_lowercase().str.replace_many({"%2f": "/", "%28": "(", "%29": ")"})
    return unescaped.str.extract(r"^(?:doi[:\s]*|info:doi/|\S*doi\.org/)?(10\.\d{4,9}/\S+?)[/.]?$")


def with_documents(table: pl.DataFrame) -> pl.DataFrame:
    """Add the document that each mention counts under. Without any document id, a mention is its own."""
    known = table.drop_nulls([PMCID, DOI]).group_by(DOI).agg(__by_doi=pl.col(PMCID).min())
    identity = pl.coalesce(PMCID, "__by_doi", DOI, "docid", "mention " + pl.col("mention_id"))
    return attach(table, DOI, known).with_columns(identity.alias(DOCUMENT)).drop("__by_doi")
