"""Compare a grouping with labels."""
