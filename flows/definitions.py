"""The definition DAGs. They read, embed, cache and report with the mention DAG's steps."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from prefect import flow

from ..tasks.definitions import tasks
from ..tasks.job import Job, Model
from ..tasks.settings import DefinitionSettings, Grid
from .mentions import embed
from .runtime.steps import Steps


@flow(name="sameware definitions filter", validate_parameters=False)
def filter_flow(definitions: Path, inventory: dict[str, Any], out: Path, job: Job[DefinitionSettings]) -> Path:
    with Steps() as steps:
        tables = (by_evidence if job.settings.method == "evidence" else as_published)(steps, definitions, job)
        return steps.run(tasks.publish_definitions, tables, job.describe() | inventory | steps.timings(), out)


@flow(name="sameware definitions tune", validate_parameters=False)
def tune_flow(
    definitions: Path,
    labels: tuple[Path, Path | None],
    grid: Grid,
    models: list[Model],
    inventory: dict[str, Any],
    out: Path,
    job: Job[DefinitionSettings],
) -> Path:
    with Steps() as steps:
        tried = []
        for form in grid.formats:
            texts = steps.run(tasks.prepare_texts, definitions, form, job)
            for model in models:
                tried += tasks.plan_grid(model.name, form, texts, embed(steps, texts, replace(job, model=model)), grid)
        results = steps.map_or_fail(tasks.project_and_cluster, tried, job)
        best, comparison = steps.run(tasks.choose_settings, *labels, tried, results, grid.keep, job)
        model = next(model for model in models if model.name == best["model"])
        job = replace(job, settings=replace(job.settings, **best), model=model)
        tables = as_published(steps, definitions, job) | {"comparison": comparison}
        return steps.run(tasks.publish_definitions, tables, job.describe() | inventory | steps.timings(), out, best)


def by_evidence(steps: Steps, definitions: Path, job: Job[DefinitionSettings]) -> dict[str, Path]:
    texts = steps.run(tasks.prepare_texts, definitions, None, job)
    vectors = embed(steps, texts, job)
    near = steps.run(tasks.find_neighbours, texts, vectors, job)
    return steps.run(tasks.judge_pairs, definitions, texts, vectors, near, job)


def as_published(steps: Steps, definitions: Path, job: Job[DefinitionSettings]) -> dict[str, Path]:
    chosen = job.settings
    texts = steps.run(tasks.prepare_texts, definitions, chosen.format, job)
    hdbscan = ((chosen.min_cluster_size, chosen.min_samples),)
    one = tasks.Projection(
        job.model.name, chosen.format, texts, embed(steps, texts, job), chosen.n_neighbors, chosen.min_dist, hdbscan
    )
    (clustered,) = steps.map_or_fail(tasks.project_and_cluster, [one], job)
    return steps.run(tasks.keep_pairs, definitions, one, clustered, job)
