"""Hints during a dialogue, and its review and debrief afterwards."""
