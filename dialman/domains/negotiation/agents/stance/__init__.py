"""Agents for the paper's game, where a simulated user holds a stance."""
