from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from .. import workers
from ..cache import load
from ..files import replacing_folder, write_json
from ..job import Job
from ..publish.result import MANIFEST
from ..settings import DefinitionSettings, Format, Grid
from ..step import step
from . import concepts, features, folder, judge, metrics, pool, published, tuning
from .read import text_in

LOADING = workers.Call(".definitions.projection", "ready")
TheJob = Job[DefinitionSettings]


class Projection(NamedTuple):
    """One UMAP run, and the HDBSCAN settings to try on it."""

    model: str
    format: Format
    texts: Path
    vectors: Path
    n_neighbors: int
    min_dist: float
    choices: tuple[tuple[int, int | None], ...]


class Clustered(NamedTuple):
    points: Path
    labels: Path


@step("texts")
def prepare_texts(definitions: Path, form: Format | None, job: TheJob) -> Path:
    """In one of the published formats, or else as the default method needs them."""
    table = load(definitions)
    return job.cache.table(
        ("texts", definitions, form), lambda: table.select(text_in(form)) if form else features.prepare(table)
    )


@step("filter")
def find_neighbours(texts: Path, vectors: Path, job: TheJob) -> Path:
    workers.release_spares()
    return job.cache.table(("pool", texts, vectors), lambda: pool.find_pool(load(texts), load(vectors)))


@step("judge")
def judge_pairs(definitions: Path, texts: Path, vectors: Path, near: Path, job: TheJob) -> dict[str, Path]:
    settings, coefficients = job.settings, judge.read_judge(job.settings.judge)

    def compute() -> list[pl.DataFrame]:
        table = load(texts)
        scored = judge.score_pool(load(near), table, load(vectors), coefficients)
        unified = concepts.unify(scored.filter(pl.col("score") >= settings.threshold), table)
        return [folder.by_id(judge.keep_best(scored, table, settings), table), unified]

    key = ("judge", texts, vectors, near, coefficients, settings.threshold, settings.candidates)
    candidates, unified = job.cache.tables(key, compute)
    return {"definitions": definitions, "candidates": candidates, "concepts": unified}


@step("umap and hdbscan", "umap {one.format} n_neighbors={one.n_neighbors} min_dist={one.min_dist}", retries=1)
def project_and_cluster(one: Projection, job: TheJob) -> Clustered:
    def in_worker(function: str, *arguments: Any) -> Path:
        def compute() -> pl.DataFrame:
            with workers.borrow(job.threads, LOADING) as worker:
                return worker.run(workers.Call(".definitions.projection", function, arguments), job.settings)

        return job.cache.table((function, arguments), compute)

    points = in_worker("project", one.texts, one.vectors, one.n_neighbors, one.min_dist)
    return Clustered(points, in_worker("cluster", points, one.choices))


@step("keep pairs")
def keep_pairs(definitions: Path, one: Projection, clustered: Clustered, job: TheJob) -> dict[str, Path]:
    table = load(definitions).hstack(load(clustered.points)).with_columns(cluster=load(clustered.labels).to_series())
    pairs = published.kept_pairs(table.hstack(load(one.texts)), job.settings.noise, load(one.vectors))
    none = concepts.unify(pairs.clear(), features.prepare(table.clear()))
    return {
        "definitions": job.cache.put(table),
        "candidates": job.cache.put(folder.by_id(pairs, table)),
        "concepts": job.cache.put(none),
    }


def plan_grid(model: str, form: Format, texts: Path, vectors: Path, grid: Grid) -> list[Projection]:
    choices = tuple(product(grid.min_cluster_size, grid.min_samples))
    return [
        Projection(model, form, texts, vectors, *umap, choices) for umap in product(grid.n_neighbors, grid.min_dist)
    ]


@step("choose settings")
def choose_settings(
    labelled: Path, pairs: Path | None, tried: list[Projection], results: list[Clustered], keep: float, job: TheJob
) -> tuple[dict[str, Any], Path]:
    """The settings that all the papers choose, and the cross-validated comparison."""
    truth, trials = metrics.truth_of(load(labelled), pairs, "the input"), []
    for one, clustered in zip(tried, results, strict=True):
        shared = {
            "method": "paper",
            "model": one.model,
            "format": one.format,
            "n_neighbors": one.n_neighbors,
            "min_dist": one.min_dist,
        }
        for (size, samples), labels in zip(one.choices, load(clustered.labels), strict=True):
            trials += tuning.trials_of(
                shared | {"min_cluster_size": size, "min_samples": samples}, labels.to_numpy(), truth
            )
    totals = truth.totals()
    return tuning.choose(trials, totals, keep).settings, job.cache.put(tuning.comparison(trials, totals, keep))


@step("publish")
def publish_definitions(
    tables: dict[str, Path], run: dict[str, Any], out: Path, tuned: dict[str, Any] | None = None
) -> Path:
    with replacing_folder(out, MANIFEST) as scratch:
        if tuned:
            write_json(scratch / "settings.json", tuned)
        folder.write_definitions(scratch, tables, run)
    return out
