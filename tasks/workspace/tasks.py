import shutil
from pathlib import Path
from typing import Any, NamedTuple

from ..cache import Cache, load
from ..publish.assemble import Tables
from ..publish.folder import write_result
from ..step import step
from . import corpora, history, inbox
from .layout import Workspace, WorkspaceSettings


class Intake(NamedTuple):
    mentions: Path
    overlap: Path
    size: int
    fingerprint: str


@step("read")
def read_inbox(workspace: Workspace, settings: WorkspaceSettings, cache: Cache) -> Intake | None:
    """None if the current result is up to date."""
    found = inbox.scan(workspace, inbox.read_entries(workspace), settings.column)
    entries = corpora.take_in(workspace, inbox.settle(workspace, found, settings.settle_seconds), settings)
    fingerprint = history.fingerprint(workspace, entries, settings)
    if history.is_current(workspace, fingerprint):
        return None
    key = ("inbox", [(name, entry.copy, entry.delivered) for name, entry in sorted(entries.items()) if entry.copy])
    mentions, overlap = cache.tables(key, lambda: corpora.combine(workspace, entries))
    return Intake(mentions, overlap, len(load(mentions, "start")), fingerprint)


@step("publish")
def publish_current(workspace: Workspace, intake: Intake, tables: Tables[Path], run: dict[str, Any], keep: int) -> Path:
    entries = {name: entry for name, entry in inbox.read_entries(workspace).items() if entry.copy}
    inventory = {
        "fingerprint": intake.fingerprint,
        "inputs": [{"path": f"inbox/{name}", "sha256": entry.sha256} for name, entry in entries.items()],
        "skipped_rows": {name: e.rows_without_name for name, e in entries.items() if e.rows_without_name},
        "papers_delivered_again": load(intake.overlap, "paper")["paper"].n_unique(),
    }
    with history.next_result(workspace, keep) as folder:
        shutil.copyfile(intake.overlap, folder / "overlap.parquet")
        write_result(folder, tables, run | inventory)
    return workspace.current.resolve()
