"""Where a workspace stands."""

from dataclasses import dataclass

from . import history, runs
from .inbox import read_entries, scan
from .layout import Workspace


@dataclass(frozen=True)
class Status:
    current: str | None  # the number of the current result
    runs: list[runs.Run]  # newest first
    waiting: list[str]  # inbox files that are new, changed, or still being copied
    removed: list[str]
    bad_files: dict[str, str]
    pins: list[str]


def status_of(workspace: Workspace) -> Status:
    entries, recorded = read_entries(workspace), runs.read_runs(workspace)
    found = scan(workspace, entries)
    if not runs.is_running(workspace):
        recorded = list(map(runs.as_ended, recorded))
    bad = {name: e.error for name, e in entries.items() if e.error and name not in {*found.changed, *found.removed}}
    current = workspace.current.resolve().name if workspace.current.exists() else None
    waiting = sorted([*found.changed, *found.incomplete])
    return Status(current, recorded[::-1], waiting, found.removed, bad, history.pins(workspace))
