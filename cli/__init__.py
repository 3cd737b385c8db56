"""The `sameware` command. It parses arguments and prints; `sameware.flows` does the work."""

import gc
import io
import os
import sys

from ..tasks.errors import SamewareError
from . import definitions, kb, resolve, review, scoring, workspace  # noqa: F401 (each registers its commands)
from .app import app
from .show import warn


def main() -> None:
    # A run makes millions of small objects and few cycles, so the default spends seconds collecting nothing.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(result_action="return_value")
    except SamewareError as error:
        warn(f"error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        warn(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
