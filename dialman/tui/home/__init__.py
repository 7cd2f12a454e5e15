"""The three tabs of the home screen."""
