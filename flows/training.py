"""The DAGs that need labels: cross-validation, and the examples that the scorer is fitted on."""

import tempfile
from dataclasses import replace
from pathlib import Path

from prefect import flow

from ..tasks.evaluate.folds import CrossValidation
from ..tasks.evaluate.tasks import score_fold
from ..tasks.job import Job
from ..tasks.kb.store import pin
from ..tasks.publish.assemble import Grouped
from ..tasks.settings import Settings
from .kb import build
from .mentions import group
from .runtime.steps import Steps


@flow(name="sameware crossval", validate_parameters=False)
def crossval_flow(folds: list[tuple[Path, Path]], job: Job[Settings]) -> CrossValidation:
    """Each fold is the mentions that make the KB, and those that are resolved with it."""
    scores = []
    with Steps() as steps, tempfile.TemporaryDirectory() as scratch:
        for number, (known, unseen) in enumerate(folds):
            with_kb = replace(job, kb=pin(build(steps, known, Path(scratch, str(number)), [], job)))
            scores.append(steps.run(score_fold, group(steps, unseen, with_kb), with_kb))
    return CrossValidation.of([evaluation for evaluation, _ in scores], [links for _, links in scores])


@flow(name="sameware fit", validate_parameters=False)
def examples_flow(corpus: Path, job: Job[Settings]) -> Grouped[Path]:
    with Steps() as steps:
        return group(steps, corpus, job)
