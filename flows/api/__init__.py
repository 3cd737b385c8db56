"""What Python callers use. Each function checks its input before it imports Prefect or starts anything."""
