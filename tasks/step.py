"""The one way in which a step becomes a Prefect task. Only the steps' `tasks` modules import this."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE

P = ParamSpec("P")
R = TypeVar("R")


def step(name: str, run_name: str | None = None, **options: Any) -> Callable[[Callable[P, R]], Task[P, R]]:
    """Steps cache by content themselves, so Prefect need not hash their arguments or store their results."""
    return task(name=name, task_run_name=run_name or name, cache_policy=NO_CACHE, persist_result=False, **options)
