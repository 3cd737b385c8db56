"""What is in the inbox, against what has been read from it."""

import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import psutil

from ..errors import refusal
from ..files import read_manifest, write_json
from ..ingest.sources import files_in
from .layout import FORMAT, Workspace

PARTIAL = (".part", ".partial", ".tmp", ".temp", ".crdownload", ".download", ".filepart", "~")


@dataclass
class Entry:
    """One file: how it looked when last seen, and its last good version."""

    signature: list[int] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    error: str | None = None
    sha256: str | None = None
    delivered: int = 0  # its modification time when this content arrived
    copy: str | None = None  # the table in state/corpora that holds its mentions
    has_mentions: bool = False
    rows_without_name: list[int] = field(default_factory=list)


class Scan(NamedTuple):
    changed: dict[str, list[int]]  # with their signatures
    removed: list[str]
    incomplete: list[str]


def read_entries(workspace: Workspace) -> dict[str, Entry]:
    path = workspace.state / "files.json"
    files = read_manifest(path, "workspace", FORMAT)["files"] if path.exists() else {}
    return {name: Entry(**entry) for name, entry in files.items()}


def write_entries(workspace: Workspace, entries: dict[str, Entry]) -> None:
    files = {name: asdict(entry) for name, entry in sorted(entries.items())}
    write_json(workspace.state / "files.json", {"format_version": FORMAT, "files": files})


def signature(path: Path) -> list[int]:
    """Empty if the file is gone."""
    with suppress(OSError):
        status = path.stat()
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return []


def scan(workspace: Workspace, entries: dict[str, Entry], columns: tuple[str, ...] | None = None) -> Scan:
    if not workspace.inbox.is_dir():
        raise refusal(workspace.inbox, "the inbox is missing")
    seen = {source.name: signature(source.path) for source in files_in(workspace.inbox)}

    def is_changed(name: str) -> bool:
        entry = entries.get(name)
        return not entry or entry.signature != seen[name] or (columns is not None and entry.columns != list(columns))

    partial = [name for name in seen if name.lower().endswith(PARTIAL)]
    changed = {name: seen[name] for name in seen if is_changed(name) and not name.lower().endswith(PARTIAL)}
    return Scan(changed, sorted(set(entries) - set(seen)), partial)


def settle(workspace: Workspace, found: Scan, seconds: float) -> Scan:
    """Leave out the files that are still being written: those that change within `seconds`, or are held open."""
    if not found.changed:
        return found
    newest = max((signature[-1] for signature in found.changed.values() if signature), default=0) / 1e9
    time.sleep(min(max(newest + seconds - time.time(), 0), seconds))
    held, inbox = _open_for_writing(), workspace.inbox
    busy = {n for n, was in found.changed.items() if signature(inbox / n) != was or os.path.realpath(inbox / n) in held}
    ready = {name: was for name, was in found.changed.items() if name not in busy}
    return Scan(ready, found.removed, sorted([*found.incomplete, *busy]))


def _open_for_writing() -> set[str]:
    """Only Linux tells the mode."""
    processes = psutil.process_iter(["open_files"])
    files = (file for process in processes for file in process.info["open_files"] or [])
    return {file.path for file in files if getattr(file, "mode", "r") != "r"}
