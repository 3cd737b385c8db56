"""The pairs that are looked at: near in the embedding space, or with one symbol. Never all pairs."""

import polars as pl

from ..embed.store import vectors_of
from ..frames import attach
from ..neighbours import Neighbours

LOOKED_AT = 300_000
NEIGHBOURS = (8, 60)


def find_pool(table: pl.DataFrame, embedded: pl.DataFrame) -> pl.DataFrame:
    """Rows of `a` < `b`, positions in `table`, from different papers and without conflicting units."""
    reach = min(max(LOOKED_AT // len(table), NEIGHBOURS[0]), NEIGHBOURS[1])
    texts = table.group_by("text_id").agg(pl.col("text").first()).sort("text_id")
    vectors = vectors_of(texts["text"], embedded)
    near = Neighbours(vectors).search(vectors, reach + 1).select(x="query", y="found")
    same = texts.select(x="text_id", y="text_id")
    symbols = table.select(x="symbol_id", y="symbol_id").drop_nulls().unique()
    pairs = pl.concat(
        [
            _expand(pl.concat([near, same]), table, "text_id", "symbol_id", reach),
            _expand(symbols, table, "symbol_id", "text_id", reach // 2),
        ]
    )
    pairs = pairs.select(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b")).unique().sort("a", "b")
    paper, dimension = ([table[name].gather(pairs[side]) for side in "ab"] for name in ("paper_id", "dimension"))
    return pairs.filter((paper[0] != paper[1]) & (dimension[0] == dimension[1]).fill_null(True))


def _expand(groups: pl.DataFrame, table: pl.DataFrame, by: str, then: str, reach: int) -> pl.DataFrame:
    """From pairs of groups to pairs of their members.

    Where groups are large, a member meets only those at about its own rank, which still leaves a group connected.
    """
    members = table.select(by, then).with_row_index("row").drop_nulls(by).sort(by, then, "row").with_row_index("at")
    spans = members.group_by(by).agg(first=pl.col("at").min().cast(pl.Int64), size=pl.len().cast(pl.Int64))
    groups = groups.select(x=pl.min_horizontal("x", "y"), y=pl.max_horizontal("x", "y")).unique()
    for side in "xy":
        groups = attach(groups, side, spans.rename({by: side, "first": f"{side}_first", "size": f"{side}_size"}))
    rows = groups.with_columns(rank=pl.int_ranges("x_size")).explode("rank")
    # The work is shared out, so that many repeated texts cannot make it quadratic.
    own = pl.col("x") == pl.col("y")
    width = (
        pl.when(own)
        .then(reach)
        .otherwise(max(1, min(reach, 2 * LOOKED_AT // max(len(rows), 1))))
        .clip(upper_bound=pl.col("y_size"))
    )
    start = (pl.col("rank") * pl.col("y_size") // pl.col("x_size") - width // 2).clip(0, pl.col("y_size") - width)
    rows = rows.select(
        a=pl.col("x_first") + pl.col("rank"),
        b=pl.int_ranges(pl.col("y_first") + start, pl.col("y_first") + start + width),
    )
    rows = rows.explode("b")
    return pl.DataFrame({side: members["row"].gather(rows[side]) for side in "ab"})
