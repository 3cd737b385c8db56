"""Serve a workspace: a Prefect server with its UI, and a scheduled deployment of the update flow."""

import asyncio
import os
import re
import signal
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import cast
from uuid import UUID
from zoneinfo import ZoneInfo

from filelock import FileLock, Timeout
from prefect.client.orchestration import get_client
from prefect.runner import Runner
from prefect.schedules import Cron, Schedule
from prefect.settings import PREFECT_API_URL, PREFECT_UI_URL
from prefect.types.entrypoint import EntrypointType

from ..flows.runtime import server, session
from ..flows.workspace import update_flow
from ..tasks.cache import Cache
from ..tasks.errors import SamewareError, refusal
from ..tasks.files import digest
from ..tasks.workspace.layout import Workspace


def serve(
    workspace: str | Path,
    cron: str = "0 * * * *",
    timezone: str = "UTC",
    port: int = 4200,
    say: Callable[[str], None] = print,
) -> None:
    """Update now, then on the schedule, until interrupted. With PREFECT_API_URL set, that server is used."""
    home = Workspace.open(workspace)
    verbose = home.settings().verbose
    try:
        schedule = Cron(cron, timezone=timezone)
        ZoneInfo(timezone)
    except (ValueError, KeyError) as error:
        raise SamewareError(f"the schedule {cron!r} in {timezone!r} cannot be used: {error}") from None
    with ExitStack() as stack:
        home.state.mkdir(exist_ok=True)
        try:
            stack.enter_context(FileLock(home.state / "serve.lock").acquire(timeout=0))
        except Timeout:
            raise refusal(home.root, "is being served already") from None
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        if not verbose:  # Each run is a process of its own.
            os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
        api, ui = None, PREFECT_UI_URL.value()
        if not (os.environ.get("PREFECT_API_URL") or PREFECT_API_URL.value()):
            own = server.Server(port, ui_folder=str(Cache.open().root / "prefect-ui"))
            stack.callback(own.stop)
            own.wait()
            stack.enter_context(server.announcing(own, home.state))
            api, ui = own.api, own.address
        stack.enter_context(session.connected(verbose, api))
        _run_deployment(
            home, schedule, lambda: say(f"Updating {home.root} now and at {cron!r} ({timezone}).\nPrefect UI: {ui}")
        )


def _run_deployment(home: Workspace, schedule: Schedule, started: Callable[[], None]) -> None:
    name = f"{re.sub(r'[^A-Za-z0-9]+', '-', home.root.name)}-{digest(str(home.root))[:6]}"
    # Not a concurrency limit on the server: a killed run would keep its slot. The workspace's lock dies with it.
    runner = Runner(name=name, limit=1, query_seconds=2, prefetch_seconds=2)
    deployment = runner.add_flow(
        update_flow,
        name=name,
        schedule=schedule,
        parameters={"workspace": str(home.root)},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    with get_client(sync_client=True) as client:
        client.create_flow_run_from_deployment(cast(UUID, deployment))
    started()
    with suppress(KeyboardInterrupt):
        asyncio.run(runner.start())
