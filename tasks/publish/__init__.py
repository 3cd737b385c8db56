"""Write the result folder."""
