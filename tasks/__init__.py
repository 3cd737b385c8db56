"""The steps of the DAGs, one subpackage each, and the vocabulary that they share."""

import os

# Prefect's SDK reads this when it is imported, and its server has a separate switch.
if os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false").lower() not in ("1", "true"):
    os.environ.setdefault("DO_NOT_TRACK", "1")
