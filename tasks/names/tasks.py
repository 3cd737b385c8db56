from pathlib import Path
from typing import NamedTuple

from ..cache import load
from ..decisions.table import open_decisions
from ..job import Job
from ..kb.store import open_kb
from ..schema import DOCUMENT
from ..settings import Settings
from ..step import step
from . import evidence, paper

POLICIES = {"evidence": evidence.collapse, "paper": paper.collapse}


class Names(NamedTuple):
    units: Path
    members: Path
    statements: Path


@step("names")
def collect_names(corpus: Path, job: Job[Settings]) -> Names:
    def compute() -> list:
        mentions = load(corpus, "mention", "type", "relations", DOCUMENT)
        return POLICIES[job.settings.method](mentions, open_kb(job.kb, job.cache), open_decisions(job.decisions))

    return Names(*job.cache.tables(("names", corpus, job.kb, job.decisions, job.settings.method), compute))
