"""A game made from annotated dialogues: their own acts, and users and states that are learned from them."""
