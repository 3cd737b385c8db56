"""Find variable definitions that are equivalent across papers."""
