"""Read users' files into the mention table."""
