"""The values that a simulated patient, or a patient's policy, puts into its speech acts."""

import numpy as np

from dialman.core.chance import Random, below, uniform
from dialman.domains.booking.agents.patient import rethought
from dialman.domains.booking.agents.users import taken_chance
from dialman.domains.booking.game.desk import BookingView
from dialman.domains.booking.game.notepad import Notepad, bits, each, only


def wishes(
    view: BookingView, pad: Notepad, given: int, rng: Random, *, said_no: bool, wary: bool
) -> dict[int, int]:
    """A value for each given slot. The patient keeps to what they meant, unless this turn changes it."""
    desk = view.state
    fresh = given & rethought(desk, said_no) & ~view.private.misheard
    choice = only(pad.meant, ~fresh & ~desk.taken)
    for slot in each(fresh):
        free, offered = pad.free_values(slot, choice), pad.offers.get(slot, ())
        earlier = pad.meant.get(slot)
        if slot not in pad.heard and earlier in free and not offered:
            choice[slot] = earlier or 0  # said before, and ignored
            continue
        if offered and not said_no:
            free = np.array(offered)
        elif slot == desk.slots - 1 and not wary and uniform(rng) < taken_chance(desk, given):
            free = _preferring(_likely_values(pad, slot, choice), free, otherwise=free)
        else:
            free = _preferring(free, np.array([*offered, pad.heard.get(slot, -1)]), otherwise=free)
        choice[slot] = int(free[below(rng, len(free))])
    return only(choice, given)


def _likely_values(pad: Notepad, slot: int, choice: dict[int, int]) -> np.ndarray:
    """Values that go with the slot before, such as morning times for a morning, whether free or not."""
    return pad.calendar.options(slot, only(choice, bits([max(slot - 1, 0)])))


def _preferring(values: np.ndarray, unwanted: np.ndarray, *, otherwise: np.ndarray) -> np.ndarray:
    rest = values[~np.isin(values, unwanted)]
    return rest if len(rest) else otherwise
