"""The workspace's results: numbered, the newest of them current, some pinned."""

import json
import os
import re
import shutil
from collections.abc import Generator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from ..errors import SamewareError
from ..files import digest, file_digest, replacing, sync
from ..settings import Limits
from .inbox import Entry
from .layout import Workspace, WorkspaceSettings

LEDGER = "ids.parquet"
# These change how a run goes, and not what it gives.
INERT = {"workers", "dask", "verbose", "keep", "settle_seconds", *vars(Limits())}


def numbered(workspace: Workspace) -> list[Path]:
    """Oldest first. A folder gets its number only when it is complete."""
    return sorted((path for path in workspace.results.glob("*") if path.name.isdigit()), key=lambda p: int(p.name))


def latest(workspace: Workspace) -> Path | None:
    return next(reversed(numbered(workspace)), None)


def fingerprint(workspace: Workspace, entries: dict[str, Entry], settings: WorkspaceSettings) -> str:
    """Of everything that a result depends on."""
    files = sorted((entry.delivered, name, entry.sha256, entry.copy) for name, entry in entries.items() if entry.copy)
    others = [workspace.decisions, settings.kb and settings.kb / "kb.json", settings.scorer]
    chosen = {name: value for name, value in vars(settings).items() if name not in INERT | {"kb", "scorer"}}
    return digest(
        files, [path and path.is_file() and file_digest(path) for path in others], chosen, version("sameware")
    )


def is_current(workspace: Workspace, wanted: str) -> bool:
    with suppress(OSError, ValueError):
        if (newest := latest(workspace)) and workspace.current.resolve() == newest.resolve():
            return json.loads((newest / "run.json").read_bytes()).get("fingerprint") == wanted
    return False


@contextmanager
def next_result(workspace: Workspace, keep: int) -> Generator[Path]:
    """A folder to fill. It becomes current when one link is replaced."""
    scratch, last = workspace.results / ".new", latest(workspace)
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        sync(scratch)
        folder = scratch.rename(workspace.results / f"{int(last.name) + 1 if last else 1:06}")
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    # A copy tool that follows links leaves a real folder here.
    if workspace.current.is_dir() and not workspace.current.is_symlink():
        workspace.current.rename(workspace.results / f"copy-before-{folder.name}")
    with replacing(workspace.current) as link:
        link.symlink_to(folder.relative_to(workspace.root))
    # So that ids are not given out again if someone clears out the results.
    with replacing(workspace.state / LEDGER) as copy:
        shutil.copyfile(folder / LEDGER, copy)
    for old in numbered(workspace)[:-keep]:
        shutil.rmtree(old.rename(scratch))


def check_pin(workspace: Workspace, name: str) -> None:
    if not re.fullmatch(r"\w[\w .-]{0,99}", name):
        raise SamewareError(f"cannot pin as {name!r}: use up to 100 letters, digits, spaces, dots and hyphens")
    if (workspace.pinned / name).exists():
        raise SamewareError(f"a result is already pinned as {name!r}, and pins are never replaced")


def pin_current(workspace: Workspace, name: str) -> Path:
    scratch = workspace.pinned / ".new"
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(workspace.current, scratch)
    sync(scratch)
    return scratch.rename(workspace.pinned / name)


def pins(workspace: Workspace) -> list[str]:
    return sorted(name for name in os.listdir(workspace.pinned) if name[0] != ".") if workspace.pinned.is_dir() else []
