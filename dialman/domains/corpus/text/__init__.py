"""Labels and sentences for the numbers, and a strategy in words."""
