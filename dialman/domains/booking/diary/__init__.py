"""Bookings on real dates: opening hours, what a caller wishes for, and the ledger."""
