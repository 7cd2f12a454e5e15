"""The rules of each kind of dialogue."""
