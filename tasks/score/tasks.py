from pathlib import Path
from typing import NamedTuple

from ..cache import load
from ..job import Job
from ..kb.store import centroids
from ..names.tasks import Names
from ..settings import Settings
from ..step import step
from .pairs import find_pairs


class Pairs(NamedTuple):
    pairs: Path
    notes: Path


@step("propose pairs")
def propose_pairs(names: Names, vectors: Path, matches: Path, clusters: Path, job: Job[Settings]) -> Pairs:
    inputs = (names.units, names.statements, matches, clusters, vectors)

    def compute() -> tuple:
        units, statements, near, close, embedded = map(load, inputs)
        return find_pairs(units, statements, near, close, embedded, centroids(job.kb, "evidence"))

    return Pairs(*job.cache.tables(("pairs", inputs, job.kb), compute))
