"""The game of a call about real dates: a booking in which the caller may give wishes, and the book fills up.

In chat, a search of the real book says what is free. In training, that is drawn from how full the book is.
Either way, `take_unmet` brings it to the desk.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.chance import Random, uniform
from dialman.core.rules import rule
from dialman.domains.booking.game.booking import (
    BY_CHANCE,
    RELEASE,
    BookingGame,
    Secrets,
    clear_slots,
    is_over,
    play_act,
    start_booking,
)
from dialman.domains.booking.game.desk import (
    ANSWERED,
    PATIENT,
    RECEPTIONIST,
    Desk,
    Secret,
    Terms,
    accepted,
    focus,
    mark_taken,
    position,
)

# Further unspoken acts of a caller's. The first two say how slots were given.
RANGE, WAIVE, EXCLUDE = range(RELEASE + 1, RELEASE + 4)

FULLEST = 0.9  # a simulated book is from `asks_for_taken` to this full
RANGE_SHARE = 1 / 3  # of a slot's values, in a simulated range


class Diary(NamedTuple):
    """The slots that a book limits and those of free text, as sets, and how many values a caller picks among."""

    person: int
    day: int
    time: int
    texts: int
    sizes: NDArray[np.int64]


@dataclass
class CallGame(BookingGame):
    diary: Diary

    def start(self, state: Desk, secrets: Secrets, rng: Random, first: int) -> None:
        start_booking(self.terms, state, secrets, first)
        diary = self.diary
        state.person, state.day, state.time, state.texts = diary.person, diary.day, diary.time, diary.texts
        state.busy = secrets[RECEPTIONIST].fullness = 0.0

    def play(self, state: Desk, secrets: Secrets, rng: Random, kind: int, about: int) -> None:
        if kind == RANGE:
            state.ranging |= about
        elif kind == WAIVE:
            state.waiving |= about
        elif kind == EXCLUDE:
            state.excluding |= about
        elif kind == RELEASE and state.speaker == PATIENT:
            _end_turn(self.terms, self.diary, state, secrets, rng, about)
        else:
            play_act(self.terms, state, secrets, rng, kind, about)

    def openers(self) -> list[int]:
        """What is free is drawn as the call goes on, which puts it beyond the solver."""
        return []


@rule
def limited(desk: Desk) -> int:
    """The slots whose values can be taken."""
    return desk.person | desk.day | desk.time


@rule
def take_unmet(terms: Terms, desk: Desk, secret: Secret, unmet: int, moved: int) -> None:
    """Nothing is free for the `unmet` wishes, and the best fit for the `moved` slots is another than before."""
    if unmet & ~desk.taken:
        desk.stalled = ANSWERED
    if unmet:
        desk.wanted = 0
    mark_taken(desk, secret, unmet)
    desk.loose &= desk.filled
    desk.checked &= ~moved
    desk.confirmed &= ~moved
    if desk.agreed and moved | unmet:  # somebody else was quicker
        desk.agreed, desk.stalled = False, ANSWERED
        desk.over = is_over(terms, desk)


@rule
def begin_another(terms: Terms, desk: Desk, secret: Secret) -> None:
    """The caller's turn has settled one booking, and goes on to the next."""
    desk.speaker, desk.clock, desk.exchanges = PATIENT, desk.clock - 1, desk.exchanges - 1
    clear_slots(desk, secret)
    desk.bookings += desk.agreed
    desk.agreed = desk.walked_away = False
    desk.over = is_over(terms, desk)


@rule
def _end_turn(terms: Terms, diary: Diary, desk: Desk, secrets: Secrets, rng: Random, about: int) -> None:
    new = desk.given & desk.changed | accepted(terms, desk)
    offered = desk.asked if desk.options and not desk.said_no else 0
    refused, asked, excluding = desk.options if desk.said_no else 0, desk.asked, desk.excluding
    desk.listed += max(desk.options - 1, 0)
    _take_wishes(desk, new, offered)
    play_act(terms, desk, secrets, rng, RELEASE, about)
    desk.loose &= desk.filled
    if excluding:
        desk.stalled = ANSWERED
    if about != BY_CHANCE or desk.over:
        return
    book = secrets[RECEPTIONIST]
    book.fullness = book.fullness or terms.busy + uniform(rng) * (FULLEST - terms.busy)
    unmet = _draw_unmet(diary, desk, book.fullness, rng, new & ~offered)
    if refused and refused == desk.openings and not new:
        unmet |= asked & desk.loose
    take_unmet(terms, desk, secrets[PATIENT], unmet, 0)
    if focus(desk) == asked and desk.openings and not (new or unmet):
        desk.openings = max(desk.openings - refused, 1)
    else:
        desk.openings = _draw_openings(diary, desk, book.fullness, rng)


@rule
def _take_wishes(desk: Desk, new: int, offered: int) -> None:
    """A range is loose until the caller has heard a value of it, or was asked to narrow it."""
    desk.declined = desk.declined & ~new | (desk.checking | desk.doubted) & desk.excluding & desk.ranging
    if focus(desk) & desk.loose and desk.asked & ~desk.filled:
        desk.kept = desk.loose
    desk.kept &= ~new
    settled = desk.checking & ~new
    if not desk.options:
        settled |= desk.asked & desk.loose & new
    if offered & new & desk.time:  # times are offered on one day
        settled |= desk.day & ~new
    desk.loose = (desk.loose & ~new | desk.ranging) & ~settled
    desk.ranged = desk.ranged & ~new | desk.ranging
    desk.waived = desk.waived & ~new | desk.waiving
    desk.excluded |= desk.excluding


@rule
def _width(diary: Diary, desk: Desk, slot: int) -> int:
    """How many values of a slot fit what was asked, whether or not they are free."""
    if not slot:
        return 1
    size = int(diary.sizes[position(slot)]) - (1 if slot & desk.excluded else 0)
    if slot & desk.filled & desk.ranged:
        return max(int(size * RANGE_SHARE), 1)
    return 1 if slot & desk.filled & ~desk.waived else max(size, 1)


@rule
def _entries(diary: Diary, desk: Desk) -> int:
    return _width(diary, desk, desk.person) * _width(diary, desk, desk.day) * _width(diary, desk, desk.time)


@rule
def _draw_unmet(diary: Diary, desk: Desk, fullness: float, rng: Random, own: int) -> int:
    """Where all that fits the caller's `own` new wishes is taken, the last slot is given up."""
    if not own & limited(desk) & desk.filled or uniform(rng) >= fullness ** _entries(diary, desk):
        return desk.taken
    given = limited(desk) & (desk.filled | desk.taken)
    while given & (given - 1):
        given &= given - 1
    return given


@rule
def _draw_openings(diary: Diary, desk: Desk, fullness: float, rng: Random) -> int:
    slot = focus(desk) & limited(desk)
    if not slot:
        return 0
    width = _width(diary, desk, slot)
    all_taken, openings = fullness ** (_entries(diary, desk) // width), 0
    for _ in range(width if slot & desk.loose else diary.sizes[position(slot)]):
        openings += uniform(rng) >= all_taken
    return max(openings, 1)
