"""Search the knowledge base for each unit."""
