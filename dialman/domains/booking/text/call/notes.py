"""What the receptionist notes of each act of a caller's. `turns.py` acts on it once the turn has ended."""

from abc import ABC
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

import msgspec

from dialman.acts import Act, Argument
from dialman.core import play
from dialman.core.dialogue import Setup
from dialman.core.domain import Scenario
from dialman.core.play import Match
from dialman.domains.booking.diary.book import reference_in
from dialman.domains.booking.diary.openings import Openings
from dialman.domains.booking.diary.outlook import Finding, Outlook
from dialman.domains.booking.diary.wishes import Wish
from dialman.domains.booking.diary.wishlist import WishList
from dialman.domains.booking.game import booking as game
from dialman.domains.booking.game.call import limited
from dialman.domains.booking.game.desk import EVERYTHING, Desk, Secret
from dialman.domains.booking.game.kinds import GIVING
from dialman.domains.booking.game.notepad import Notepad, bits
from dialman.domains.booking.text.call.errands import CHECK, ERRANDS, MOVE, Errand
from dialman.domains.booking.text.dialogue import BookingDialogue
from dialman.domains.booking.text.vocabulary import Vocabulary

_WISHING = (*GIVING, "wish_for", "rule_out")
ABOUT_SLOTS = (*_WISHING, "confirm_pos", "confirm_neg")


@dataclass
class SearchedNotepad(Notepad):
    options: Mapping[int, list[int]] = field(default_factory=dict)  # from the last search, the best first

    def alternatives(self, desk: Desk, slot: int, most: int) -> list[int]:
        if not (options := self.options.get(slot)):
            return super().alternatives(desk, slot, most)
        if most > 2 and not limited(desk) >> slot & 1:  # a list of services is given whole
            most = len(options)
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
        self.outlook: Outlook | None = None  # only while a live session reads a line
        self.answers: tuple[Act, ...] = ()  # what the receptionist owes the caller before its next question
        self.unclear: Act | None = None  # what must be asked about the caller's last line
        self.holds_another = False  # the caller has spoken of a booking that this one would not replace
        self._further: tuple[tuple[Act, ...], ...] = ()  # the wishes for each booking that is still to come
        self._is_deferring = False
        self._clear_notes()

    def _clear_notes(self) -> None:
        self._set_aside: Mapping[int, Wish] = {}  # the wishes from before an errand began
        self.pad, self.wishes = SearchedNotepad(self.words.calendar), WishList(self.openings)
        self.finding, self.errand = Finding(best=[0] * bool(self.words.calendar.entries.size)), Errand()

    def copy(self) -> Self:
        twin = super().copy()
        twin.wishes = replace(self.wishes)
        return twin

    def _play(self, kind: int, about: int) -> None:
        play.perform(self.match, self.position, kind, about)

    def _note(self, act: Act) -> None:
        kind, slots = act.kind, self.words.slots
        self._play(game.REMARKS, 1)
        if self._is_deferring and kind in _WISHING:
            self._further = (*self._further[:-1], (*self._further[-1], act))
        elif kind in ABOUT_SLOTS:
            self._note_slots(act)
        elif kind in ERRANDS:
            self._begin_errand(kind, {slots.index(name): int(word) for name, word in act.arguments})
        elif kind == "give_reference":
            reference = reference_in(act.arguments[0].value)
            self.errand = self.errand._replace(
                kind=self.errand.kind or CHECK, reference=reference, is_new=True
            )
        elif kind == "ask_about":
            self.answers += (Act("inform_about", act.arguments),)
        elif kind == "leave_unclear":
            self.unclear = Act("ask_meaning", act.arguments)
        elif self.errand.kind == CHECK:  # one more booking, beside the one that was asked about
            self._drop_errand()
        else:
            self._further, self._is_deferring = (*self._further, ()), True
            self.answers += (Act("acknowledge"),)

    def _begin_errand(self, kind: str, shifts: Mapping[int, int]) -> None:
        """Earlier wishes may have described the old booking, unless they were read back as a new one."""
        if not self.errand.kind:
            self._set_aside = self.wishes.wishes
        if not (kind == MOVE and self.state.reading_back and not shifts):
            ruled_out = {
                slot: Wish(without=own.without) for slot, own in self.wishes.wishes.items() if own.without
            }
            self.wishes = WishList(self.openings, ruled_out if kind == MOVE else {})
        self.errand = Errand(kind, self.errand.reference, shifts, is_new=True)
        self.finding = msgspec.structs.replace(self.finding, held=None)

    def _drop_errand(self) -> None:
        if self.errand.reference == self.finding.reference:  # it was this call's own, hidden by a crash
            self.finding = msgspec.structs.replace(self.finding, reference="")
        if not self.finding.held:  # no booking was found, so the one that was being made goes on
            self.wishes.restore(self._set_aside)
        self.errand, self.holds_another, self._set_aside = Errand(), True, {}
        self.answers += (Act("inform_kept"),)

    def _note_slots(self, act: Act) -> None:
        desk, wishes, terms = self.state, self.wishes, dict[int, list[str]]()
        for name, word in act.arguments:
            terms.setdefault(self.words.slots.index(name or word), []).extend([word] if name else [])
        for slot, words in terms.items():
            if act.kind == "wish_for":
                wishes.narrow(slot, words, unmet=bool(desk.taken >> slot & 1))
            elif act.kind in ("rule_out", "confirm_neg"):
                self._rule_out(slot, words)
            elif words:
                wishes.choose(slot, words[-1])
        if act.kind == "confirm_pos":
            self._play(game.YES, bits(terms) or EVERYTHING)
        elif act.kind == "confirm_neg":
            self._play(game.NO, 0)

    def _rule_out(self, slot: int, terms: list[str]) -> None:
        """With no terms, it is the value that the receptionist has."""
        desk, name = self.state, self.words.slots[slot]
        if not terms:
            held = [self.words.values[slot][self.pad.heard[slot]]] if slot in self.pad.heard else []
            return self.wishes.turn_down(slot, held, unmet=bool(desk.taken >> slot & 1))
        self.wishes.rule_out(slot, terms)
        self.wishes.excluded |= 1 << slot
        offered = {self.words.values[slot][value] for value in self.pad.offers.get(slot, ())}
        if not (desk.checking or offered.issuperset(terms) or slot in self.layout.texts):  # no mere refusal
            self.answers += (Act("confirm_exclusion", tuple(Argument(name, term) for term in terms)),)
