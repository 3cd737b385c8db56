"""From a reader's raw columns to the mention table."""

from typing import NamedTuple

import polars as pl

from ..errors import Problem
from ..frames import attach
from ..schema import DOI, FILE, LINE, MENTIONS, PMCID, RELATION, RESULT_COLUMNS
from . import limits, papers
from .dates import parse_dates
from .headers import Roles, plain

EVIDENCE = {"version": "Version", "developer": "Developer", "url": "URL", "language": "Language"}
# What people and programs write for "none". A name may be any of these; an identifier may not.
BLANKS = ["NA", "N/A", "n/a", "#N/A", "nan", "NaN", "None", "none", "null", "NULL", "-", "–", "?", "unknown"]
LABEL = "__label"
MOST_PROBLEMS = 1000


class Standardised(NamedTuple):
    table: pl.DataFrame
    nameless: pl.DataFrame  # file and line
    problems: list[Problem]


def text_of(raw: pl.DataFrame, header: str | None, identifier: bool = False) -> pl.Expr:
    """A column as trimmed text, null where blank or absent. A spreadsheet's 17.0 is the identifier 17."""
    if header is None or raw.schema[header].is_nested():
        return pl.lit(None, pl.String)
    # pl.col would read a header such as ^x$ or * as a pattern.
    column = pl.nth(raw.get_column_index(header))
    if is_float := raw.schema[header].is_float():
        column = column.fill_nan(None)
    text = column.cast(pl.String).str.strip_chars()
    text = text.str.replace(r"^(\d+)\.0$", "$1") if identifier or is_float else text
    return text.replace(["", *BLANKS] if identifier else [""], None)


def problems_in(rows: pl.DataFrame, cause: pl.Expr) -> list[Problem]:
    shown = rows.filter(pl.int_range(pl.len()).over(FILE) < MOST_PROBLEMS)
    return [Problem(*row) for row in shown.select(FILE, LINE, cause.alias("cause")).iter_rows()] if len(rows) else []


def standardise(raw: pl.DataFrame, roles: Roles) -> Standardised:
    """`raw` holds the rows of one or more files with the same columns."""
    found = roles.assign(raw.columns)
    raw = _with_twins_joined(raw, found)
    unnamed = text_of(raw, found["mention"]).is_null()
    nameless, raw = raw.filter(unnamed).select(FILE, LINE), raw.filter(~unnamed)
    table = raw.select(FILE, LINE, *_columns(raw, found))
    table = table.with_columns(_relations(raw, found, table["docid"], roles))
    table, problems = _with_dates(table)
    long = pl.col("mention").str.len_chars() > limits.NAME_CHARACTERS
    problems += problems_in(table.filter(long), pl.lit(f"the name is over {limits.NAME_CHARACTERS:,} characters long"))
    if "label" in found:
        table = table.with_columns(raw.select(text_of(raw, found["label"], True).alias(LABEL)))
    table, repeated = _without_repeats(table.hstack(_other_columns(raw, found)))
    return Standardised(table, nameless, problems + repeated)


def _with_twins_joined(raw: pl.DataFrame, found: dict[str, str]) -> pl.DataFrame:
    """JSON records may spell one key in two ways, such as "DOI" and "doi"."""
    for header in found.values():
        twins = [
            raw[name]
            for name in raw.columns
            if name.casefold() == header.casefold() and raw.schema[name] == raw.schema[header]
        ]
        if len(twins) > 1:
            raw = raw.with_columns(pl.coalesce(raw[header], *twins).alias(header))
    return raw


def _columns(raw: pl.DataFrame, found: dict[str, str]) -> list[pl.Expr]:
    def text(role: str) -> pl.Expr:
        return text_of(raw, found.get(role))

    def identifier(role: str) -> pl.Expr:
        return text_of(raw, found.get(role), identifier=True)

    def as_given(role: str) -> pl.Expr:
        is_text = role in found and raw.schema[found[role]] == pl.String
        return (pl.nth(raw.get_column_index(found[role])) if is_text else text(role)).alias(role)

    given_id = identifier("mention_id")
    # A plain "id" may name a paper or, in CZI's files, a spelling.
    if "mention_id" not in found and "curationlabel" not in map(plain, raw.columns):
        distinct = identifier("id").n_unique().over(FILE) == pl.len().over(FILE)
        given_id = pl.when(distinct).then(identifier("id")) if "id" in found else given_id
    position = pl.int_range(1, pl.len() + 1).over(FILE).cast(pl.String)
    made_id = pl.when(given_id.is_null().all()).then(position).otherwise("row-" + position)
    general = pl.coalesce(identifier("docid"), identifier("paper"))
    pmcid = pl.coalesce(papers.pmcid(text("pmcid"), bare=True), papers.pmcid(general, bare=False))
    doi = pl.coalesce(papers.doi(text("doi")), papers.doi(general))
    pmid = "PMID" + identifier("pmid").str.extract(r"(?i)^(?:pmid[:\s]*|\S*pubmed\S*/)?(\d+)/?$")
    # Rows that share any id of a paper share the others too.
    for role, other in (("docid", general), ("pmid", pmid)):
        if role in found and found.keys() & {"pmcid", "doi"}:
            pmcid, doi = (
                pl.coalesce(id, pl.when(other.is_not_null()).then(id.min().over(FILE, other))) for id in (pmcid, doi)
            )
    docid = pl.coalesce(identifier("docid"), pmcid, doi, pmid, general, identifier("pmcid"), identifier("doi"))
    return [
        pl.coalesce(given_id, made_id.over(FILE)).alias("source_id"),
        as_given("mention"),
        text("type").alias("type"),
        docid.alias("docid"),
        text("date").alias("date"),
        as_given("sentence"),
        *(identifier(edge).cast(pl.Int64, strict=False).alias(edge) for edge in ("start", "end")),
        pmcid.alias(PMCID),
        doi.alias(DOI),
    ]


def _relations(raw: pl.DataFrame, found: dict[str, str], docid: pl.Series, roles: Roles) -> pl.Series:
    """The relations that the input has, then its version, developer, URL and language fields."""
    given, fields = pl.lit([], pl.List(RELATION)), []
    kind = raw.schema.get(found.get("relations", ""))
    if isinstance(kind, pl.List) and isinstance(kind.inner, pl.Struct):
        has = kind.inner.to_schema()
        fitted = {
            name: (pl.element().struct.field(name) if name in has else pl.lit(None)).cast(dtype, strict=False)
            for name, dtype in RELATION.to_schema().items()
        }
        given = pl.col(found["relations"])
        given = (
            given
            if kind.inner == RELATION
            else given.list.eval(pl.struct(part.alias(name) for name, part in fitted.items()))
        ).fill_null([])
    for role, relation in EVIDENCE.items():
        if role in found and not (role == "url" and role not in roles.named and _is_paper_url(raw, found, docid)):
            text = text_of(raw, found[role]).replace(BLANKS, None)
            stated = pl.struct(mention=text, type=pl.lit(relation), start=None, end=None, mention_id=None)
            fields.append(pl.when(text.is_not_null()).then(stated.cast(RELATION)))
    relations = pl.concat_list(given, pl.concat_list(fields).list.drop_nulls()) if fields else given
    return raw.with_columns(__relations=relations)["__relations"].alias("relations")


def _is_paper_url(raw: pl.DataFrame, found: dict[str, str], docid: pl.Series) -> bool:
    """A column headed "url" is the paper's address if most papers give the same one for different names."""
    if plain(found["url"]) != "url":
        return False
    rows = raw.select(name=text_of(raw, found["mention"]).str.to_lowercase(), url=text_of(raw, found["url"]), doc=docid)
    documents = rows.drop_nulls().group_by("doc").agg(pl.col("name", "url").n_unique()).filter(pl.col("name") > 1)
    return 2 * (documents["url"] == 1).sum() > len(documents)


def _with_dates(table: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    distinct = table.drop_nulls("date").group_by(FILE).agg(pl.col("date").unique())
    if distinct.is_empty():
        return table, []
    rows = []
    for file, texts in distinct.iter_rows():
        parsed, wrong = parse_dates(texts)
        rows += [(file, text, parsed.get(text), wrong.get(text)) for text in texts]
    meanings = pl.DataFrame(rows, dict.fromkeys([FILE, "date", "iso", "wrong"], pl.String), orient="row")
    table = attach(table, [FILE, "date"], meanings)
    problems = problems_in(table.drop_nulls("wrong").unique([FILE, "date"], keep="first"), pl.col("wrong"))
    return table.with_columns(date="iso").drop("iso", "wrong"), problems


def _other_columns(raw: pl.DataFrame, found: dict[str, str]) -> pl.DataFrame:
    """The user's columns. One that has the name of a result column, and not its role, gets the suffix _input."""
    taken = {*MENTIONS, *RESULT_COLUMNS}
    replaced = {header for role, header in found.items() if role == header and role in MENTIONS}
    if not isinstance(raw.schema.get("relations"), pl.List):
        replaced.discard("relations")
    columns = []
    for column in raw.drop(FILE, LINE):
        name = column.name
        while name in taken or (name != column.name and name in raw.columns):
            name += "_input"
        if column.name not in replaced:
            columns.append(column.alias(name))
    return pl.DataFrame(columns)


def _without_repeats(table: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """A mention given twice counts once. One id on two different mentions is an error."""
    identity = [FILE, "source_id"]
    if table.select(identity).n_unique() == len(table):
        return table, []
    table = table.unique([*identity, "mention", "docid", "sentence", "start", "end"], keep="first", maintain_order=True)
    again = table.with_columns(__first=pl.col(LINE).first().over(identity)).filter(pl.col(LINE) != pl.col("__first"))
    cause = pl.format("the id '{}' is already on a different mention, on line {}", "source_id", "__first")
    return table, problems_in(again, cause)
