"""Pairs that are worth scoring. Every look-up is by hash, so the work is linear in the number of names."""

from collections.abc import Iterator

import polars as pl

from ..spelling.letters import content_words, initials
from ..spelling.words import EDITION, GENERIC, MARKS
from .alignment import runs, tokens
from .lexicon import Lexicon, Name

# A pair that several propose is credited to the first of them.
PROPOSERS = ("same core", "stated", "stem", "same words", "part", "typo", "initials", "url", "kb centroid", "hdbscan")
PAIRS = pl.Schema({"a": pl.UInt32, "b": pl.UInt32, "proposer": pl.String})
ENDINGS = tuple(sorted(MARKS | EDITION | GENERIC))
TYPO_LENGTHS = (4, 40)
CROWD = 12


def by_spelling(lexicon: Lexicon) -> pl.DataFrame:
    """Stems, parts and initials of each name that are names themselves."""
    rows = [
        (name.unit, found.unit, proposer)
        for name in lexicon.names.values()
        for proposer, core in _reductions(name)
        if (found := lexicon.by_core.get(core))
    ]
    return pl.DataFrame(rows, PAIRS, orient="row")


def _reductions(name: Name) -> Iterator[tuple[str, str]]:
    core = name.core
    stem = core.rstrip("0123456789")
    # Some of the digits may belong to the name, and the rest to a citation.
    for end in range(len(stem), min(len(core), len(stem) + 3)):
        yield "stem", core[:end]
    if stem.endswith(ENDINGS):
        yield from (("stem", stem.removesuffix(ending)) for ending in ENDINGS if stem.endswith(ending))
    if len(parts := tokens(name.words)) > 1:
        for _, _, run in runs(parts):
            yield "part", run
        yield from (("initials", letters) for letters in initials(name.words) if len(letters) > 2)


def by_bucket(heads: pl.DataFrame) -> pl.DataFrame:
    """Names that share a stem, their words, a URL, or a spelling with one letter left out."""
    core, length = pl.col("core"), pl.col("core").str.len_chars()
    table = heads.select("unit", "weight", "core")
    phrases = heads.filter(pl.col("words").str.contains(" "))
    wordings = pl.Series([wording(words) for words in phrases["words"]], dtype=pl.String)
    sized = table.filter(length.is_between(*TYPO_LENGTHS))
    dropped = sized.with_columns(at=pl.int_ranges(length + 1)).explode("at")
    buckets = {
        "stem": table.filter(core.str.contains(r"\D\D\d+$")).with_columns(bucket=core.str.replace(r"\d+$", "")),
        "same words": phrases.with_columns(bucket=wordings),
        "url": heads.select("unit", "weight", bucket="urls").explode("bucket", empty_as_null=False),
        "typo": dropped.with_columns(bucket=(core.str.head(pl.col("at")) + core.str.slice(pl.col("at") + 1)).hash()),
    }
    return pl.concat(_to_commonest(rows, proposer) for proposer, rows in buckets.items())


def wording(words: str) -> str:
    """The same for names that differ in function words, plurals and word order."""
    return " ".join(sorted(word.removesuffix("s") if len(word) > 3 else word for word in content_words(words)))


def _to_commonest(rows: pl.DataFrame, proposer: str) -> pl.DataFrame:
    shared = rows.select("unit", "weight", "bucket").filter(pl.col("bucket").is_duplicated())
    ordered = shared.sort("weight", "unit", descending=[True, False])
    return ordered.select(a="unit", b=pl.col("unit").first().over("bucket"), proposer=pl.lit(proposer))


def by_closeness(matches: pl.DataFrame, clusters: pl.DataFrame, headed: pl.DataFrame) -> pl.DataFrame:
    """The aliases of the nearest KB centroids, and within an HDBSCAN cluster the nearest and the commonest name."""
    known = headed.drop_nulls("kb").sort("weight", "unit", descending=True).group_by("kb").head(CROWD)
    near = matches.join(known.select(entity="kb", b="unit"), on="entity")
    weighed = clusters.join(headed.select("unit", "weight"), on="unit").rename({"cluster": "bucket"})
    return pl.concat(
        [
            near.select(a="unit", b="b", proposer=pl.lit("kb centroid")),
            clusters.select(a="unit", b="nearest", proposer=pl.lit("hdbscan")),
            _to_commonest(weighed, "hdbscan"),
        ]
    )
