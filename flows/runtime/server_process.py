"""A Prefect server on a socket that the parent bound. It ends when the parent closes its standard input."""

import gc
import os
import socket
import sys
import threading


def main(descriptor: int, ephemeral: bool) -> None:
    def follow_parent() -> None:
        os.read(0, 1)
        os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()
    gc.disable()
    import uvicorn
    from filelock import FileLock
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            # Two servers that migrate one SQLite file at once corrupt it.
            with FileLock(get_current_settings().home / "sameware-server.lock"):
                await super().startup(sockets)
            gc.freeze()
            gc.enable()

    config = uvicorn.Config(create_app(ephemeral=ephemeral), log_level="error", lifespan="on")
    Server(config).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2] == "temporary")
