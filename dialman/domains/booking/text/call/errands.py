"""What a caller wants done with a booking from an earlier call."""

from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.wishlist import WishList
from dialman.domains.booking.text.call.acts import as_word

CANCEL, MOVE, CHECK = ERRANDS = "cancel_booking", "move_booking", "check_booking"


class Errand(NamedTuple):
    kind: str = ""
    reference: str = ""
    shifts: Mapping[int, int] = {}  # the days and minutes by which the booking is to move
    is_new: bool = False  # it, or its reference, was given in this turn
    was_asked_for: bool = False  # its reference
    is_put: bool = False  # the receptionist has just asked whether to cancel

    def start_from(self, held: Booking, wishes: WishList) -> None:
        """A move keeps all that the caller leaves alone, but asks for the time on a day that they name."""
        layout, shifts = wishes.openings.layout, self.shifts
        day, time = layout.day, layout.time
        start = held.start + timedelta(shifts.get(day, 0), minutes=0 if time is None else shifts.get(time, 0))
        values = {slot: held.values.get(name, "") for slot, name in enumerate(wishes.openings.slots)}
        is_timed = time is not None and wishes[time].is_given
        others = [slot for slot in values if slot not in (day, time, *layout.texts)]
        stays = not wishes[day].is_given and any(wishes[s].exact not in ("", values[s]) for s in others)
        values[day] = f"{start:%Y-%m-%d}" if shifts or is_timed or stays else ""
        if time is not None:
            values[time] = f"{start:%H:%M}" if time in shifts or shifts.get(day) or stays else ""
        for slot, value in values.items():
            if value and not (wishes[slot].is_given or wishes[slot].without):
                wishes.choose(slot, as_word(value) if slot in layout.texts else value)


class Settlement(NamedTuple):
    """A change to the book that the caller has agreed to. A move has both, and a cancellation only `was`."""

    made: Booking | None
    was: Booking | None
