"""Simulated users: models of what is said next, and their scores."""
