"""The definition table, from any table format or from VARAT's exports."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from ..errors import InputError
from ..ingest import papers
from ..ingest.corpus import by_role
from ..ingest.formats import read_raws
from ..ingest.headers import Roles
from ..ingest.sources import Source
from ..ingest.standard import problems_in
from ..schema import FILE, LINE
from ..settings import Format
from . import varat

ROLES = Roles(
    {
        "paper": "paper paper_id docid document doi pmcid",
        "definition": "definition description meaning",
        "id": "id definition_id",
        "symbol": "symbol variable",
        "context": "context sentence",
        "unit": "unit units",
        "concept": "concept",
    },
    required=("paper", "definition"),
)
COLUMNS = ["id", "paper", "symbol", "definition", "unit", "context"]
SCHEMA = pl.Schema({FILE: pl.String, LINE: pl.UInt32} | dict.fromkeys(ROLES.usual, pl.String))
MOST_CHARACTERS = {"definition": 2000, "symbol": 500, "unit": 200}


class Definitions(NamedTuple):
    table: pl.DataFrame  # ordered by paper and id, so that the order of the input never matters
    blank: pl.DataFrame  # file and line of the rows without a definition


def read_definitions(sources: list[Source], headers: Mapping[str, str], labels: bool = False) -> Definitions:
    """The `concept` column is left out unless `labels` asks for it."""
    roles, exports = ROLES.naming(headers), [source.path for source in sources if varat.is_export(source.path)]
    # VARAT keeps other files beside its exports.
    others = [s.path for s in sources if not any(s.path.is_relative_to(path.parent) for path in exports)]
    raws, problems = read_raws(others, roles)
    parts = [by_role(raw, roles) for raw in raws] + ([varat.read_exports(exports)] if exports else [])
    table = pl.concat([SCHEMA.to_frame(), *parts], how="diagonal")
    blank, table = table.filter(pl.col("definition").is_null()).select(FILE, LINE), table.drop_nulls("definition")
    problems += problems_in(table.filter(pl.col("paper").is_null()), pl.lit("the definition has no paper"))
    for name, most in MOST_CHARACTERS.items():
        long = table.filter(pl.col(name).str.len_chars() > most)
        problems += problems_in(long, pl.lit(f"the {name} is over {most:,} characters long"))
    paper = pl.col("paper")
    table = table.with_columns(paper=pl.coalesce(papers.pmcid(paper, bare=False), papers.doi(paper), paper))
    number = pl.int_range(1, pl.len() + 1).over("paper")
    table = table.with_columns(pl.coalesce("id", pl.format("{}/{}", "paper", number)))
    table = table.unique(COLUMNS, keep="first", maintain_order=True)
    again = table.filter(~pl.struct("paper", "id").is_first_distinct())
    problems += problems_in(again, pl.format("the id '{}' is already on a different definition of this paper", "id"))
    if problems:
        raise InputError(problems)
    if table["id"].n_unique() < len(table):
        table = table.with_columns(id=pl.format("{}:{}", "paper", "id"))
    return Definitions(table.select(COLUMNS + ["concept"] * labels).sort("paper", "id"), blank)


def text_in(form: Format) -> pl.Expr:
    """The published formats: the definition, then its symbol in brackets, then a full stop and its sentence."""
    symbol = (" (" + pl.col("symbol") + ")") if "S" in form else pl.lit(None)
    context = (". " + pl.col("context")) if "C" in form else pl.lit(None)
    return pl.concat_str("definition", symbol, context, ignore_nulls=True).alias("text")


def wording() -> pl.Expr:
    """A definition without its case, punctuation and articles. Pairs that still differ are "reworded"."""
    words = pl.col("definition").str.to_lowercase().str.extract_all(r"[\p{L}\p{N}]+")
    joined = words.list.eval(pl.element().filter(~pl.element().is_in(["a", "an", "the"]))).list.join(" ")
    return pl.coalesce(joined.replace("", None), "definition").alias("wording")


def pairs_across_papers(table: pl.DataFrame) -> int:
    return (len(table) ** 2 - sum(size**2 for size in table["paper"].value_counts()["count"])) // 2
