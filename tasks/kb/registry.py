"""A user's registry of software, as a draft KB."""

import polars as pl

from ..errors import InputError
from ..frames import flatten
from ..ingest import limits
from ..ingest.formats import read_raws
from ..ingest.headers import Roles, plain
from ..ingest.sources import Source
from ..ingest.standard import BLANKS, problems_in, text_of
from ..schema import FILE, LINE
from ..spelling.forms import forms
from .build import Draft
from .combine import unite
from .store import ALIASES, CENTROIDS, ENTITIES, TEXTS

ROLES = Roles(
    {
        "name": "name software_name software package item_label label title tool",
        "aliases": "aliases alias synonyms other_names alternative_names item_alt_label alt_label also_known_as",
        "identifier": "identifier external_id id biotools_id biotools_curie qid wikidata wikidata_id item rrid",
        "url": "url urls homepage home_page website official_website link",
        "developer": "developer developers developer_label vendor publisher",
        "type": "type",
    },
    required=("name",),
)


def draft_from_registry(sources: list[Source], headers: dict[str, str]) -> Draft:
    roles = ROLES.naming(headers)
    raws, problems = read_raws([source.path for source in sources], roles)
    parts = [_entries(raw, roles.assign(raw.columns)) for raw in raws]
    for part in parts:
        long = part.filter(pl.col("names").list.eval(pl.element().str.len_chars()).list.max() > limits.NAME_CHARACTERS)
        problems += problems_in(long, pl.lit(f"a name is over {limits.NAME_CHARACTERS:,} characters long"))
    if problems:
        raise InputError(problems)
    empty = ENTITIES.to_frame().drop("entity").with_columns(names=pl.lit(None, TEXTS))
    entries = pl.concat([empty, *(part.select(empty.columns) for part in parts)])
    entries = entries.sort("name", "external_id", pl.col("urls").list.first()).with_row_index("entity")
    aliases = flatten(entries.select("entity", spelling="names"), "spelling").with_columns(
        mentions=0, documents=0, stated=False
    )
    entities, aliases, _ = unite(entries.select(*ENTITIES), aliases.cast(ALIASES))
    # A registry has no mentions, so its names stand for the published method's contexts too.
    texts = (
        aliases.join(forms(aliases["spelling"]), on="spelling")
        .select("entity", text=pl.col("words").str.to_lowercase())
        .unique()
    )
    texts = pl.concat(texts.with_columns(method=pl.lit(method), weight=1) for method in CENTROIDS)
    return Draft(entities, aliases, texts.sort(pl.all()))


def _entries(raw: pl.DataFrame, found: dict[str, str]) -> pl.DataFrame:
    def listed(role: str, separators: str, fallback: str | None = None) -> pl.Expr:
        """A list column as it is. A text is cut at its separators or, if it has none, at the fallback."""
        if raw.schema.get(found.get(role, "")) == TEXTS:
            parts = pl.nth(raw.get_column_index(found[role]))
        else:
            text = text_of(raw, found.get(role)).replace(BLANKS, None)
            cut = text.str.replace_all(separators, "\n")
            parts = (
                pl.when(cut.str.contains("\n")).then(cut).otherwise(text.str.replace_all(fallback, "\n"))
                if fallback
                else cut
            ).str.split("\n")
        return parts.list.eval(pl.element().str.strip_chars().replace("", None).drop_nulls()).fill_null([])

    name = text_of(raw, found["name"])
    return raw.select(
        FILE,
        LINE,
        name=name,
        type=pl.lit("PlugIn") if plain(found["name"]) == "package" else text_of(raw, found.get("type")),
        external_id=text_of(raw, found.get("identifier"), identifier=True),
        urls=listed("url", r"[|;\s]+|,\s+"),
        developers=listed("developer", r"[|;]"),
        names=pl.concat_list(name, listed("aliases", r"[|;]", ",")),
    ).drop_nulls("name")
