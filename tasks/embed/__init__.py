"""Turn texts into vectors, once each."""
