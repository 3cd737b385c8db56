"""Collapse mentions into the units that the later steps work on."""
