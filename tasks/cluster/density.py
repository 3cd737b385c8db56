"""HDBSCAN on one block, with min_cluster_size=2 and min_samples=1. It runs in a worker process."""

from pathlib import Path

import numpy as np
import polars as pl
from hdbscan._hdbscan_linkage import label
from hdbscan.hdbscan_ import _tree_to_labels
from numpy.typing import NDArray

from ..cache import load
from ..vectors import SCALE, Matrix, to_matrix
from .spanning import decode, dense_tree, linear_tree

# hdbscan divides by distances, and infinite densities make it split identical points.
LEAST_DISTANCE = 1e-6


def ready() -> None:
    """Calling this makes a worker import hdbscan."""


def cluster_file(block: Path, epsilon: float, dense: bool) -> pl.DataFrame:
    table = load(block)
    labels, nearest = cluster(to_matrix(table["vector"]), table["repeated"].to_numpy(), epsilon, dense)
    return pl.DataFrame({"label": labels, "nearest": nearest})


def cluster(
    points: Matrix, repeated: NDArray[np.bool_], epsilon: float, dense: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each point's label (-1 for noise) and its nearest point. A repeated point counts as two."""
    n = len(points)
    if n == 1:
        return np.where(repeated, 0, -1), np.zeros(1, np.int64)
    lower, higher, squared = decode((dense_tree if dense else linear_tree)(points), n)
    twins = np.flatnonzero(repeated)
    # With min_samples=1, mutual reachability is the plain distance.
    distances = np.maximum(np.r_[np.zeros(len(twins)), np.sqrt(squared) / SCALE], LEAST_DISTANCE)
    tree = np.column_stack([np.r_[twins, lower], np.r_[n + np.arange(len(twins)), higher], distances])
    labels = _tree_to_labels(None, label(tree), min_cluster_size=2, cluster_selection_epsilon=epsilon)[0][:n]
    ends, others = np.column_stack([lower, higher]).ravel(), np.column_stack([higher, lower]).ravel()
    nearest = others[np.unique(ends, return_index=True)[1]]
    if (labels < 0).all():
        # hdbscan never selects the root, so it calls a block with only one tight group all noise.
        tight = tree[distances <= max(epsilon, LEAST_DISTANCE), :2].astype(np.int64)
        labels[tight[tight < n]] = 0
    return labels.astype(np.int64), nearest
