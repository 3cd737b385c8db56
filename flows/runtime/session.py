"""Get a run going: server, model and workers start side by side."""

import gc
import logging
import os
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ...tasks import workers
from ...tasks.cache import Cache
from ...tasks.cluster import plan
from ...tasks.embed import store
from ...tasks.embed.model import locate
from ...tasks.errors import SamewareError
from ...tasks.job import Job, Rulings, cores
from ...tasks.kb.store import check_model, pin
from ...tasks.settings import Common
from . import server

S = TypeVar("S", bound=Common)
ROWS_PER_WORKER, MOST_WORKERS = 10_000, 8


def start_server() -> None:
    """Call it early. If a Prefect profile turns out to name a server, this one is stopped unused."""
    if not os.environ.get("PREFECT_API_URL"):
        server.temporary()


def make_job(settings: S, cache: Cache, rows: int, kb: Path | None = None, rulings: Rulings | None = None) -> Job[S]:
    pinned, model = pin(kb) if kb else None, locate(settings.model)
    if kb:
        check_model(kb, model)
    # A worker takes seconds to start, which a small input does not repay.
    count = settings.workers or min(cores(), MOST_WORKERS, 1 + rows // ROWS_PER_WORKER)
    return Job(settings, cache, model, count, pinned, rulings)


def warm_up(job: Job[Common], new_input: bool) -> None:
    """Load the model in the background where it is likely to be needed. A run that is all cached never loads torch."""
    cold = not store.shard_folder(job.cache, job.model).exists()
    if not job.settings.dask and (cold or new_input):
        workers.warm(job.workers if cold else 1, job.threads, store.loading(job.model))
        workers.warm(job.workers, job.threads, plan.LOADING)


def begin(settings: S, cache: Cache, rows: int) -> Job[S]:
    """Start everything for a run without a KB, whose input has been read."""
    start_server()
    job = make_job(settings, cache, rows)
    warm_up(job, new_input=False)
    return job


def run(name: str, job: Job[Common], *arguments: Any) -> Any:
    """Run the flow `module:function` of this package, with the job as its last argument."""
    module, _, function = name.partition(":")
    with connected(job.settings.verbose):
        return workers.Call(f"..flows.{module}", function).find()(*arguments, job)


@contextmanager
def connected(verbose: bool, api: str | None = None) -> Generator[None]:
    """Prefect's settings point at a live server: the user's, else `api`, else a temporary one."""
    with _quick_imports():
        import prefect.flow_engine  # noqa: F401 (imported here, while the server starts)
        from prefect.client.orchestration import get_client
        from prefect.logging.handlers import PrefectConsoleHandler
        from prefect.settings import PREFECT_API_URL, temporary_settings

    if theirs := os.environ.get("PREFECT_API_URL") or PREFECT_API_URL.value():
        server.stop_temporary(unless=theirs)
    elif not api:
        server.temporary().wait()
    url = theirs or api or server.temporary().api
    loggers = [logging.getLogger(name) for name in ("", "prefect", "prefect._internal", "prefect.flow_runs")]
    consoles = {h: h.level for logger in loggers for h in logger.handlers if isinstance(h, PrefectConsoleHandler)}
    with temporary_settings({PREFECT_API_URL: url}):
        if theirs and (error := get_client(sync_client=True).api_healthcheck()):
            raise SamewareError(
                f"the Prefect server of PREFECT_API_URL does not answer ({error}); start it, or unset that"
            )
        try:
            for handler in consoles if not verbose else ():
                handler.setLevel(logging.CRITICAL + 1)
            yield
        finally:
            for handler, level in consoles.items():
                handler.setLevel(level)


@contextmanager
def _quick_imports() -> Generator[None]:
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
