from pathlib import Path
from typing import NamedTuple

from ..cache import load
from ..job import Job
from ..settings import Common
from ..step import step
from . import build, store


class DraftFiles(NamedTuple):
    entities: Path
    aliases: Path
    texts: Path


@step("collect aliases")
def draft_kb(labelled: Path, job: Job[Common]) -> DraftFiles:
    return DraftFiles(*job.cache.tables(("draft", labelled), lambda: build.draft_from_mentions(load(labelled))))


@step("write KB")
def write_kb(draft: DraftFiles, vectors: Path, out: Path, sources: list[str], job: Job[Common]) -> Path:
    entities = build.with_centroids(load(draft.entities), load(draft.texts), load(vectors))
    store.write_kb(out, entities, load(draft.aliases), (job.model.name, job.model.weights), sources)
    return out
