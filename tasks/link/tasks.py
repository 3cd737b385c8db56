from pathlib import Path

import polars as pl

from ..cache import load
from ..job import Job
from ..kb.store import centroids
from ..neighbours import Neighbours
from ..settings import Settings
from ..step import step
from .search import search_kb


@step("link to KB")
def link_to_kb(units: Path, vectors: Path, job: Job[Settings]) -> Path:
    settings = job.settings

    def compute() -> pl.DataFrame:
        known = centroids(job.kb, settings.method)
        index = None if known is None else Neighbours(known, exact=settings.method == "paper")
        return search_kb(load(units), load(vectors), index, settings)

    rules = (settings.method, settings.paper_setting, settings.paper_link_cosine, settings.paper_alias_cosine)
    return job.cache.table(("link", units, vectors, job.kb, rules), compute)
