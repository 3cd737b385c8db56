"""A grouping against labels: the scores, and the largest errors by name."""

from dataclasses import dataclass

import polars as pl

from ..frames import attach, commonest
from .metrics import Scores, score, without_gold_singletons

SHOWN_ERRORS, SHOWN_PARTS = 10, 6


@dataclass(frozen=True)
class Mistake:
    """A cluster that the other side divides: the name and size of each part, largest first."""

    misplaced: int
    parts: list[tuple[str, int]]


@dataclass(frozen=True)
class Evaluation:
    mentions: int
    all_mentions: Scores
    without_gold_singletons: Scores
    wrong_merges: list[Mistake]
    wrong_splits: list[Mistake]

    @property
    def conll(self) -> float:
        return self.all_mentions.conll


def compare(mentions: pl.DataFrame) -> Evaluation:
    """`mentions` has the columns `mention`, `gold` and `predicted`."""
    cells = mentions.with_columns(cell=pl.col("gold").cast(pl.UInt64) * 2**32 + pl.col("predicted"))
    sizes = cells.group_by("cell", "gold", "predicted").len()
    parts = attach(sizes, "cell", commonest(cells, "cell", "mention")).sort("len", "mention", descending=[True, False])
    return Evaluation(
        len(mentions),
        score(mentions),
        score(without_gold_singletons(mentions)),
        _mistakes(parts, "predicted"),
        _mistakes(parts, "gold"),
    )


def _mistakes(parts: pl.DataFrame, side: str) -> list[Mistake]:
    divided = parts.group_by(side, maintain_order=True).agg(
        pl.col("mention", "len").head(SHOWN_PARTS), misplaced=pl.col("len").sum() - pl.col("len").max()
    )
    largest = divided.filter(pl.col("misplaced") > 0).sort("misplaced", descending=True, maintain_order=True)
    rows = largest.head(SHOWN_ERRORS).select("misplaced", "mention", "len").iter_rows()
    return [Mistake(misplaced, list(zip(names, sizes, strict=True))) for misplaced, names, sizes in rows]
