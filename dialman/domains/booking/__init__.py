"""Appointment booking: a receptionist fills slots from a calendar (Georgila, Wolters and Moore, 2010)."""
