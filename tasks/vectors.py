"""Unit vectors as whole numbers.

At this scale every dot product and squared distance is an integer below 2**24, so float32 computes it exactly.
No result then depends on the BLAS, the thread count or how a product was tiled.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

SCALE = 2000
Matrix = NDArray[np.float32]


def to_column(vectors: NDArray[np.floating], name: str = "vector") -> pl.Series:
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    return pl.Series(name, np.rint(vectors * (SCALE / np.maximum(norms, 1e-12))).astype(np.int16))


def to_matrix(column: pl.Series) -> Matrix:
    return np.ascontiguousarray(column.to_numpy(), dtype=np.float32)


def cosines(vectors: pl.Series, a: NDArray[np.integer], b: NDArray[np.integer]) -> NDArray[np.float64]:
    """The cosine of rows a[i] and b[i]."""
    rows, step = vectors.to_numpy(), 8192
    products = [
        np.einsum("ij,ij->i", rows[a[at : at + step]], rows[b[at : at + step]], dtype=np.int32)
        for at in range(0, len(a), step)
    ]
    return np.concatenate([np.zeros(0), *products]) / SCALE**2
