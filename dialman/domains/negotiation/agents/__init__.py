"""The scripts and the simulated users of each game."""
