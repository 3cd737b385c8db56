"""What can be said of a spelling alone: its key, its core, its words."""
