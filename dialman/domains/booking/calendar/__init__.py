"""Which times are free, and reading that from tables and iCalendar files."""
