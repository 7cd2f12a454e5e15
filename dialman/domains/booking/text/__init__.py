"""A booking in speech acts and in English."""
