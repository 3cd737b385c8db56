from pathlib import Path
from typing import NamedTuple

from .. import workers
from ..cache import load
from ..job import Job
from ..settings import Common
from ..step import step
from . import store


class Chunk(NamedTuple):
    number: int
    size: int
    path: Path


@step("plan chunks")
def plan_chunks(texts: Path, job: Job[Common]) -> list[Chunk]:
    """`texts` is any table with a `text` column."""
    if job.cache.find(("vectors", texts, job.model.revision)):
        return []
    chunks = store.missing_chunks(load(texts, "text")["text"], store.shard_folder(job.cache, job.model), job.workers)
    return [Chunk(number, len(chunk), job.cache.put(chunk)) for number, chunk in enumerate(chunks, 1)]


@step("embed", "embed chunk {chunk.number} ({chunk.size} texts)", retries=1)
def embed_chunk(chunk: Chunk, job: Job[Common]) -> Path:
    arguments = (job.model.folder, job.model.revision, chunk.path, store.shard_folder(job.cache, job.model))
    with workers.borrow(job.threads, store.loading(job.model)) as worker:
        return worker.run(workers.Call(".embed.encoder", "embed_file", arguments))


@step("gather vectors")
def gather_vectors(texts: Path, job: Job[Common]) -> Path:
    folder = store.shard_folder(job.cache, job.model)
    return job.cache.table(
        ("vectors", texts, job.model.revision), lambda: store.gather(load(texts, "text")["text"], folder)
    )
