"""Give each mention, alias and statement the sense of its name. Nearly all have the one sense ""."""

from collections import defaultdict
from typing import NamedTuple

import polars as pl

from ..frames import attach
from ..kb.store import KB
from ..schema import coarse_type
from ..spelling.letters import abbreviates
from .claims import entity_clues
from .senses import DEVELOPER, LONG_FORM, URL, VERSION, Witness, find_senses


class Homonyms(NamedTuple):
    by_clue: pl.DataFrame  # core, kind, value, sense
    by_entity: pl.DataFrame  # core, entity, sense
    by_default: pl.DataFrame  # core, sense


def find_homonyms(spelled: pl.DataFrame, clues: pl.DataFrame, aliases: pl.DataFrame, kb: KB) -> Homonyms:
    """`clues` has `row`, `core`, `document`, `kind` and `value`."""
    claims = aliases.join(spelled, on="core", how="semi").select("core", "entity").unique()
    known = pl.concat([claims.join(entity_clues(kb), on="entity"), _known_long_forms(claims, aliases)])
    telling = pl.concat(part.select("core", "kind", "value") for part in (clues, known))
    varied = telling.filter(pl.col("kind").is_in([DEVELOPER, URL, LONG_FORM])).unique()
    suspects = pl.concat(
        [
            varied.filter(pl.len().over("core", "kind") > 1).select("core"),
            claims.filter(pl.len().over("core") > 1).select("core"),
        ]
    ).unique()
    together = pl.concat_str("kind", "value", separator="\t").unique().sort().alias("clues")
    given = clues.join(suspects, on="core", how="semi").filter(
        pl.col("kind").is_in([DEVELOPER, URL, LONG_FORM, VERSION])
    )
    given = given.filter((pl.col("kind") != VERSION).any().over("row", "core"))
    given = given.group_by("core", "row", "document").agg(together).group_by("core", "clues").agg("document")
    listed = attach(
        claims.join(suspects, on="core", how="semi"), ["core", "entity"], known.group_by("core", "entity").agg(together)
    )
    witnesses: dict[str, list[Witness]] = defaultdict(list)
    for core, texts, documents in given.iter_rows():
        witnesses[core].append(Witness(_clues(texts), frozenset(documents)))
    for core, entity, texts in listed.iter_rows():
        witnesses[core].append(Witness(_clues(texts or []), frozenset(), entity))
    found = {core: senses for core, group in witnesses.items() if (senses := find_senses(core, group))}

    def table(rows: list[tuple[object, ...]], **middle: type[pl.DataType]) -> pl.DataFrame:
        return pl.DataFrame(rows, {"core": pl.String, **middle, "sense": pl.String}, orient="row")

    return Homonyms(
        table(
            [(c, *clue, s) for c, f in found.items() for clue, s in f.of_clue.items()], kind=pl.String, value=pl.String
        ),
        table([(c, entity, s) for c, f in found.items() for entity, s in f.of_entity.items()], entity=pl.UInt32),
        table([(core, senses.default) for core, senses in found.items()]),
    )


def mention_senses(spelled: pl.DataFrame, clues: pl.DataFrame, aliases: pl.DataFrame, homonyms: Homonyms) -> pl.Series:
    """By the mention's own clues, else its document's, else the likeliest KB entity, else the leading sense."""
    told = clues.join(homonyms.by_clue, on=["core", "kind", "value"])
    own = told.group_by("row", "core").agg(own=pl.col("sense").min())
    nearby = told.group_by("core", "document").agg(nearby=pl.col("sense").min(), agreed=pl.col("sense").n_unique() == 1)
    table = spelled.join(homonyms.by_default, on="core").with_columns(coarse=coarse_type(pl.col("type")).fill_null(""))
    rivals = (
        aliases.join(homonyms.by_entity, on=["core", "entity"])
        .group_by("core", "sense")
        .agg(keys="key", kind=pl.col("type").first(), documents=pl.col("documents").sum())
    )
    options = table.select("core", "key", "coarse").unique().join(rivals, on="core")
    fitting = [
        pl.col("keys").list.contains(pl.col("key")),
        pl.col("kind").eq_missing(pl.col("coarse")),
        "documents",
        "sense",
    ]
    likeliest = (
        options.sort(fitting, descending=True).group_by("core", "key", "coarse").agg(likeliest=pl.col("sense").first())
    )
    table = attach(attach(table, ["row", "core"], own), ["core", "document"], nearby.filter("agreed"))
    table = attach(table, ["core", "key", "coarse"], likeliest)
    chosen = table.select("row", sense=pl.coalesce("own", "nearby", "likeliest", "sense"))
    return attach(spelled.select("row"), "row", chosen)["sense"].fill_null("")


def _clues(texts: list[str]) -> tuple[tuple[str, str], ...]:
    return tuple((kind, value) for kind, _, value in (text.partition("\t") for text in texts))


def _known_long_forms(claims: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
    phrases = aliases.filter(pl.col("words").str.count_matches("[ -]") >= 2).select(
        "entity", long="core", value="words"
    )
    pairs = claims.join(phrases, on="entity").filter(~pl.col("long").str.contains(pl.col("core"), literal=True))
    fits = pl.Series([abbreviates(*row) for row in pairs.select("core", "value").rows()], dtype=pl.Boolean)
    return pairs.filter(fits).select("core", "entity", kind=pl.lit(LONG_FORM), value="value")
