"""A run's set-up: the Prefect server, the workers, progress."""
