"""MUC, B³, CEAF-e and their mean, from the table of overlaps between gold and predicted clusters."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, precise: float, predicted: float, recalled: float, gold: float) -> "Score":
        precision, recall = precise / predicted if predicted else 0.0, recalled / gold if gold else 0.0
        return cls(precision, recall, 2 * precision * recall / (precision + recall) if precision + recall else 0.0)


@dataclass(frozen=True)
class Scores:
    muc: Score
    b3: Score
    ceaf_e: Score
    conll: float


def score(mentions: pl.DataFrame) -> Scores:
    """`mentions` has a row for each mention, with its `gold` and `predicted` cluster."""
    dense = mentions.select((pl.col("gold", "predicted").rank("dense") - 1).cast(pl.Int64))
    cells = dense.group_by("gold", "predicted").len().sort("gold", "predicted")
    gold, predicted, shared = (column.to_numpy().astype(np.int64) for column in cells)
    gold_size, predicted_size = np.bincount(gold, shared), np.bincount(predicted, shared)
    total, links = len(mentions), len(mentions) - len(cells)
    muc = Score.of(links, total - len(predicted_size), links, total - len(gold_size))
    b3 = Score.of(
        float((shared**2 / predicted_size[predicted]).sum()), total, float((shared**2 / gold_size[gold]).sum()), total
    )
    best = (
        _best_alignment(gold, predicted, 2 * shared / (gold_size[gold] + predicted_size[predicted])) if total else 0.0
    )
    ceaf_e = Score.of(best, len(predicted_size), best, len(gold_size))
    return Scores(muc, b3, ceaf_e, (muc.f1 + b3.f1 + ceaf_e.f1) / 3)


def without_gold_singletons(mentions: pl.DataFrame) -> pl.DataFrame:
    return mentions.filter(pl.len().over("gold") > 1)


def _best_alignment(gold: np.ndarray, predicted: np.ndarray, similarity: np.ndarray) -> float:
    """The sparse solver only ever walks within a connected component, so no dense table is needed."""
    # Most components are one gold and one predicted cluster.
    alone = (np.bincount(gold)[gold] == 1) & (np.bincount(predicted)[predicted] == 1)
    total = float(similarity[alone].sum())
    if alone.all():
        return total
    gold, predicted = (np.unique(side[~alone], return_inverse=True)[1] for side in (gold, predicted))
    rows, columns = gold.max() + 1, predicted.max() + 1
    # Each gold cluster also has a partner of its own that is worth nothing, so that a full matching exists.
    # Whole-number costs keep the solver from cycling on rounding errors.
    costs = np.rint(np.r_[2 - similarity[~alone], np.full(rows, 2.0)] * 2**32)
    graph = coo_array((costs, (np.r_[gold, np.arange(rows)], np.r_[predicted, columns + np.arange(rows)]))).tocsr()
    return total + float((2 - graph[min_weight_full_bipartite_matching(graph)] / 2**32).sum())
