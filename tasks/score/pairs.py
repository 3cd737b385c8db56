"""Gather every proposed pair, once, and describe it."""

import polars as pl

from ..frames import attach, flatten
from ..vectors import cosines
from . import propose
from .features import form_features, frequency_features, maker_features
from .lexicon import Lexicon, pool, with_heads
from .scorer import FEATURES

NOTES = pl.Schema({"pair": pl.UInt32, "feature": pl.Enum(FEATURES), "value": pl.Float64})
USUAL_COSINE = 0.7


def propose_pairs(
    headed: pl.DataFrame, heads: pl.DataFrame, lexicon: Lexicon, statements: pl.DataFrame, close: pl.DataFrame
) -> pl.DataFrame:
    """Rows of `a`, which would join `b`, and their `proposers`. Beyond its core, its head speaks for a name."""
    head_of = headed.select("unit", "head")
    stated = statements.select(a="long", b="short", proposer=pl.lit("stated"), stated="documents", fit="fit")
    found = pl.concat([stated, propose.by_spelling(lexicon), propose.by_bucket(heads), close], how="diagonal")
    for side in "ab":
        found = found.join(head_of, left_on=side, right_on="unit").drop(side).rename({"head": side})
    # The rarer name joins the commoner, the longer the shorter, and any name a KB entity.
    order = heads.sort(pl.col("kb").is_not_null(), "weight", -pl.col("core").str.len_chars().cast(pl.Int32), "unit")
    order = order.select("unit", "kb", "core").with_row_index("rank")
    for side in "ab":
        found = found.join(order.rename(lambda name, side=side: side if name == "unit" else f"{side}_{name}"), on=side)
    found = found.filter(pl.col("a_core") != pl.col("b_core"), pl.col("a_kb").is_null() | pl.col("b_kb").is_null())
    upward = pl.col("a_rank") < pl.col("b_rank")
    found = found.with_columns(a=pl.when(upward).then("a").otherwise("b"), b=pl.when(upward).then("b").otherwise("a"))
    own = headed.filter(pl.col("unit") != pl.col("head"), pl.col("kb").is_null())
    found = pl.concat([found, own.select(a="unit", b="head", proposer=pl.lit("same core"))], how="diagonal")
    proposers = pl.col("proposer").cast(pl.Enum(propose.PROPOSERS)).unique().sort().cast(pl.String)
    return found.group_by("a", "b").agg(pl.col("stated").sum(), pl.col("fit").any(), proposers=proposers).sort("a", "b")


def describe_pairs(pairs: pl.DataFrame, heads: pl.DataFrame, lexicon: Lexicon, cosine: pl.Series) -> pl.DataFrame:
    """Rows of `pair` (its position), `feature` and `value`, for the features that are not zero."""
    notes = []
    rows = pairs.select("a", "b", "stated", "fit").with_columns(cosine, _share_a_document(pairs, heads)).iter_rows()
    for number, (a, b, stated, fit, closeness, together) in enumerate(rows):
        found = {"same_core": 1.0}
        if a in lexicon.names:
            first, second = lexicon.names[a], lexicon.names[b]
            found = form_features(first, second, lexicon, met=stated > 0 or together >= 0.5)
            found |= frequency_features(first, second, found) | maker_features(first, second, lexicon)
            found["same_document"] = together
            # One wrong letter changes every token, so there the embedding says something else.
            found["typo_cosine" if "typo" in found else "cosine"] = 0 if closeness is None else closeness - USUAL_COSINE
            if stated:
                found |= {"stated": 1, "stated_letters_fit": fit, "stated_again": stated > 1}
        notes += [(number, feature, float(value)) for feature, value in found.items() if value]
    return pl.DataFrame(notes, NOTES, orient="row")


def find_pairs(
    units: pl.DataFrame,
    statements: pl.DataFrame,
    matches: pl.DataFrame,
    clusters: pl.DataFrame,
    embedded: pl.DataFrame,
    centroids: pl.Series | None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The proposed pairs and the notes on them."""
    headed = with_heads(units)
    heads = pool(headed)
    lexicon = Lexicon(heads)
    pairs = propose_pairs(headed, heads, lexicon, statements, propose.by_closeness(matches, clusters, headed))
    return pairs, describe_pairs(pairs, heads, lexicon, _cosines(pairs, units, embedded, centroids))


def describe_commonest(units: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The pair of the two commonest cores, proposed or not, and the notes on it but for the cosine."""
    heads = (
        pool(with_heads(units))
        .sort("weight", "unit", descending=True)
        .unique("core", keep="first", maintain_order=True)
    )
    pairs = heads.select(a=pl.col("unit").shift(-1), b="unit", stated=0, fit=False).drop_nulls().head(1)
    return pairs, describe_pairs(pairs, heads, Lexicon(heads), pl.repeat(None, len(pairs), eager=True).alias("cosine"))


def _cosines(
    pairs: pl.DataFrame, units: pl.DataFrame, embedded: pl.DataFrame, centroids: pl.Series | None
) -> pl.Series:
    """A name that the KB settled is not embedded; its entity's centroid stands in."""
    if pairs.is_empty():
        return pl.Series("cosine", [], pl.Float64)
    vectors = embedded["vector"] if centroids is None else pl.concat([embedded["vector"], centroids])
    own = embedded["text"].search_sorted(units["text"])
    position = units.select(
        pl.when(pl.col("text").is_null()).then(pl.col("kb") + len(embedded)).otherwise(own)
    ).to_series()
    return pl.Series("cosine", cosines(vectors, *(position.gather(pairs[side]).to_numpy() for side in "ab")))


def _share_a_document(pairs: pl.DataFrame, heads: pl.DataFrame) -> pl.Series:
    """The share of `a`'s documents that also name `b`: two common names always meet somewhere."""
    places = flatten(heads.select("unit", "documents"), "documents")
    met = pairs.select("a", "b").join(places.rename({"unit": "a"}), on="a")
    met = met.join(places.rename({"unit": "b"}), on=["b", "documents"], how="semi").group_by("a", "b").len()
    table = attach(attach(pairs, ["a", "b"], met), "a", heads.select(a="unit", total=pl.col("documents").list.len()))
    return (table["len"] / table["total"]).fill_null(0).alias("together")
