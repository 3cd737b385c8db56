"""The knowledge base: known entities with their aliases and centroids."""
