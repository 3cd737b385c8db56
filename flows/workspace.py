"""The DAG that brings a workspace up to date. This is the flow that deployments run."""

from dataclasses import replace
from typing import Any

from prefect import flow

from ..tasks.cache import Cache, load
from ..tasks.cluster.outcome import retried_in
from ..tasks.decisions.file import stage_decisions
from ..tasks.publish.tasks import tabulate
from ..tasks.workspace import history, runs
from ..tasks.workspace.layout import Workspace
from ..tasks.workspace.tasks import publish_current, read_inbox
from .mentions import group
from .runtime import session
from .runtime.steps import Steps


@flow(name="sameware update")
def update_flow(
    workspace: str, overrides: dict[str, Any] | None = None, skipped_blocks: list[str] | None = None
) -> bool:
    """Whether a new result was published. Settings are read when the run starts, so the UI's Retry sees new limits."""
    home, cache = Workspace.open(workspace), Cache.open()
    with runs.lock(home), runs.recording(home) as run, retried_in(home.root), Steps() as steps:
        settings = home.settings(overrides)
        decisions = stage_decisions(home.decisions, cache) if home.decisions.exists() else None
        intake = steps.run(read_inbox, home, settings, cache)
        if intake is None:
            run["state"] = "unchanged"
            return False
        job = session.make_job(settings, cache, intake.size, settings.kb, decisions)
        job = replace(job, skipped_blocks=tuple(skipped_blocks or ()))
        grouped = group(steps, intake.mentions, job)
        tables = steps.run(tabulate, grouped, job, history.latest(home), home.state / history.LEDGER)
        steps.totals = load(tables.totals).row(0, named=True)
        result = steps.run(publish_current, home, intake, tables, job.describe() | steps.timings(), settings.keep)
        run |= {"state": "completed", "result": result.name, **steps.totals}
    cache.prune()
    return True
