"""Nearest neighbours by cosine, in FAISS."""

import faiss
import numpy as np
import polars as pl

from .vectors import SCALE, Matrix, to_matrix

EXACT_UP_TO = 10_000
PROBED_LISTS = 12
QUERIES_AT_ONCE = 20_000


class Neighbours:
    """Exact for a small collection. A large one is searched in inverted lists, unless `exact` is set."""

    def __init__(self, vectors: pl.Series, exact: bool = False) -> None:
        matrix = to_matrix(vectors)
        exact = exact or len(matrix) <= EXACT_UP_TO
        self._index = faiss.IndexFlatIP(matrix.shape[1]) if exact else _inverted_lists(matrix)
        self._index.add(matrix)

    def search(self, queries: pl.Series, count: int) -> pl.DataFrame:
        """Rows of `query`, `found` (both positions) and `cosine`, nearest first for each query."""
        parts = [pl.DataFrame(schema={"query": pl.UInt32, "found": pl.UInt32, "cosine": pl.Float64})]
        for at in range(0, len(queries), QUERIES_AT_ONCE):
            products, found = self._index.search(to_matrix(queries.slice(at, QUERIES_AT_ONCE)), count)
            # FAISS pads with -1 where it has too few vectors.
            rows, ranks = np.nonzero(found >= 0)
            cosine = products[rows, ranks].astype(np.float64) / SCALE**2
            parts.append(pl.DataFrame([rows + at, found[rows, ranks], cosine], schema=parts[0].schema, orient="col"))
        return pl.concat(parts).sort("query", "cosine", "found", descending=[False, True, False])


def _inverted_lists(matrix: Matrix) -> faiss.Index:
    width, lists = matrix.shape[1], int(len(matrix) ** 0.5 * 1.5)
    means = faiss.Kmeans(width, lists, niter=6, spherical=True, max_points_per_centroid=48, seed=0)
    means.train(matrix)
    coarse = faiss.IndexFlatIP(width)
    # Whole numbers again, so that a query probes the same lists whatever it is batched with.
    coarse.add(np.rint(np.asarray(means.centroids) * SCALE))
    index = faiss.IndexIVFFlat(coarse, width, lists, faiss.METRIC_INNER_PRODUCT)
    index.nprobe = PROBED_LISTS
    return index
