"""Which aliases of the KB may claim the mentions of this corpus."""

import polars as pl

from ..frames import attach, commonest, flatten
from ..kb.store import KB
from ..spelling.makers import PACKAGE_INDEX, address, developer_marks, site_marks
from ..spelling.words import HOSTING, zipf
from .senses import DEVELOPER, URL


def entity_clues(kb: KB) -> pl.DataFrame:
    """Rows of `entity`, `kind` and `value`."""
    developers = flatten(kb.entities.select("entity", kind=pl.lit(DEVELOPER), value="developers"), "value")
    urls = flatten(kb.entities.select("entity", kind=pl.lit(URL), value="urls"), "value")
    return pl.concat([developers, urls.with_columns(value=address(pl.col("value"))).drop_nulls()])


def trusted_aliases(kb: KB, spelled: pl.DataFrame, clues: pl.DataFrame) -> pl.DataFrame:
    """An alias that was seen in labelled mentions always counts.

    One that a registry merely lists must be distinctive, or be borne out.
    """
    aliases = attach(kb.aliases, "entity", kb.entities.select("entity", "type")).with_columns(
        attested=pl.col("mentions") > 0
    )
    aliases = aliases.filter(~pl.col("vague") | (pl.col("attested") & (pl.col("words") != pl.col("key"))))
    # Where claims of different strength meet on a name, the strongest stands alone.
    strength = 2 * pl.col("attested").cast(pl.Int8) + (~pl.col("stated")).cast(pl.Int8)
    aliases = aliases.filter(strength == strength.max().over("core"))
    listed = aliases.filter(~pl.col("attested"))
    if listed.is_empty():
        return aliases
    listed = listed.with_columns(
        zipf=pl.Series([max(zipf(core), _phrase_zipf(words)) for core, words in listed.select("core", "words").rows()]),
        rivals=pl.col("entity").n_unique().over("key") > 1,
    )
    distinctive = (pl.col("zipf") == 0) & (pl.col("core").str.len_chars() > 3) & ~pl.col("rivals")
    made = clues.filter(kind=DEVELOPER)["core"].unique().implode()
    listed = listed.with_columns(distinctive=distinctive)
    distinctive &= ~pl.col("core").is_in(made)
    doubtful = listed.filter(~distinctive)
    borne_out = _borne_out(doubtful, kb, spelled.join(doubtful, on="core", how="semi"), clues)
    kept = [aliases.filter("attested"), listed.filter(distinctive), borne_out]
    return pl.concat(part.select(aliases.columns) for part in kept)


def _phrase_zipf(words: str) -> float:
    """Two everyday words in lower case, such as "image analysis", are no more a name than one is."""
    parts = words.split()
    return min(map(zipf, parts)) if len(parts) == 2 and words.islower() else 0.0


def _borne_out(doubtful: pl.DataFrame, kb: KB, spelled: pl.DataFrame, clues: pl.DataFrame) -> pl.DataFrame:
    hosted = pl.col("type").str.starts_with("PlugIn").fill_null(False) | pl.col(
        "spelling"
    ).str.to_lowercase().str.contains(rf"\b(?:{'|'.join(sorted(HOSTING))})\b") & ~pl.col("spelling").str.contains(
        "(?i)software|statistic"
    )
    pairs = pl.struct("kind", "value").unique()
    usage = attach(
        spelled.group_by("core").agg(hosted=hosted.mean()),
        "core",
        commonest(spelled.select("core", usual="words"), "core", "usual"),
        clues.join(spelled.select("row", "core"), on="row").group_by("core").agg(theirs=pairs),
    )
    table = attach(doubtful.join(usage, on="core"), "entity", entity_clues(kb).group_by("entity").agg(ours=pairs))
    return table.filter(pl.Series([_is_borne_out(row) for row in table.iter_rows(named=True)], dtype=pl.Boolean))


def _is_borne_out(alias: dict) -> bool:
    core = alias["core"]
    ours, theirs = ([(clue["kind"], clue["value"]) for clue in alias[side] or []] for side in ("ours", "theirs"))

    def marks(clues: list[tuple[str, str]]) -> set[str]:
        readers = {DEVELOPER: developer_marks, URL: site_marks}
        return {mark for kind, value in clues if kind in readers for mark in readers[kind](value, core)}

    if set(ours) & set(theirs) or marks(ours) & marks(theirs):
        return True
    is_package = alias["type"] == "PlugIn" or any(kind == URL and PACKAGE_INDEX.search(value) for kind, value in ours)
    # Papers name the developer of a program, and seldom that of a package.
    has_maker = any(kind == DEVELOPER for kind, _ in theirs)
    if alias["rivals"] or (is_package and has_maker and alias["hosted"] < 0.5):
        return False
    if alias["distinctive"]:
        return True
    # The name is a word, short, or famous. It must be spelt exactly so, with no sign of another maker.
    words, everyday = alias["words"], alias["zipf"] >= 3 or len(core) < 4
    if words != alias["usual"] or (marks(theirs) and (is_package or marks(ours))):
        return False
    plain = words.isalpha() and (words.istitle() or words.islower() or words.isupper())
    if is_package:
        return alias["hosted"] >= 0.5 or (not everyday and not plain and words[0].islower())
    return not everyday and not plain
