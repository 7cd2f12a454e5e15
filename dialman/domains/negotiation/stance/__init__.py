"""The negotiation paper's game: one issue of three options, against users who hold a stance."""
