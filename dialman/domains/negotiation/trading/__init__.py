"""Negotiation over packages, where each side keeps its points to itself."""

INLINE_RULES = False  # they are long, so inlining them would slow the compiler and gain nothing
