"""People's rulings on names."""
