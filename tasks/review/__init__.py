"""Help people question a result: what to review, why names are together, single look-ups."""
