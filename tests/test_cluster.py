import hdbscan
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from sameware.tasks.cluster.density import cluster
from sameware.tasks.cluster.spanning import dense_tree, linear_tree
from sameware.tasks.neighbours import Neighbours
from sameware.tasks.vectors import SCALE, to_column, to_matrix


def blobs(seed, n, width=16, spread=0.15):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(max(n // 6, 1), width))
    return to_column(centres[rng.integers(len(centres), size=n)] + spread * rng.normal(size=(n, width)))


def labels_of(points, repeated=None, epsilon=0.15, dense=True):
    return cluster(points, np.zeros(len(points), bool) if repeated is None else repeated, epsilon, dense)[0]


@given(st.integers(0, 999), st.integers(2, 120), st.sampled_from([0, 0.001, 0.2]), st.sampled_from([2, 16]))
def test_both_paths_find_the_same_tree_even_with_ties(seed, n, spread, width):
    points = to_matrix(blobs(seed, n, width, spread))
    assert dense_tree(points).tolist() == linear_tree(points).tolist()


def test_both_paths_agree_on_a_block_of_several_tiles():
    points = to_matrix(blobs(0, 4000, 384, 0.8))
    assert labels_of(points).tolist() == labels_of(points, dense=False).tolist()


@pytest.mark.parametrize("epsilon", [0.15, 0.5])
@pytest.mark.parametrize("seed", range(4))
def test_the_labels_are_those_of_the_library_on_the_repeated_points(seed, epsilon):
    points = to_matrix(blobs(seed, 150, spread=0.4))
    repeated = np.arange(150) % 7 == 0
    options = {"min_cluster_size": 2, "min_samples": 1, "cluster_selection_epsilon": epsilon, "algorithm": "generic"}
    theirs = hdbscan.HDBSCAN(**options).fit_predict(np.r_[points, points[repeated]].astype(float) / SCALE)[:150]
    ours = labels_of(points, repeated, epsilon)
    assert ((ours < 0) == (theirs < 0)).all() and adjusted_rand_score(ours, theirs) == 1


def test_one_point_is_noise_unless_it_is_repeated():
    point = to_matrix(blobs(0, 1))
    assert (labels_of(point)[0], labels_of(point, np.array([True]))[0]) == (-1, 0)


def test_one_tight_group_is_a_cluster_and_two_far_points_are_not():
    assert labels_of(to_matrix(blobs(0, 3, spread=0.01))).tolist() == [0, 0, 0]
    assert labels_of(to_matrix(to_column(np.eye(2)))).tolist() == [-1, -1]


def test_identical_points_stay_together():
    labels = labels_of(np.repeat(to_matrix(to_column(np.eye(3))), 40, axis=0)).reshape(3, 40)
    assert (labels == labels[:, :1]).all() and sorted(labels[:, 0]) == [0, 1, 2]


def test_an_index_with_too_few_vectors_returns_only_real_ones():
    assert Neighbours(blobs(0, 2)).search(blobs(1, 3), 5).group_by("found").len().sort("found").rows() == [
        (0, 3),
        (1, 3),
    ]


def test_a_large_index_finds_the_nearest_whatever_the_batch():
    vectors = blobs(0, 12_000, 32)
    index = Neighbours(vectors)
    together = index.search(vectors.head(200), 1)
    assert (together["query"] == together["found"]).mean() > 0.95
    assert pl.concat(index.search(vectors.slice(at, 1), 1) for at in range(20))["found"].equals(
        together["found"].head(20)
    )
