"""The end of a caller's turn: their errand and wishes go to the game, and the book is searched."""

from abc import ABC
from datetime import date, timedelta
from functools import partial

import msgspec

from dialman.acts import RELEASE_TURN, Act, Argument
from dialman.core.chance import below, uniform
from dialman.core.dialogue import Package
from dialman.domains.booking.diary.book import Booking, new_reference
from dialman.domains.booking.diary.outlook import Finding, Outlook, logged_finding
from dialman.domains.booking.diary.search import Search
from dialman.domains.booking.game import booking as game
from dialman.domains.booking.game import call
from dialman.domains.booking.game.desk import ANSWERED, PATIENT, accepted, focus, lowest, position
from dialman.domains.booking.game.kinds import pairs
from dialman.domains.booking.game.notepad import bits, each, only, where
from dialman.domains.booking.names import is_day
from dialman.domains.booking.text.call import acts
from dialman.domains.booking.text.call.errands import CANCEL, CHECK, MOVE, Errand, Settlement
from dialman.domains.booking.text.call.notes import ABOUT_SLOTS, NotedCall
from dialman.text import one_line


class SearchedCall(NotedCall, ABC):
    settled: Settlement | None = None  # by the caller's last turn
    made: tuple[Booking, ...] = ()  # in this call
    just_lost = False  # what the caller agreed to was taken meanwhile
    has_apologised = False  # already, for what is not free

    def perform(self, act: Act) -> None:
        if self.speaker != PATIENT:
            if act.kind == "confirm_cancellation":
                self.errand = self.errand._replace(is_put=True)
            elif act.kind == "request_reference":
                self.errand = self.errand._replace(was_asked_for=True)
            elif act == RELEASE_TURN:
                self.answers, self.unclear, self.errand = (), None, self.errand._replace(is_new=False)
            return super().perform(self.listed(act))
        self.settled = None
        if act == RELEASE_TURN:
            recalled = logged_finding(self.recalled, self.words.calendar.sizes) if self.recalled else None
            self.found = msgspec.to_builtins(self._end_turn(recalled), str_keys=True)
        elif act.kind in acts.CALLERS or act.kind in ABOUT_SLOTS:
            self._note(act)
            self._turn += pairs([act._replace(kind="provide_info") if act.kind == "wish_for" else act])
        else:
            super().perform(act)

    def listed(self, act: Act) -> Act:
        """A receptionist's act with only such values as the slots list."""
        if act.kind in (*acts.KINDS, "inform_unavailable"):
            return Act(act.kind)
        stand_ins = {self.words.slots[slot]: self.words.values[slot][0] for slot in self.layout.texts}
        heard, arguments = dict(self.words.act("", self.pad.heard.items()).arguments), []
        for name, word in act.arguments:
            if act.kind == "confirm_implicit" and not name and word in heard:
                name, word = word, heard[word]
            arguments.append(Argument(name, stand_ins.get(name, word)))
        return Act(act.kind, tuple(arguments))

    def readable(self, package: Package) -> Package:
        texts = [self.words.slots[slot] for slot in self.layout.texts]
        return {
            name: one_line(acts.as_text(word)) if name in texts else word for name, word in package.items()
        }

    def _end_turn(self, recalled: Finding | None) -> Finding:
        """`recalled` is what a log says that the turn found."""
        desk, outlook = self.state, self.outlook or Outlook(self.began)
        desk.affirmed = 0 if self.unclear else desk.affirmed
        held = recalled.held if recalled else outlook.find(self.errand.reference or self._unreported())
        cancelled = self._answer_errand(held)
        self._answer_offers()
        self._mishear()
        heard, was_unmet = self.pad.heard, desk.taken
        spoken = only(heard, desk.filled & ~self.wishes.touched) if desk.options or desk.checking else {}
        self._give_wishes()
        self.finding = finding = recalled or self._search(outlook, spoken, held if self.errand.kind else None)
        self._take_finding(was_unmet)
        self.wishes.touched = self.wishes.excluded = 0
        self._turn, self._is_deferring = (), False
        if desk.agreed or cancelled:
            self._settle(cancelled)
            if self._further:
                self._begin_another()
                return msgspec.structs.replace(finding, following=self._end_turn(finding.following))
        return finding

    def _unreported(self) -> str:
        """After a crash, the book may hold what was read back. A yes gives that booking; nothing else hides it."""
        desk = self.state
        is_yes = desk.affirmed and not (self.wishes.touched or self.wishes.excluded or desk.said_no)
        return self.finding.reference if desk.reading_back and not (is_yes or self.errand.kind) else ""

    def _answer_errand(self, held: Booking | None) -> Booking | None:
        """Returns the booking that the caller has agreed to cancel."""
        desk, wishes, known = self.state, self.wishes, self.finding.held
        if held and not self.errand.kind:
            self.errand = Errand(MOVE if wishes.touched else CHECK, held.reference, is_new=True)
        errand, self.errand = self.errand, self.errand._replace(is_put=False)
        declines = desk.said_no and not errand.is_new
        if not errand.kind:
            is_idle = not (wishes.wishes or desk.options)
            desk.said_goodbye |= bool(declines and is_idle and (self.holds_another or self.made))
            return None
        agrees = desk.affirmed and not wishes.touched
        desk.said_no, desk.affirmed = declines, desk.affirmed if held and errand.kind == MOVE else 0
        if declines and (errand.is_put or not known):
            self._drop_errand()
        elif errand.is_put and agrees and held in (known, None):  # it is gone already after a crash
            desk.said_goodbye = True
            return known
        elif held and errand.kind != CANCEL and held != known:
            timing = [self.words.slots[s] for s in (self.layout.day, self.layout.time) if s is not None]
            when = tuple(Argument(name, held.values[name]) for name in timing if name in held.values)
            others = [act for act in self.answers if act.arguments[:1] != (Argument("", "other"),)]
            self.answers = (Act("inform_about", (Argument("", "booking"), *when)), *others)
        elif held and errand.kind == CHECK and declines:
            desk.said_goodbye = True
        lacks_day = wishes.touched and not wishes[self.layout.day].is_given
        if held and self.errand.kind == MOVE and (held != known or lacks_day):
            errand.start_from(held, wishes)
        return None

    def _is_aside(self) -> bool:
        """One who asks something, or to hear it again, has not failed to answer, so the question stands."""
        return bool(self.answers) or self._turn == (("acknowledge", ""),)

    def _answer_offers(self) -> None:
        desk, offers, wishes, day = self.state, self.pad.offers, self.wishes, self.layout.day
        for slot in each(accepted(self.terms, desk) & ~wishes.touched & ~wishes.excluded):
            wishes.choose(slot, self.words.values[slot][offers[slot][0]])
        for slot, values in offers.items():
            if desk.said_no or desk.queried or not self._is_aside():
                self.pad.pass_over(slot, values)
            if desk.said_no and not wishes.touched:
                if (
                    slot == self.layout.time
                    and wishes[slot].within
                    and wishes[day].within
                    and day in self.pad.heard
                ):
                    slot, values = day, (self.pad.heard[day],)  # the hours still stand
                wishes.rule_out(slot, [self.words.values[slot][value] for value in values])

    def _mishear(self) -> None:
        rate, rng, wishes = self.terms.misunderstanding, self.position.rng, self.wishes
        for slot in each(wishes.touched & ~self.state.texts & ~bits(self.pad.offers) if rate else 0):
            others = [value for value in self.words.values[slot] if value != wishes[slot].exact]
            if wishes[slot].exact and others and uniform(rng) < rate:
                wishes.mishear(slot, others[below(rng, len(others))])

    def _give_wishes(self) -> None:
        """The turn in the game's acts. A wish whose best fit has been ruled out counts as given anew."""
        desk, wishes, heard = self.state, self.wishes, self.pad.heard
        on_the_desk = desk.filled | desk.taken
        upset = where(wishes.excluded & desk.filled, lambda slot: not wishes.allows(slot, heard[slot]))
        giving = wishes.given & (wishes.touched | upset | ~on_the_desk)
        never_heard = desk.loose & ~desk.checking
        repeated = where(
            giving & desk.filled & ~never_heard,
            lambda slot: wishes[slot].exact == self.words.values[slot][heard[slot]],
        )
        ranges = where(giving, lambda slot: wishes[slot].is_range)
        if withdrawn := on_the_desk & ~wishes.given:
            self._play(game.NO, withdrawn)
        self._play(game.GIVE, giving)
        self._play(call.RANGE, ranges)
        self._play(call.WAIVE, where(giving & ~ranges, lambda slot: not wishes[slot].exact))
        self._play(call.EXCLUDE, wishes.excluded)
        self._end_answer(giving & ~repeated)
        taken_back_by_a_bare_no = wishes.given & ~giving & ~(desk.filled | desk.taken)
        for slot in each(taken_back_by_a_bare_no):
            wishes.withdraw(slot)
        if self._is_aside():
            desk.stalled = ANSWERED
            desk.wanted |= bits(self.pad.offers) * (not (giving or desk.taken or wishes.excluded))

    def _search(self, outlook: Outlook, spoken: dict[int, int], held: Booking | None) -> Finding:
        reference = self.finding.reference or (new_reference() if outlook.book is not None else "")
        own = held.reference if held else reference
        # The book has yet to hear of what this turn settled, and without a book it hears of nothing.
        unwritten = self.made if outlook.book is None or self.settled else ()
        also = [(booking.resource, booking.start, booking.end) for booking in unwritten]
        soonest = outlook.now + timedelta(minutes=self.words.spec.notice or 0)
        busy = partial(outlook.busy, own=own, also=also)
        search = Search(
            self.openings, self.wishes.wishes, spoken, soonest, busy, held.start.date() if held else None
        )
        slot = lowest(bits(search.unmet)) or focus(self.state)
        options = {position(slot): search.options(position(slot))} if slot else {}
        best = [value for _, value in sorted((search.best or {}).items())]
        asked = [
            word
            for act in self.answers
            if Argument("", "hours") in act.arguments
            for _, word in act.arguments
        ]
        closed = {
            day: spans
            for day in map(date.fromisoformat, filter(is_day, asked))
            if (spans := outlook.closed(day))
        }
        return Finding(best, search.unmet, options, reference, held, outlook.now.date(), closed)

    def _take_finding(self, was_unmet: int) -> None:
        desk, pad, finding, wishes = self.state, self.pad, self.finding, self.wishes
        best, had_agreed, secret = dict(enumerate(finding.best)), desk.agreed, self.view(PATIENT).private
        moved = where(bits(pad.heard), lambda slot: pad.heard[slot] != best.get(slot))
        call.take_unmet(self.terms, desk, secret, bits(finding.unmet), moved)
        desk.filled &= wishes.given if best else 0  # a full book fills nothing
        desk.openings = len(finding.options.get(position(focus(desk)), ()))
        self.just_lost = had_agreed and not desk.agreed
        is_unchanged = not (wishes.touched | wishes.excluded) & ~desk.texts
        self.has_apologised = is_unchanged and lowest(desk.taken) == lowest(was_unmet)
        pad.heard, pad.offers, pad.options = only(best, desk.filled | desk.taken), {}, finding.options
        secret.misheard = where(
            desk.filled, lambda slot: wishes[slot].exact not in ("", wishes.meant.get(slot))
        )
        meant = {slot: self.words.numbers[slot].get(wishes.meant[slot], 0) for slot in each(secret.misheard)}
        pad.meant = {**pad.heard, **meant}

    def _settle(self, cancelled: Booking | None) -> None:
        made, was = None, cancelled or self.finding.held
        if not cancelled:
            values = self.readable(self._package(self.state.filled))
            reference = was.reference if was else self.finding.reference
            made = Booking(reference, *self.openings.span(self.pad.heard), values)
        self.settled = Settlement(made, was)
        self.made = (*(earlier for earlier in self.made if earlier != was), *filter(None, [made]))

    def _begin_another(self) -> None:
        """The rest of the turn is about the next booking, which keeps only the number to ring."""
        phones = [slot for slot, kind in self.layout.texts.items() if kind == "phone"]
        kept, wishing, self._further = self.wishes, self._further[0], self._further[1:]
        call.begin_another(self.terms, self.state, self.view(PATIENT).private)
        self._clear_notes()
        self.answers = (Act("inform_settled"), *(act for act in self.answers if act.kind != "acknowledge"))
        for slot in phones:
            if kept[slot].exact:
                self.wishes.choose(slot, kept[slot].exact)
        for act in wishing:
            self._note_slots(act)
