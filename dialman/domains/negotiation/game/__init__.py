"""The negotiating table, and the two games on it: the paper's (`stance`), and the one for packages (`trading`)."""
