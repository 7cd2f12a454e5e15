"""Those who speak as the corpus does, and the script of a policy."""
