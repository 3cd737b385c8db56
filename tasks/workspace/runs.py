"""One run at a time, and a record of the last ones."""

import json
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from ..cluster.outcome import BlockError
from ..files import write_json
from .layout import Workspace

REMEMBERED = 50
Run = dict[str, Any]


def lock(workspace: Workspace) -> BaseFileLock:
    """The system releases it when its holder dies. The same thread may take it again."""
    workspace.state.mkdir(exist_ok=True)
    return FileLock(workspace.state / "update.lock", is_singleton=True)


def is_running(workspace: Workspace) -> bool:
    try:
        with lock(workspace).acquire(timeout=0):
            return False
    except Timeout:
        return True


def read_runs(workspace: Workspace) -> list[Run]:
    """Oldest first."""
    with suppress(OSError, ValueError):
        return json.loads((workspace.state / "runs.json").read_bytes())
    return []


def as_ended(run: Run) -> Run:
    return run | {"state": "interrupted"} if run["state"] == "running" else run


@contextmanager
def recording(workspace: Workspace) -> Generator[Run]:
    """Call it under the lock. The block may add to the run, and set its state."""
    earlier, start = list(map(as_ended, read_runs(workspace))), time.perf_counter()
    run: Run = {"started": datetime.now(UTC).isoformat(timespec="seconds"), "state": "running"}

    def save() -> None:
        # Hourly runs with nothing to do would push out those that matter.
        repeated = earlier and earlier[-1]["state"] == run["state"] == "unchanged"
        write_json(workspace.state / "runs.json", [*earlier[-REMEMBERED : -1 if repeated else None], run])

    save()
    try:
        yield run
    except Exception as error:
        blocks = [outcome.block for outcome in error.failed] if isinstance(error, BlockError) else []
        run |= {"state": "failed", "error": str(error), "failed_blocks": blocks}
        raise
    finally:
        run["seconds"] = round(time.perf_counter() - start, 1)
        with suppress(OSError):  # A full disk must not hide the error that it caused.
            save()
