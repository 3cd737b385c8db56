from pathlib import Path

from ..cache import load
from ..job import Job
from ..kb.store import open_kb
from ..publish.assemble import Grouped
from ..settings import Settings
from ..step import step
from .compare import Evaluation, compare
from .folds import true_links_proposed


@step("score fold")
def score_fold(grouped: Grouped[Path], job: Job[Settings]) -> tuple[Evaluation, tuple[int, int]]:
    """The corpus has each mention's gold `cluster`."""
    mentions, members = load(grouped.corpus, "mention", "cluster").rename({"cluster": "gold"}), load(grouped.members)
    predicted = load(grouped.places)["head"].gather(members["unit"])
    evaluation = compare(mentions.with_columns(predicted=predicted).drop_nulls("gold"))
    if grouped.links is None:
        return evaluation, (0, 0)
    known = open_kb(job.kb, job.cache).entities
    return evaluation, true_links_proposed(mentions["gold"], members, load(grouped.units), load(grouped.links), known)
