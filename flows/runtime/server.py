"""Start a Prefect server without importing Prefect, so that it comes up while the corpus is read."""

import atexit
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...tasks.errors import SamewareError

RECORDER = "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_"
# Task runs reach the database in batches. With the default of one at a time, a short run ends long before they do.
DEFAULTS = {
    RECORDER + "BATCH_SIZE": "200",
    RECORDER + "READ_BATCH_SIZE": "200",
    RECORDER + "FLUSH_INTERVAL": "1",  # Prefect rounds it down, and spins on 0.
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE": "200",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_READ_BATCH_SIZE": "200",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "0.5",
    "PREFECT_SERVER_UI_API_URL": "/api",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    # The server has no password, and can start processes: no web page of another origin may call it.
    "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": "http://127.0.0.1",
}
START_SECONDS = 180


class Server:
    """On loopback only. It keeps its runs in Prefect's own database, where a UI started later finds them."""

    def __init__(self, port: int = 0, ui_folder: str | None = None) -> None:
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise SamewareError(
                f"port {port} cannot be used ({os.strerror(error.errno or 0)}); choose another with --port"
            ) from None
        with listener:
            self.address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self.api = f"{self.address}/api"
            own = {"PREFECT_API_URL": self.api, "PREFECT_SERVER_UI_ENABLED": str(bool(ui_folder))}
            own |= {"PREFECT_SERVER_UI_STATIC_DIRECTORY": ui_folder} if ui_folder else {}
            self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the server)
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    f"{__package__}.server_process",
                    str(listener.fileno()),
                    "full" if ui_folder else "temporary",
                ],
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[listener.fileno()],
                env=DEFAULTS | os.environ | own,
                start_new_session=True,
            )
        for name in ("no_proxy", "NO_PROXY"):
            os.environ[name] = ",".join({*filter(None, os.environ.get(name, "").split(",")), "127.0.0.1"})
        atexit.register(self.stop)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def wait(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_healthy(self.api):
            if not self.alive or time.monotonic() > deadline:
                self._log.seek(0)
                last = self._log.read().decode(errors="replace").strip().splitlines()[-3:]
                raise SamewareError("\n".join(["the Prefect server did not start:", *last]))

    def stop(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()
        self._process.wait()
        self._log.close()


def is_healthy(api: str) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"{api}/health", timeout=2) as response:
            return response.status == 200
    except (OSError, ValueError):
        return False


_temporary: list[Server] = []


def temporary() -> Server:
    """One for the life of the process, so that only the first call from Python waits for it."""
    if not _temporary or not _temporary[0].alive:
        _temporary[:] = [Server()]
    return _temporary[0]


def is_temporary(api: str | None) -> bool:
    return any(server.api == api for server in _temporary)


def stop_temporary(unless: str) -> None:
    if _temporary and not is_temporary(unless):
        _temporary.pop().stop()


@contextmanager
def announcing(server: Server, folder: Path) -> Generator[None]:
    """So that a manual update shows in the UI of `serve`, and need not start a server."""
    (folder / "server.url").write_text(server.api)
    try:
        yield
    finally:
        (folder / "server.url").unlink(missing_ok=True)


def announced(folder: Path) -> str | None:
    with suppress(OSError):
        api = (folder / "server.url").read_text()
        return api if re.fullmatch(r"http://127\.0\.0\.1:\d+/api", api) and is_healthy(api) else None
    return None
