"""The published filter's UMAP and HDBSCAN. This runs in a worker process, the only place that imports UMAP."""

import warnings
from pathlib import Path

import hdbscan
import polars as pl
from umap.umap_ import UMAP

from ..cache import load
from ..embed.store import vectors_of
from ..vectors import SCALE, to_matrix


def ready() -> None:
    """Calling this makes a worker import UMAP."""


def project(texts: Path, embedded: Path, n_neighbors: int, min_dist: float) -> pl.DataFrame:
    points = to_matrix(vectors_of(load(texts)["text"], load(embedded))) / SCALE
    # The default spectral start needs a connected neighbour graph, which repeated texts break up.
    mapper = UMAP(
        n_neighbors=min(n_neighbors, len(points) - 1), min_dist=min_dist, init="pca", random_state=0, n_jobs=1
    )
    if (points == points[0]).all():
        return pl.DataFrame({"x": [0.0] * len(points), "y": [0.0] * len(points)})
    with warnings.catch_warnings(action="ignore"):
        return pl.DataFrame(mapper.fit_transform(points), ["x", "y"], orient="row").cast(pl.Float64)


def cluster(projected: Path, choices: list[tuple[int, int | None]]) -> pl.DataFrame:
    """A column of labels for each min_cluster_size and min_samples."""
    points = load(projected).to_numpy()
    labels = {}
    for at, (size, samples) in enumerate(choices):
        clusterer = hdbscan.HDBSCAN(
            min_cluster_size=size, min_samples=min(samples or size, len(points) - 1), core_dist_n_jobs=1
        )
        labels[str(at)] = clusterer.fit_predict(points) if points.any() else [0] * len(points)
    return pl.DataFrame(labels).cast(pl.Int64)
