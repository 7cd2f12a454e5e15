"""Learning from the corpus, with NumPy, on many dialogues at once."""
