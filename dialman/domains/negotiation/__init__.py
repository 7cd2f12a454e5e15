"""Negotiation over one issue or several."""
