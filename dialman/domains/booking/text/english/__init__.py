"""Reading the English of a caller or a receptionist."""
