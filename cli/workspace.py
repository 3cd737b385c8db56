"""sameware init, update, status, serve"""

from pathlib import Path
from typing import TYPE_CHECKING

from .. import flows
from .app import SettingsOptions, app, keywords
from .resolve import summarise
from .show import count, say, say_json, say_table, some, warn

if TYPE_CHECKING:
    from ..tasks.workspace.status import Status


@app.command(sort_key=10)
def init(workspace: Path, /, *, kb: Path | None = None, settings: SettingsOptions = None) -> None:
    """Make a workspace, for corpora that keep arriving.

    Args:
        workspace: A new folder.
        kb: A knowledge base, made by `sameware kb`.
    """
    flows.init(workspace, kb=kb, **keywords(settings))
    say(f"Made {workspace}. Put corpora in {workspace / 'inbox'}, then run `sameware update` or `sameware serve`.")


@app.command(sort_key=11)
def update(workspace: Path, /, *, pin: str | None = None, workers: int | None = None, verbose: bool = False) -> None:
    """Resolve a workspace's inbox, and publish the result as current.

    Args:
        workspace: The workspace.
        pin: Keep the result for good under this name.
        workers: Worker processes, in place of the setting in sameware.toml.
        verbose: Show Prefect's own logs.
    """
    overrides = {name: value for name, value in {"workers": workers, "verbose": verbose}.items() if value}
    done = flows.update(workspace, pin=pin, **overrides)
    if done.published:
        summarise(done.result, workspace / "current")
        if changes := done.result.run["changes"]:
            say("Entities: " + ", ".join(f"{number:,} {change}" for change, number in changes.items()))
        if again := done.result.run["papers_delivered_again"]:
            say(f"{count(again, 'paper')} came more than once; the newest file counts (see overlap.parquet)")
    else:
        say("Nothing new.")
    if pin:
        say(f"Pinned as {workspace / 'pinned' / pin}")
    if done.status.waiting:
        say(f"Left for the next run, as still being copied: {some(done.status.waiting, 10)}")
    if done.status.bad_files:
        warn(_bad_files(done.status))


@app.command(sort_key=12)
def status(workspace: Path, /, *, json: bool = False) -> None:
    """Show a workspace's last runs, what waits and what failed.

    Args:
        workspace: The workspace.
        json: Print JSON.
    """
    found = flows.status(workspace)
    if json:
        return say_json(found)
    say(f"Current result: {found.current or 'none yet'}" + (f"; pinned: {some(found.pins, 10)}" if found.pins else ""))
    columns = ["started", "state", "seconds", "result", "mentions", "entities"]
    if found.runs:
        say_table(columns, [[_rounded(run.get(name)) for name in columns] for run in found.runs[:8]])
    if found.runs and (error := found.runs[0].get("error")):
        say(f"The last run failed:\n{error}")
    say(f"Waiting in the inbox: {some(found.waiting, 10) or 'nothing'}")
    if found.removed:
        say(f"Removed from the inbox: {some(found.removed, 10)}")
    if found.bad_files:
        say(_bad_files(found))


@app.command(sort_key=14)
def serve(workspace: Path, /, *, cron: str = "0 * * * *", timezone: str = "UTC", port: int = 4200) -> None:
    """Update a workspace on a schedule, with the Prefect UI. Stop it with Ctrl-C.

    Args:
        workspace: The workspace.
        cron: The schedule.
        timezone: The schedule's time zone, such as Europe/Berlin.
        port: The UI's port on 127.0.0.1. Unused if PREFECT_API_URL is set.
    """
    from ..deployments.serve import serve

    serve(workspace, cron, timezone, port, say)


def _bad_files(found: "Status") -> str:
    errors = [line for error in found.bad_files.values() for line in error.splitlines()[:5]]
    title = f"{count(len(found.bad_files), 'file')} could not be read; earlier mentions from there are kept:"
    return "\n  ".join([title, *errors[:50]])


def _rounded(value: object) -> object:
    return round(value) if isinstance(value, float) else value
