"""Reading a negotiator's English."""
