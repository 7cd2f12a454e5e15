"""The Q-table, its file, and choosing a move."""
