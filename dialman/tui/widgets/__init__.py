"""Widgets. They draw what they are given and post what the user does, and know no rules."""
