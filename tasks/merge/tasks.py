from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..cache import load
from ..decisions.table import open_decisions
from ..job import Job
from ..score.scorer import apply_scorer, read_scorer
from ..score.tasks import Pairs
from ..settings import Settings
from ..step import step
from . import evidence, paper


class Merged(NamedTuple):
    places: Path
    links: Path | None = None


@step("merge")
def merge(units: Path, matches: Path, clusters: Path, pairs: Pairs | None, job: Job[Settings]) -> Merged:
    """The published method scores no pairs."""
    scorer, threshold = read_scorer(job.settings.scorer), job.settings.threshold

    def compute() -> list[pl.DataFrame]:
        decisions = open_decisions(job.decisions)
        if pairs is None:
            return [paper.merge(load(units), load(matches), load(clusters), decisions)]
        return evidence.merge(
            load(units), apply_scorer(load(pairs.pairs), load(pairs.notes), scorer), decisions, threshold
        )

    return Merged(
        *job.cache.tables(("merge", units, matches, clusters, pairs, job.decisions, scorer, threshold), compute)
    )
