"""What a caller's acts do to their wishes, and the search at the end of each of their turns."""

from abc import ABC
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import msgspec

from dialman.acts import RELEASE_TURN, Act, Argument
from dialman.core import play
from dialman.core.chance import below, uniform
from dialman.core.dialogue import Setup
from dialman.core.domain import Scenario
from dialman.core.play import Match
from dialman.domains.booking.diary.book import Booking, new_reference, reference_in
from dialman.domains.booking.diary.openings import Openings
from dialman.domains.booking.diary.outlook import Finding, Outlook
from dialman.domains.booking.diary.search import Search
from dialman.domains.booking.diary.wishes import Wish, narrowed, ruled_out
from dialman.domains.booking.game import booking as game
from dialman.domains.booking.game.desk import (
    ANSWERED,
    EVERYTHING,
    PATIENT,
    Desk,
    Secret,
    accepted,
    focus,
    mark_taken,
    position,
)
from dialman.domains.booking.game.kinds import GIVING
from dialman.domains.booking.game.notepad import Notepad, bits, each, only
from dialman.domains.booking.text.call import acts
from dialman.domains.booking.text.dialogue import BookingDialogue
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.errors import InputError

CANCEL, MOVE, CHECK = ERRANDS = "cancel_booking", "move_booking", "check_booking"


@dataclass
class SearchedNotepad(Notepad):
    options: Mapping[int, list[int]] = field(default_factory=dict)  # from the last search, the best first

    def alternatives(self, desk: Desk, slot: int, most: int) -> list[int]:
        if not (options := self.options.get(slot)):
            return super().alternatives(desk, slot, most)
        fresh = [value for value in options if desk.taken or value not in self.passed.get(slot, ())]
        return (fresh or options)[:most]


class NotedCall(BookingDialogue, ABC):
    """A slot with a wish counts as filled, with the value that fits best so far. Only a read-back fixes it."""

    pad: SearchedNotepad

    def __init__(
        self,
        scenario: Scenario,
        words: Vocabulary,
        openings: Openings,
        began: datetime,
        match: Match[Desk, Secret],
        setup: Setup,
    ) -> None:
        super().__init__(scenario, words, match, setup)
        self.openings, self.layout, self.began = openings, openings.layout, began
        self.pad = SearchedNotepad(words.calendar)
        self.outlook: Outlook | None = None  # only while a live session reads a line
        self.wishes: Mapping[int, Wish] = {}  # replaced and never changed, like the notepad's
        self.finding = Finding(best=[0] * words.calendar.is_free({}))
        self.errand = self.given_reference = ""
        self.questions: tuple[Act, ...] = ()
        self.unclear: Act | None = None  # what must be asked about the caller's last line
        self.cancelled: Booking | None = None
        self.tried_reference = self.just_lost = self.asked_to_cancel = False
        self._shifts: Mapping[int, int] = {}  # the days and minutes by which the old booking is to move
        self._touched, self._meant = 0, dict[int, str]()

    def wish(self, slot: int) -> Wish:
        return self.wishes.get(slot, Wish())

    def perform(self, act: Act) -> None:
        if self.speaker != PATIENT:
            self.asked_to_cancel |= act.kind == "confirm_cancellation"
            if act == RELEASE_TURN:
                self.questions, self.unclear, self.tried_reference = (), None, False
            super().perform(self.listed(act))
        elif act == RELEASE_TURN:
            self._end_turn()
        elif act.kind in acts.CALLERS or act.kind in (*GIVING, "confirm_pos", "confirm_neg"):
            self._note(act)
        else:
            super().perform(act)

    def listed(self, act: Act) -> Act:
        """A receptionist's act with only such values as the slots list."""
        if act.kind in (*acts.KINDS, "inform_unavailable"):
            return Act(act.kind)
        stand_ins = {self.words.slots[slot]: self.words.values[slot][0] for slot in self.layout.texts}
        return Act(act.kind, tuple(Argument(name, stand_ins.get(name, word)) for name, word in act.arguments))

    def _play(self, kind: int, about: int) -> None:
        play.perform(self.match, self.position, kind, about)

    def _set(self, slot: int, wish: Wish) -> None:
        self.wishes, self._touched = {**self.wishes, slot: wish}, self._touched | 1 << slot

    def _choose(self, slot: int, value: str) -> None:
        self._set(slot, Wish(value, without=self.wish(slot).without))
        self._meant = {**self._meant, slot: value}

    def _rule_out(self, slot: int, terms: list[str]) -> None:
        wish = Wish() if slot in self.layout.texts else ruled_out(self.openings, slot, self.wish(slot), terms)
        self.wishes = {**self.wishes, slot: wish}

    def _note(self, act: Act) -> None:
        kind, slots = act.kind, self.words.slots
        self._play(game.REMARKS, 1)
        if kind in ERRANDS:
            self._shifts = {slots.index(name): int(word) for name, word in act.arguments}
            self.errand, self.wishes, self.finding = (
                kind,
                {},
                msgspec.structs.replace(self.finding, held=None),
            )
        elif kind == "give_reference":
            self.errand, self.tried_reference = self.errand or CHECK, True
            self.given_reference = reference_in(act.arguments[0].value)
        elif kind == "ask_about":
            self.questions = (*self.questions, Act("inform_about", act.arguments))
        elif kind == "leave_unclear":
            self.unclear = Act("ask_meaning", act.arguments)
        if kind in (*ERRANDS, "give_reference", "ask_about", "leave_unclear"):
            return
        terms: dict[int, list[str]] = {}
        for name, word in act.arguments:
            terms.setdefault(slots.index(name or word), []).extend([word] if name else [])
        for slot, words in terms.items():
            if kind == "wish_for":
                same_turn = bool(self._touched >> slot & 1)
                self._set(slot, narrowed(self.openings, slot, self.wish(slot), words, same_turn=same_turn))
            elif kind in ("rule_out", "confirm_neg"):
                held = [self.words.values[slot][value] for value in only(self.pad.heard, 1 << slot).values()]
                self._rule_out(slot, words or held)
                if not words:
                    self.wishes = {**self.wishes, slot: Wish(without=self.wish(slot).without)}
            elif words:
                self._choose(slot, words[-1])
        if kind == "confirm_pos":
            self._play(game.YES, bits(terms) or EVERYTHING)
        elif kind == "confirm_neg":
            self._play(game.NO, 0)

    def _end_turn(self) -> None:
        desk, pad = self.state, self.pad
        recalled = self._recalled()
        outlook = self.outlook or Outlook(self.began)
        held = recalled.held if recalled else self._held(outlook)
        desk.affirmed = 0 if self.unclear else desk.affirmed
        self._answer_errand(held)
        self._answer_offers()
        self._mishear()
        given = bits([slot for slot, wish in self.wishes.items() if wish.is_given])
        heard, touched, wants_times = dict(pad.heard), self._touched, self._wants_times()
        spoken = only(heard, desk.filled & ~touched) if desk.options or desk.checking else {}
        same = [
            s for s in each(touched & desk.filled) if self.wish(s).exact == self.words.values[s][heard[s]]
        ]
        if withdrawn := (desk.filled | desk.taken) & ~given:
            self._play(game.NO, withdrawn)
        self._play(game.GIVE, giving := given & (touched | ~(desk.filled | desk.taken)))
        self._end_answer(giving & ~bits(same))
        for slot in each(given & ~giving & ~(desk.filled | desk.taken)):  # a bare no took it back
            self.wishes = {**self.wishes, slot: Wish(without=self.wish(slot).without)}
        if not desk.every_slot & ~desk.filled & ~bits(self.layout.texts):
            desk.wanted = desk.wanted or wants_times
        self.finding = recalled or self._search(outlook, spoken, held)
        self._take_finding(heard)
        self.found, self._touched, self._turn = msgspec.to_builtins(self.finding, str_keys=True), 0, ()

    def _recalled(self) -> Finding | None:
        if not self.recalled:
            return None
        sizes = self.words.calendar.sizes
        try:
            finding = msgspec.convert(self.recalled, Finding, str_keys=True)
            chosen = [
                *enumerate(finding.best),
                *((s, v) for s, values in finding.options.items() for v in values),
            ]
            chosen += [(slot, 0) for slot in finding.unmet]
            if len(finding.best) in (0, len(sizes)) and all(
                0 <= s < len(sizes) and 0 <= v < sizes[s] for s, v in chosen
            ):
                return finding
        except msgspec.ValidationError:
            pass
        raise InputError("What it found in the calendar is not of this scenario.")

    def _held(self, outlook: Outlook) -> Booking | None:
        """The booking to cancel or move. One that has begun is nobody's to change."""
        held = outlook.book.find(self.given_reference) if outlook.book is not None and self.errand else None
        return held if held and held.end > outlook.now and held.start.date() >= outlook.now.date() else None

    def _answer_errand(self, held: Booking | None) -> None:
        desk, asked, self.asked_to_cancel = self.state, self.asked_to_cancel, False
        if self.errand and (asked or not self.finding.held) and desk.said_no and not self.tried_reference:
            self.errand = self.given_reference = ""
        elif (
            asked
            and self.errand == CANCEL
            and desk.affirmed
            and not self._touched
            and held == self.finding.held
        ):
            self.cancelled, desk.said_goodbye, desk.affirmed = held, bool(held), 0
        elif self.errand != CANCEL and held and held != self.finding.held:
            timing = [
                self.words.slots[slot] for slot in (self.layout.day, self.layout.time) if slot is not None
            ]
            when = (Argument(name, held.values[name]) for name in timing if name in held.values)
            self.questions = (Act("inform_about", (Argument("", "booking"), *when)), *self.questions)
            if self.errand == MOVE:
                self._start_from(held)
        elif self.errand == MOVE and held and self._touched and not self.wish(self.layout.day).is_given:
            self._start_from(held)
        elif self.errand == CHECK and held and desk.said_no:
            desk.said_goodbye = True
        if self.errand and not (held and self.errand == MOVE):
            desk.affirmed = 0  # only a booking that is still there can be moved

    def _start_from(self, held: Booking) -> None:
        """A move keeps all that the caller leaves alone, but asks for the time on a day that they name."""
        day, time, shifts = self.layout.day, self.layout.time, self._shifts
        start = held.start + timedelta(shifts.get(day, 0), minutes=0 if time is None else shifts.get(time, 0))
        values = {slot: held.values.get(name, "") for slot, name in enumerate(self.words.slots)}
        is_timed = time is not None and self.wish(time).is_given
        values[day] = f"{start:%Y-%m-%d}" if shifts or is_timed else ""
        if time is not None:
            values[time] = f"{start:%H:%M}" if time in shifts or shifts.get(day) else ""
        for slot, value in values.items():
            if value and not (self.wish(slot).is_given or self.wish(slot).without):
                self._choose(slot, acts.as_word(value) if slot in self.layout.texts else value)

    def _answer_offers(self) -> None:
        desk, offers = self.state, self.pad.offers
        for slot in each(accepted(self.terms, desk) & ~self._touched):
            self._choose(slot, self.words.values[slot][offers[slot][0]])
        for slot, values in offers.items():
            self.pad.pass_over(slot, values)
            if not desk.said_no or self._touched:
                continue
            day = self.layout.day
            if (
                slot == self.layout.time
                and self.wish(slot).within
                and self.wish(day).within
                and day in self.pad.heard
            ):
                self._rule_out(day, [self.words.values[day][self.pad.heard[day]]])  # the hours still stand
            else:
                self._rule_out(slot, [self.words.values[slot][value] for value in values])

    def _mishear(self) -> None:
        rate, rng = self.terms.misunderstanding, self.position.rng
        for slot in each(self._touched & ~bits(self.layout.texts) & ~bits(self.pad.offers) if rate else 0):
            others = [value for value in self.words.values[slot] if value != self.wish(slot).exact]
            if self.wish(slot).exact and others and uniform(rng) < rate:
                self._set(slot, self.wish(slot)._replace(exact=others[below(rng, len(others))]))

    def _wants_times(self) -> int:
        """A range of times is answered with a choice of them."""
        if (slot := self.layout.time) is None or self.wish(slot).order or self.wish(slot).exact:
            return 0
        refused = self.state.said_no and slot in self.pad.offers
        ranged = any(".." in term for term in self.wish(slot).terms)
        return 1 << slot if ranged and (self._touched >> slot & 1 or refused) else 0

    def _search(self, outlook: Outlook, spoken: Mapping[int, int], held: Booking | None) -> Finding:
        desk, reference = (
            self.state,
            self.finding.reference or (new_reference() if outlook.book is not None else ""),
        )
        own = held.reference if held and self.errand else reference
        search = Search(self.openings, self.wishes, spoken, outlook.now, lambda day: outlook.taken(day, own))
        slot = position(bits(search.unmet) or desk.wanted or desk.doubted or desk.every_slot & ~desk.filled)
        asking = search.unmet or focus(desk)
        best = [value for _, value in sorted((search.best or {}).items())]
        options = {slot: search.options(slot)} if asking else {}
        return Finding(
            best, search.unmet, options, reference, held if self.errand else None, outlook.now.date()
        )

    def _take_finding(self, before: Mapping[int, int]) -> None:
        desk, pad, finding, secret = self.state, self.pad, self.finding, self.view(PATIENT).private
        unmet = bits(finding.unmet)
        desk.stalled = ANSWERED if unmet & (self._touched | ~desk.taken) else desk.stalled
        mark_taken(desk, secret, unmet)
        desk.filled &= (
            bits([slot for slot, wish in self.wishes.items() if wish.is_given]) if finding.best else 0
        )
        desk.wanted = 0 if unmet else desk.wanted
        pad.heard = pad.meant = only(dict(enumerate(finding.best)), desk.filled | desk.taken)
        pad.offers, pad.options = {}, finding.options
        moved = bits([slot for slot in before if before[slot] != pad.heard.get(slot)])
        desk.checked, desk.confirmed = desk.checked & ~moved, desk.confirmed & ~moved
        self.just_lost = bool(desk.agreed and (moved or unmet))
        if self.just_lost:
            desk.agreed, desk.over, desk.stalled = False, desk.clock >= 2 * self.terms.exchanges, ANSWERED
        wrong = [s for s in each(desk.filled) if self.wish(s).exact not in ("", self._meant.get(s))]
        secret.misheard = bits(wrong)
        pad.meant = {**pad.heard, **{s: self.words.numbers[s].get(self._meant[s], 0) for s in wrong}}
