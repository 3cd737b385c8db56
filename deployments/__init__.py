"""Run a workspace on a schedule."""
