"""Between a booking's speech acts, which have values, and the game's acts, which have only slots."""

from abc import ABC
from collections.abc import Sequence
from itertools import groupby
from typing import Self

from dialman.acts import MOST_ACTS_IN_A_TURN, RELEASE_TURN, Act
from dialman.core import play
from dialman.core.chance import Random, below
from dialman.core.dialogue import Dialogue, Setup
from dialman.core.domain import Scenario
from dialman.core.play import Match
from dialman.domains.booking.agents import users
from dialman.domains.booking.agents.fitting import (
    FIRST_PAIR,
    NO_SLOT,
    PROFILE,
    SYMBOL,
    USES,
    Action,
    action_of,
    coded,
    decoded,
)
from dialman.domains.booking.agents.patient import mistakes
from dialman.domains.booking.agents.wishes import wishes
from dialman.domains.booking.game import booking
from dialman.domains.booking.game.desk import EVERYTHING, PATIENT, Desk, Secret, position
from dialman.domains.booking.game.kinds import GIVING, Pair, pairs
from dialman.domains.booking.game.notepad import Notepad, bits, each, only
from dialman.domains.booking.text.vocabulary import Mention, Vocabulary

_KINDS = {
    "request_info": booking.REQUEST,
    "confirm_implicit": booking.ECHO,
    "confirm_explicit": booking.CHECK,
    "confirm_booking": booking.READ_BACK,
    "inform_unavailable": booking.UNAVAILABLE,
    "greet": booking.GREET,
    "apologise": booking.APOLOGISE,
    "goodbye": booking.GOODBYE,
    "walk_away": booking.WALK_AWAY,
    "release_turn": booking.RELEASE,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


class NumberedBooking(Dialogue[Desk, Secret], ABC):
    def __init__(
        self, scenario: Scenario, words: Vocabulary, match: Match[Desk, Secret], setup: Setup
    ) -> None:
        super().__init__(scenario, match, setup)
        assert isinstance(match.game, booking.BookingGame)
        self.words, self.terms, self.pad = words, match.game.terms, Notepad(words.calendar)
        self._turn: tuple[Pair, ...] = ()

    def copy(self) -> Self:
        twin = super().copy()
        twin.pad = self.pad.copy()
        return twin

    @property
    def misheard(self) -> int:
        return self.view(PATIENT).private.misheard

    def about(self, kind: str, slots: int) -> Act:
        """An act about the values that the receptionist has for these slots."""
        return self.words.act(kind, only(self.pad.heard, slots).items())

    def perform(self, act: Act) -> None:
        if act == RELEASE_TURN and self.speaker == PATIENT:
            self.pad.hear(self.terms, self.view(PATIENT), self.position.rng, self._end_answer)
        else:
            self.pad.note(act.kind, self.words.mentions(act), self.speaker)
            super().perform(act)
        self._turn = () if act == RELEASE_TURN else self._turn + pairs([act])

    def _end_answer(self, changed: int) -> None:
        for kind, about in (
            (booking.CHANGE, changed),
            (booking.ACTION, self._symbol()),
            (booking.RELEASE, booking.AS_NOTED),
        ):
            play.perform(self.match, self.position, kind, about)

    def _symbol(self) -> int:
        """A simulated patient's turn, found among the corpus's actions."""
        patient = self.match.agent(PATIENT)
        if not isinstance(patient, users.SimulatedPatient):
            return users.UNKNOWN
        forms, shift = patient.model.forms, self.memory(PATIENT).shift
        action = action_of(self._turn, self.words.slots)
        codes = coded(tuple((kind, slot if slot == NO_SLOT else slot - shift) for kind, slot in action))
        codes += [0] * (forms.shape[1] - FIRST_PAIR - len(codes))
        fits = len(codes) == forms.shape[1] - FIRST_PAIR
        found = forms[(forms[:, FIRST_PAIR:] == codes).all(axis=1), SYMBOL] if fits else []
        return int(found[0]) if len(found) else users.UNKNOWN

    def encode(self, act: Act) -> list[tuple[int, int]]:
        named, heard = self.words.mentions(act), self.pad.heard
        slots = bits([slot for slot, _ in named])
        if self.speaker == PATIENT and (answer := self._encoded_answer(act.kind, named, slots)):
            return answer
        if act.kind == "offer":
            options = max(map(len, self.pad.offers.values()), default=0)
            return [(booking.OFFER, booking.offer_of(bits(self.pad.offers), options))]
        if act.kind not in _KINDS:
            return [(booking.REMARKS, 1)]
        if booking.ECHO <= _KINDS[act.kind] <= booking.READ_BACK:
            true = bits([slot for slot, value in named if value == heard.get(slot)])
            slots = true if true == slots else true | booking.MISQUOTED
        return [(_KINDS[act.kind], slots)]

    def _encoded_answer(self, kind: str, named: list[Mention], slots: int) -> list[tuple[int, int]]:
        valued = bits([slot for slot, value in named if value is not None])
        giving = [(booking.GIVE, valued)] if valued else []
        if kind in GIVING:
            return giving
        if kind == "confirm_pos":
            return [*giving, (booking.YES, slots or EVERYTHING)]
        if kind == "confirm_neg":
            # To turn down a value that the receptionist does not have is not to deny the one that it has.
            denied = [slot for slot, value in named if value in (None, self.pad.heard.get(slot))]
            return [(booking.NO, bits(denied))]
        return [(booking.QUERY, slots or EVERYTHING)] if kind == "request_info" else []

    def decode(self, numbers: Sequence[tuple[int, int]]) -> list[Act]:
        if self.speaker != PATIENT:
            return [self._decoded_question(kind, about) for kind, about in numbers]
        action: Action = ()
        for kind, about in numbers:
            if kind == booking.GIVE:
                action += tuple(("provide_info", slot) for slot in each(about))
            elif kind in (booking.YES, booking.NO):
                action += (("confirm_pos" if kind == booking.YES else "confirm_neg", NO_SLOT),)
        return self.patient_acts(action, Random.seeded(self.seed, self.state.clock), wary=True)

    def _decoded_question(self, kind: int, about: int) -> Act:
        if kind == booking.OFFER:
            slots, options = booking.offered(about)
            values = self.pad.alternatives(self.state, position(slots), options)
            return self.words.act("offer", [(position(slots), value) for value in values])
        if kind == booking.REQUEST:
            return self.words.act(_NAMES[kind], dict.fromkeys(each(about)).items())
        return self.about(_NAMES[kind], about)

    def simulated_acts(self, rng: Random) -> list[Act]:
        """A simulated patient's reply is worded as one of the corpus's actions that have its symbol."""
        patient, view, memory = self.match.agent(self.speaker), self.view(PATIENT), self.memory(PATIENT)
        if not isinstance(patient, users.SimulatedPatient):
            return super().simulated_acts(rng)
        if (reply := patient.draw_reply(view, memory, rng)) == users.CORRECTION:
            corrections = (("provide_info", slot) for slot in each(mistakes(view)))
            return self.patient_acts((("confirm_neg", NO_SLOT), *corrections), rng)
        forms = patient.model.forms
        forms = forms[forms[:, SYMBOL] == patient.model.replies[memory.prompt, reply]]
        forms = forms[forms[:, PROFILE] == memory.profile]
        uses = forms[:, USES].cumsum()
        form = forms[uses.searchsorted(below(rng, int(uses[-1])), side="right")]
        action = tuple(
            (kind, slot if slot == NO_SLOT else slot + memory.shift)
            for kind, slot in decoded(form[FIRST_PAIR:].tolist())
            if slot == NO_SLOT or 0 <= slot + memory.shift < self.terms.slots
        )
        return self.patient_acts(action, rng)

    def patient_acts(self, action: Action, rng: Random, *, wary: bool = False) -> list[Act]:
        """An action as a whole turn, with values. A `wary` patient asks for nothing that is taken."""
        action = tuple(
            pair for pair in action if pair[0] != "repeat_info" or self.state.filled >> pair[1] & 1
        )
        given = bits([slot for kind, slot in action if kind in GIVING])
        said_no = "confirm_neg" in dict(action)
        values = wishes(self.view(PATIENT), self.pad, given, rng, said_no=said_no, wary=wary)
        acts = [
            self.words.act(kind, [(s, values[s] if kind in GIVING else None) for _, s in run if s != NO_SLOT])
            for kind, run in groupby(action, lambda pair: pair[0])
        ]
        return [*acts[:MOST_ACTS_IN_A_TURN], RELEASE_TURN]
