"""Make a workspace, bring it up to date, and see where it stands."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...tasks.cluster.outcome import blocks_to_skip
from ...tasks.errors import refusal
from ...tasks.settings import parse
from ...tasks.workspace import history, inbox, runs
from ...tasks.workspace.layout import Workspace, WorkspaceSettings
from ...tasks.workspace.status import Status, status_of

if TYPE_CHECKING:
    from ...tasks.publish.result import Result

BYTES_PER_MENTION = 300


@dataclass(frozen=True)
class Update:
    result: "Result"
    published: bool  # False if there was nothing new
    status: Status


def init(workspace: str | Path, **settings: Any) -> Path:
    """Make a workspace. The keywords, `kb` among them, go into its sameware.toml."""
    paths = [name for name in ("kb", "scorer", "model") if settings.get(name) and Path(settings[name]).exists()]
    chosen = parse(WorkspaceSettings, settings | {name: str(Path(settings[name]).resolve()) for name in paths})
    if chosen.kb:
        from ...tasks.kb.store import pin

        pin(chosen.kb)
    home = Workspace(workspace)
    home.create(chosen)
    return home.root


def update(workspace: str | Path, *, pin: str | None = None, **overrides: Any) -> Update:
    """Resolve the inbox and publish `current`. The keywords override sameware.toml for this run."""
    return _update(Workspace.open(workspace), pin, overrides, ())


def status(workspace: str | Path) -> Status:
    return status_of(Workspace.open(workspace))


def retry_update(folder: Path, block: str | None, limits: dict[str, Any]) -> "Result":
    home = Workspace.open(folder)
    last = runs.read_runs(home)[-1:]
    if not last or last[0]["state"] in ("completed", "unchanged"):
        raise refusal(folder, "no failed run to retry")
    return _update(home, None, limits, blocks_to_skip(last[0].get("failed_blocks", []), block)).result


def _update(home: Workspace, pin: str | None, overrides: dict[str, Any], skipped: tuple[str, ...]) -> Update:
    from ...tasks.publish.result import Result

    if runs.is_running(home):
        logging.getLogger("sameware").warning("Waiting for the update that is under way.")
    with runs.lock(home):
        if pin is not None:
            history.check_pin(home, pin)
        settings, entries = home.settings(overrides), inbox.read_entries(home)
        found = inbox.scan(home, entries, settings.column)
        if found.changed or found.removed or not history.is_current(home, history.fingerprint(home, entries, settings)):
            sizes = [entry.signature[0] for entry in entries.values() if entry.signature]
            sizes += [signature[0] for signature in found.changed.values() if signature]
            published = _run(home, settings, sum(sizes), bool(found.changed), overrides, skipped)
        else:
            with runs.recording(home) as run:
                run["state"], published = "unchanged", False
        if pin is not None:
            history.pin_current(home, pin)
    return Update(Result(home.current), published, status_of(home))


def _run(
    home: Workspace,
    settings: WorkspaceSettings,
    size: int,
    new: bool,
    overrides: dict[str, Any],
    skipped: tuple[str, ...],
) -> bool:
    from ...tasks.cache import Cache
    from ..runtime import server, session

    served = server.announced(home.state)
    if not served:
        session.start_server()
    session.warm_up(session.make_job(settings, Cache.open(), size // BYTES_PER_MENTION), new)
    with session.connected(settings.verbose, served):
        from ..workspace import update_flow

        return update_flow(str(home.root), overrides, list(skipped))
