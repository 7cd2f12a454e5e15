"""Agents that trade packages, knowing only their own points."""
