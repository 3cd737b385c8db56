"""Run a workspace on a schedule."""

from .. import tasks  # noqa: F401 (turns telemetry off before Prefect is imported)
