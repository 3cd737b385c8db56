"""The mention DAG: read, names, embed, link to the KB, plan blocks, HDBSCAN on each, merge, publish."""

from pathlib import Path

from prefect import flow

from ..tasks.cache import load
from ..tasks.cluster.outcome import raise_if_failed, retried_in
from ..tasks.cluster.tasks import Plan, cluster_block, join_blocks, plan_blocks, settle_outcomes, start_workers
from ..tasks.embed.tasks import embed_chunk, gather_vectors, plan_chunks
from ..tasks.ingest.staged import Staged
from ..tasks.ingest.tasks import take_inventory
from ..tasks.job import Job
from ..tasks.link.tasks import link_to_kb
from ..tasks.merge.tasks import merge
from ..tasks.names.tasks import collect_names
from ..tasks.publish.assemble import Grouped
from ..tasks.publish.tasks import publish, tabulate
from ..tasks.score.tasks import propose_pairs
from ..tasks.settings import Common, Settings
from .runtime.steps import Steps


@flow(name="sameware resolve", validate_parameters=False)
def resolve_flow(corpus: Staged, out: Path, job: Job[Settings]) -> Path:
    with retried_in(out), Steps() as steps:
        steps.seconds["read"] = corpus.seconds
        inventory = steps.run(take_inventory, corpus)
        tables = steps.run(tabulate, group(steps, corpus.mentions, job), job)
        steps.totals = load(tables.totals).row(0, named=True)
        return steps.run(publish, tables, job.describe() | inventory | steps.timings(), out)


def group(steps: Steps, corpus: Path, job: Job[Settings]) -> Grouped[Path]:
    names = steps.run(collect_names, corpus, job)
    vectors = embed(steps, names.units, job)
    matches = steps.run(link_to_kb, names.units, vectors, job)
    clusters = cluster(steps, steps.run(plan_blocks, names.units, vectors, matches, job), job)
    scored = job.settings.method == "evidence"
    pairs = steps.run(propose_pairs, names, vectors, matches, clusters, job) if scored else None
    merged = steps.run(merge, names.units, matches, clusters, pairs, job)
    return Grouped(corpus, names.units, names.members, merged.places, merged.links)


def embed(steps: Steps, texts: Path, job: Job[Common]) -> Path:
    steps.map_or_fail(embed_chunk, steps.run(plan_chunks, texts, job), job)
    return steps.run(gather_vectors, texts, job)


def cluster(steps: Steps, plan: Plan, job: Job[Settings]) -> Path:
    start_workers(plan, job)
    largest_first = sorted(plan.blocks, key=lambda block: -block.size)
    steps.blocks = settle_outcomes(largest_first, steps.map(cluster_block, largest_first, job))
    raise_if_failed(steps.blocks)
    return steps.run(join_blocks, plan, job)
