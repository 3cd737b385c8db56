"""The published filter's verdicts: a pair is kept if it lies within one cluster or, by policy, has a noise point."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..embed.store import vectors_of
from ..errors import SamewareError
from ..settings import Noise
from ..vectors import cosines

LEAST_DEFINITIONS, MOST_PAIRS = 5, 20_000_000
Labels = NDArray[np.int64]


def keeps(labels: Labels, noise: Noise, a: NDArray[np.integer], b: NDArray[np.integer]) -> NDArray[np.bool_]:
    return np.where((labels[a] < 0) | (labels[b] < 0), noise == "unknown", labels[a] == labels[b])


def kept_by_paper(labels: Labels, noise: Noise, paper: NDArray[np.integer]) -> NDArray[np.int64]:
    """For each paper, its kept pairs with other papers, counted without listing them."""
    clustered = labels >= 0
    cell = np.unique(labels * (paper.max() + 1) + paper, return_inverse=True, return_counts=True)
    partners = np.where(clustered, np.bincount(labels + 1)[labels + 1] - cell[2][cell[1]], 0)
    if noise == "unknown":
        noisy = np.bincount(paper, ~clustered)
        partners = partners + np.where(clustered, noisy.sum() - noisy[paper], len(paper) - np.bincount(paper)[paper])
    return np.bincount(paper, partners).astype(np.int64)


def kept_pairs(table: pl.DataFrame, noise: Noise, embedded: pl.DataFrame) -> pl.DataFrame:
    """`table` has `text` and `cluster`. The method does not judge: the score is the cosine, with no verdict."""
    rows = table.select("cluster", paper=pl.col("paper").rank("dense") - 1).with_row_index("a")
    count = kept_by_paper(rows["cluster"].to_numpy(), noise, rows["paper"].to_numpy().astype(np.int64)).sum() // 2
    if count > MOST_PAIRS:
        cause = f"the published filter would keep {count:,} pairs, over the limit of {MOST_PAIRS:,}"
        raise SamewareError(f"{cause}; use --noise non-equivalent or --method evidence")
    left, right = rows.lazy(), rows.lazy().rename({"a": "b", "paper": "other", "cluster": "theirs"})
    parts = [
        left.filter(pl.col("cluster") >= 0)
        .join(right, left_on="cluster", right_on="theirs")
        .filter(pl.col("paper") < pl.col("other"))
    ]
    if noise == "unknown":
        crossed = left.filter(pl.col("cluster") < 0).join(right, how="cross")
        parts.append(
            crossed.filter(pl.col("paper") != pl.col("other"), (pl.col("theirs") >= 0) | (pl.col("a") < pl.col("b")))
        )
    pairs = pl.concat(
        part.select(a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b")) for part in parts
    ).collect()
    score = cosines(vectors_of(table["text"], embedded), pairs["a"].to_numpy(), pairs["b"].to_numpy())
    return pairs.with_columns(score=score, equivalent=pl.lit(None, pl.Boolean)).sort(
        "score", "a", "b", descending=[True, False, False]
    )
