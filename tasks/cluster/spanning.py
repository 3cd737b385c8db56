"""The minimum spanning tree of a block, by a dense path and by one whose memory is linear.

An edge is one integer: (squared distance × n + lower row) × n + higher row. No two edges tie, so the tree is
unique and both paths find the same one.
"""

import numpy as np
from hdbscan._hdbscan_linkage import mst_linkage_core
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..vectors import Matrix

Edges = NDArray[np.int64]
TILE_CELLS = 2**23


def decode(edges: Edges, n: int) -> tuple[Edges, Edges, Edges]:
    """Lower row, higher row and squared distance."""
    return edges // n % n, edges % n, edges // n**2


def dense_tree(points: Matrix) -> Edges:
    """hdbscan's own search, on the whole matrix. float64 holds an edge exactly for up to 23,000 points."""
    n, norms = len(points), np.einsum("ij,ij->i", points, points)
    matrix, columns = np.empty((n, n)), np.arange(n, dtype=np.float64)
    for at in range(0, n, 256):
        part = slice(at, at + 256)
        rows = columns[part, None]
        matrix[part] = norms[part, None] + (norms - 2 * (points[part] @ points.T))
        matrix[part] *= n * n
        matrix[part] += np.minimum(rows * n + columns, columns * n + rows)
    return np.sort(mst_linkage_core(matrix)[:, 2].astype(np.int64))


def linear_tree(points: Matrix) -> Edges:
    """Borůvka's algorithm: each round joins every component to its nearest other."""
    n = len(points)
    component, tree = np.arange(n), np.zeros(0, np.int64)
    nearest = _nearest_outside(points, np.arange(n), component)
    while len(tree) < n - 1:
        lower, higher, _ = decode(nearest, n)
        valid = component[lower] != component[higher]
        best = np.full(n, np.iinfo(np.int64).max)
        np.minimum.at(best, component[valid], nearest[valid])
        # A point's old edge is a lower bound of its next, and the largest component will be reached by the others.
        searching = component != np.bincount(component).argmax()
        stale = np.flatnonzero(~valid & searching & (nearest < best[component]))
        nearest[stale] = _nearest_outside(points, stale, component)
        np.minimum.at(best, component[stale], nearest[stale])
        tree = np.union1d(tree, best[component[searching]])
        graph = coo_array((np.ones(len(tree)), decode(tree, n)[:2]), shape=(n, n))
        component = connected_components(graph, directed=False)[1]
    return tree


def _nearest_outside(points: Matrix, rows: NDArray[np.intp], component: NDArray[np.integer]) -> Edges:
    n, norms = len(points), np.einsum("ij,ij->i", points, points)
    edges, step = np.empty(len(rows), np.int64), max(1, TILE_CELLS // n)
    for at in range(0, len(rows), step):
        part = rows[at : at + step]
        tile = (-2 * points[part]) @ points.T
        tile += norms
        np.putmask(tile, component[part, None] == component, np.inf)
        # Among equal distances the first column is also the smallest edge.
        other = tile.argmin(axis=1)
        squared = (tile[np.arange(len(part)), other] + norms[part]).astype(np.int64)
        edges[at : at + step] = (squared * n + np.minimum(part, other)) * n + np.maximum(part, other)
    return edges
