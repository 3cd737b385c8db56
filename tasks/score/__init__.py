"""Propose pairs of names and score them."""
