"""The acts, the record of what has been said, and what it is worth."""
