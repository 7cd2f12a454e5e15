"""The two sides' scripts, the Wizard, and simulated patients."""
