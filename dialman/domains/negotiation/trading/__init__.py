"""Negotiation over packages, where each side keeps its points to itself."""
