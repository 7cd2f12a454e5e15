"""Compiled learning, solving and evaluation."""
