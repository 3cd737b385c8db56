"""Runs a flow's tasks, and keeps their times, the progress bars and the block table."""

import inspect
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, Self, TypeVar, cast

from prefect import Task, unmapped
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.client.orchestration import get_client
from prefect.runtime import flow_run
from prefect.settings import PREFECT_API_URL
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from ...tasks.cluster.outcome import Outcome
from ...tasks.errors import SamewareError
from ...tasks.job import Job
from ...tasks.settings import Common
from . import server

P = ParamSpec("P")
R = TypeVar("R")
RECORDING_SECONDS = 30


class Steps:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self.blocks: list[Outcome] = []
        self.totals: dict[str, int] = {}
        self._task_runs = 0
        columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
        self._bars = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())

    def __enter__(self) -> Self:
        if not self._bars.disable:
            self._bars.start()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if not self._bars.disable:
            self._bars.stop()
        if error is None or isinstance(error, Exception):
            self._publish_artifacts(failed=error is not None)
            if server.is_temporary(PREFECT_API_URL.value()):
                self._wait_until_recorded()

    def run(self, task: Task[P, R], *arguments: P.args, **keywords: P.kwargs) -> R:
        done = self._begin(task.name, 1)
        result = cast(Callable[P, R], task)(*arguments, **keywords)
        done()
        return result

    def map(self, task: Task[..., R], items: Sequence[Any], job: Job[Common]) -> list[R | BaseException]:
        """Run `task(item, job)` for every item to its end, whatever becomes of the others."""
        if not items:
            return []
        done, results = self._begin(task.name, len(items)), []
        first, second = inspect.signature(task.fn).parameters
        with _task_runner(job) as runner:
            for future in runner.map(cast(Any, task), {first: list(items), second: unmapped(job)}):
                future.wait()
                results.append(future.result(raise_on_failure=False))
                done()
        return results

    def map_or_fail(self, task: Task[..., R], items: Sequence[Any], job: Job[Common]) -> list[R]:
        results = self.map(task, items, job)
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return cast(list[R], results)

    def timings(self) -> dict[str, Any]:
        slowest_first = sorted(self.blocks, key=lambda outcome: (-outcome.seconds, -outcome.size))
        seconds = {name: round(value, 3) for name, value in self.seconds.items()}
        return {"seconds": seconds, "blocks": [outcome._asdict() for outcome in slowest_first]}

    def _begin(self, name: str, count: int) -> Callable[[], None]:
        self._task_runs += count
        bar, before, start = self._bars.add_task(name, total=count), self.seconds.get(name, 0.0), time.perf_counter()

        def done() -> None:
            self._bars.advance(bar)
            self.seconds[name] = before + time.perf_counter() - start

        return done

    def _publish_artifacts(self, failed: bool) -> None:
        timings = self.timings()
        if self.blocks:
            create_table_artifact(timings["blocks"], key="sameware-blocks", description="Blocks, slowest first")
        # Markdown is not escaped, so nothing from a corpus goes here: only our own words and numbers.
        states = Counter(f"blocks {outcome.state}" for outcome in self.blocks)
        facts = [f"- {name.replace('_', ' ')}: {count:,}" for name, count in (self.totals | states).items()]
        steps = [f"| {name} | {seconds:.2f} |" for name, seconds in timings["seconds"].items()]
        lines = [f"# {'Failed' if failed else 'Completed'}", "", *facts, "", "| step | seconds |", "|---|---|", *steps]
        create_markdown_artifact("\n".join(lines), key="sameware-summary", description="Summary")

    def _wait_until_recorded(self) -> None:
        """The temporary server ends with this process, and would lose the task runs that it has not yet stored."""
        ended = {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}}
        body = {"flow_runs": {"id": {"any_": [flow_run.id]}}, "task_runs": ended}
        deadline = time.monotonic() + RECORDING_SECONDS
        with get_client(sync_client=True) as client:
            while time.monotonic() < deadline:
                if client.request("POST", "/task_runs/count", json=body).json() >= self._task_runs:
                    return
                time.sleep(0.05)


def _task_runner(job: Job[Common]) -> TaskRunner[Any]:
    """Not the flow's own, since a deployed flow learns its settings only when it runs."""
    if not job.settings.dask:
        # As many threads as workers: a task that has started is not waiting.
        return ThreadPoolTaskRunner(max_workers=job.workers)
    try:
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError:
        raise SamewareError("running on Dask needs sameware's extra named dask") from None
    return DaskTaskRunner(address=job.settings.dask, client_kwargs={"timeout": 15})
