"""Cut the unmatched units into blocks and run HDBSCAN on each."""
