"""Join units into entities, from the strongest link down."""
