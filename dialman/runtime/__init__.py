"""A conversation, who sits in it, and its log."""
