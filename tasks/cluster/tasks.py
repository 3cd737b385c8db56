import time
from concurrent.futures import wait
from pathlib import Path
from typing import NamedTuple

import polars as pl
from prefect.runtime import task_run

from .. import workers
from ..cache import load
from ..errors import SamewareError
from ..job import Job
from ..settings import Settings
from ..step import step
from . import plan
from .outcome import BlockError, Outcome
from .plan import Block


class Plan(NamedTuple):
    assigned: Path
    blocks: list[Block]


def result_key(block: Block) -> tuple[object, ...]:
    return "block", block.path.name, block.epsilon


@step("plan blocks")
def plan_blocks(units: Path, vectors: Path, matches: Path, job: Job[Settings]) -> Plan:
    def compute() -> list[pl.DataFrame]:
        assigned = plan.assign_blocks(load(units), load(matches), job.settings)
        return [assigned, *plan.block_tables(assigned, load(vectors))]

    key = ("plan", units, vectors, matches, job.settings.method, job.settings.paper_block_mentions)
    assigned, *paths = job.cache.tables(key, compute)
    sizes = load(assigned, "block").group_by("block", maintain_order=True).len()
    epsilon = plan.epsilon_for(job.settings, int(load(units, "mentions")["mentions"].sum()))
    return Plan(
        assigned, [Block(name, size, path, epsilon) for (name, size), path in zip(sizes.rows(), paths, strict=True)]
    )


@step("hdbscan", "hdbscan {block.name} (size {block.size})", retries=1)
def cluster_block(block: Block, job: Job[Settings]) -> Outcome:
    """The second attempt always takes the linear path."""
    if job.cache.find(result_key(block)):
        return Outcome(block.name, block.size, 0.0, 0.0, 0, "cache", "cached")
    if block.name in job.skipped_blocks:
        raise BlockError([Outcome(block.name, block.size, 0.0, 0.0, 0, "", "failed", "it was left out of this retry")])
    attempt = max(task_run.run_count, 1)
    dense = attempt == 1 and block.fits_dense(job.settings)
    with workers.borrow(job.threads, plan.LOADING) as worker:
        worker.wait_until_prepared()
        start, cause = time.perf_counter(), ""
        try:
            call = workers.Call(".cluster.density", "cluster_file", (block.path, block.epsilon, dense))
            job.cache.remember(result_key(block), [worker.run(call, job.settings)])
        except Exception as error:  # Whatever it is, it is this block's alone.
            cause = str(error) if isinstance(error, SamewareError) else f"{type(error).__name__}: {error}"
        seconds, peak = round(time.perf_counter() - start, 3), round(worker.peak_bytes / 2**20, 1)
    path, state = "dense" if dense else "linear", "failed" if cause else "completed"
    outcome = Outcome(block.name, block.size, seconds, peak, attempt, path, state, cause)
    if cause:
        raise BlockError([outcome])
    return outcome


@step("join blocks")
def join_blocks(planned: Plan, job: Job[Settings]) -> Path:
    results = [path for block in planned.blocks for path in job.cache.find(result_key(block)) or []]
    if len(results) < len(planned.blocks):
        raise SamewareError("the cache was emptied during the run; run it again")
    key = ("join", planned.assigned, results)
    return job.cache.table(key, lambda: plan.join_blocks(load(planned.assigned), list(map(load, results))))


def start_workers(planned: Plan, job: Job[Settings]) -> None:
    """Before the blocks, so that no block's duration holds a worker's start."""
    if not job.settings.dask and not all(job.cache.find(result_key(block)) for block in planned.blocks):
        wait(workers.warm(job.workers, job.threads, plan.LOADING))


def settle_outcomes(blocks: list[Block], results: list[Outcome | BaseException]) -> list[Outcome]:
    def outcome(block: Block, result: Outcome | BaseException) -> Outcome:
        if isinstance(result, BlockError):
            return result.outcomes[0]
        return (
            Outcome(block.name, block.size, 0, 0, 1, "", "failed", repr(result))
            if isinstance(result, BaseException)
            else result
        )

    return list(map(outcome, blocks, results))
