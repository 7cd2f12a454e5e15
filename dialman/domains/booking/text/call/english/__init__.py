"""Reading a caller who speaks of real dates, by rules. What is in doubt is asked about."""
