"""The DAG that builds a KB: aliases, embed, centroids."""

from pathlib import Path

from prefect import flow

from ..tasks.job import Job
from ..tasks.kb.tasks import DraftFiles, draft_kb, write_kb
from ..tasks.settings import Common
from .mentions import embed
from .runtime.steps import Steps


@flow(name="sameware kb", validate_parameters=False)
def kb_flow(material: Path | list[Path], out: Path, sources: list[str], job: Job[Common]) -> Path:
    with Steps() as steps:
        return build(steps, material, out, sources, job)


def build(steps: Steps, material: Path | list[Path], out: Path, sources: list[str], job: Job[Common]) -> Path:
    """`material` is a table of labelled mentions, or the tables of a ready draft."""
    draft = steps.run(draft_kb, material, job) if isinstance(material, Path) else DraftFiles(*material)
    return steps.run(write_kb, draft, embed(steps, draft.texts, job), out, sources, job)
