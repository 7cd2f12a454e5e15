"""A meeting as somebody at a keyboard has it, which every interface drives. To make one, see `opening.py`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from dialman.acts import RELEASE_TURN
from dialman.core.dialogue import Dialogue, Package
from dialman.core.frontier import worth
from dialman.corpus.format import Start, Transcript, Turn
from dialman.errors import IllegalActError, InputError, UnclearError
from dialman.language.reading import Doubt, DoubtError
from dialman.runtime.context import context_for
from dialman.runtime.meeting import Meeting
from dialman.runtime.plain_words import paraphrased, uses_notation, without_notation
from dialman.runtime.reading import Reader, english_acts, note_on, read_turn, yes_or_no
from dialman.runtime.reply import Reply
from dialman.runtime.seats import Player
from dialman.runtime.viewer import Viewer
from dialman.text import figure, listed, one_line, quoted


class Preview(NamedTuple):
    """What a line would be read as."""

    acts: list[str]
    english: bool = False
    problem: str | None = None  # why it would be refused
    unread: str | None = None  # what is in doubt, in a line that would go to a person all the same


class Session:
    """With a person seated, the other side answers within `say`. With none, `step` makes one turn at a time.

    Whatever raises `InputError` has changed nothing, here or in the log.
    """

    def __init__(self, meeting: Meeting, side: int) -> None:
        self.meeting, self.scenario, self._side = meeting, meeting.scenario, side
        self.shows_acts = self.scenario.SHOWS_ACTS or self.watching  # or else plain words
        self._acts_chosen = self.scenario.SHOWS_ACTS  # until then it follows how they type
        self._doubt: Doubt | None = None  # what was asked about the last line, which the next may answer
        self._at_keyboard: int | None = (
            None  # of two people, the one who has said that they alone are looking
        )
        self.notes: list[str] = []  # what the user should be told
        self.on_note: Callable[[str], object] | None = None  # is given those that come after the start
        self.interpreter = meeting.interpreter  # with one, `say`, `step` and `new` can take seconds
        if self.interpreter:
            self.interpreter.report_to(self.note)

    @property
    def start(self) -> Start:
        return self.meeting.start

    @property
    def players(self) -> tuple[Player, Player]:
        return self.meeting.players

    @property
    def turns(self) -> list[Turn]:
        return self.meeting.turns

    @property
    def dialogue(self) -> Dialogue:
        return self.meeting.dialogue

    @property
    def done(self) -> bool:
        return self.meeting.done

    @property
    def transcript(self) -> Transcript:
        return self.meeting.transcript

    @property
    def log_path(self) -> Path | None:
        return self.meeting.log_path

    @property
    def pending_deal(self) -> Package | None:
        """The deal that waits for this person's plain yes or no."""
        return None if self.role in self.meeting.confirmed else self.meeting.pending_deal

    @property
    def at_keyboard(self) -> list[str]:
        """The roles that are played from here."""
        return [role for role, seat in self.start.seats.items() if seat.kind == "human"]

    @property
    def watching(self) -> bool:
        return not self.at_keyboard

    @property
    def shared(self) -> bool:
        """Whether two people take turns at one keyboard."""
        return len(self.at_keyboard) == 2

    @property
    def handing_over(self) -> bool:
        """Whether the turn has passed between two people, and the next has yet to `take_keyboard`."""
        return self.shared and not self.done and self._at_keyboard is None

    @property
    def waiting(self) -> str:
        """Why the person cannot speak yet, where their partner is at another keyboard."""
        return ""

    @property
    def viewer(self) -> Viewer:
        """Whoever is at the keyboard. During a hand-over, both may be looking."""
        return Viewer(
            self.start.seats, None if self.handing_over else self.role, self.start.practice, self.done
        )

    @property
    def side(self) -> int:
        """Whose view to show: the user's own seat or, between two people, the speaker's."""
        if self.shared:
            return self.dialogue.speaker
        return self._side if self.watching else self.scenario.roles.index(self.at_keyboard[0])

    @property
    def role(self) -> str:
        return self.scenario.roles[self.side]

    @property
    def reply(self) -> Reply:
        """The turns since the person's last or, in watching, the last turn."""
        if self.done and self.meeting.confirmed:
            return Reply([], self.dialogue.ending(), True, self.dialogue.deal())
        spoken = self.turns[-1 if self.watching else self.meeting.last_turn_of(self.at_keyboard) + 1 :]
        acts = [act for turn in spoken for act in turn.acts]
        acts = [act for act in acts if act != RELEASE_TURN.kind] or acts[:1]
        text = one_line(" ".join([*(turn.said for turn in spoken), self.question()]))
        if self.done:
            return Reply(acts, text or self.dialogue.ending(), True, self.dialogue.deal())
        confirm = self.pending_deal or (None if self.watching else self.dialogue.read_back())
        return Reply(acts, text, False, None, confirm)

    def question(self) -> str:
        """What to ask the person while a deal is pending; otherwise nothing."""
        if not self.pending_deal:
            return ""
        terms = self.dialogue.package(self.side) or self.pending_deal
        whose = " for you, and the rest for them" * self.scenario.divides
        stakes, worth_words = None if self.shared else self.dialogue.stakes(self.side), ""
        if stakes:
            points, no_deal = figure(worth(stakes, terms)[0], 2), figure(stakes.no_deal[0], 2)
            worth_words = f" It is worth {points} to you, and no deal is worth {no_deal}."
        deal = self.scenario.describe(terms) + whose
        return f"The deal would be {deal}.{worth_words} Is that right? Answer yes or no."

    def reminder(self) -> str:
        """Where a person has just agreed to a part, which they may take for the deal."""
        between_people = all(player.is_person for player in self.players)
        left = self.dialogue.still_open() if between_people else []
        return f"That is no deal yet. You have still to agree on {listed(left, 'and')}." if left else ""

    def name(self, side: int) -> str:
        """Who is in a seat. A hidden partner is named only at the end."""
        return self.viewer.name(self.scenario.roles[side])

    def seen(self, turn: Turn) -> Turn:
        """As much of a turn as may be shown here."""
        return self.viewer.turn(turn)

    def note(self, note: str) -> None:
        self.notes.append(note)
        if self.on_note:
            self.on_note(note)

    def take_keyboard(self) -> None:
        """End a hand-over: the speaker alone is looking."""
        self._at_keyboard = self.side

    def say(self, line: str) -> Reply:
        """Make the person's turn from typed acts or English, and get the answer."""
        if self.pending_deal:
            return self._answer(line)
        reader = self.interpreter.reader(self.start, self.turns) if self.interpreter else english_acts
        records = self.meeting.records
        try:
            turn, after, unread = self._read_or_recover(line, reader)
            while records and not records.keep(after):  # somebody else was quicker
                turn, after, _ = self._read(line, reader)
        except InputError as error:
            self._doubt = error.doubt if isinstance(error, DoubtError) else None
            raise
        if turn.english and (note := note_on(self.dialogue, turn.said, turn.acts)):
            self.note(note)
        self.meeting.add(turn, after)
        if unread and not self.shared:  # on a shared screen, the question could give a secret away
            self.note(f"Your line was passed on as words alone, and moved nothing. {unread}")
        if not self._acts_chosen and (turn.english or uses_notation(line, turn)):
            self.shows_acts = not turn.english
        return self._moved()

    def toggle_acts(self) -> None:
        self.shows_acts, self._acts_chosen = not self.shows_acts, True

    def words(self, acts: Sequence[str]) -> str:
        """Acts as the user reads them."""
        return "; ".join(acts) if self.shows_acts else paraphrased(self.scenario, acts)

    def to_type(self, line: str) -> str:
        """Typed acts as the user would type them."""
        return line if self.shows_acts else without_notation(self.dialogue, line)

    def preview(self, line: str) -> Preview:
        """As the built-in reader has it: a language model is sent only what is said."""
        try:
            if self.pending_deal:
                return Preview(["yes" if self._yes_or_no(line) else "no"])
            turn, _, unread = self._read(line, english_acts)
        except InputError as error:
            return Preview([], problem=str(error))
        return Preview(turn.acts, turn.english, unread=unread)

    def record_hint(self) -> None:
        """Note in the log that the person has asked for one. There is none for a yes or no."""
        if self.pending_deal:
            raise IllegalActError(self.question())
        if not self.watching:
            self.meeting.record_hint(self.role)

    def step(self) -> Reply:
        """In watching, make the next turn."""
        if self.dialogue.over or not self.watching:
            raise IllegalActError("The dialogue is over." if self.done else "It is your turn to speak.")
        self.meeting.step()
        return self.reply

    def undo(self) -> Reply:
        """Take back the person's last line and its answer or, in watching, the last turn."""
        keep = len(self.turns) - 1 if self.watching else self.meeting.last_turn_of(self.at_keyboard)
        keep = len(self.turns) if self.done and self.meeting.confirmed else keep
        if keep < 0:
            raise IllegalActError("There is nothing to undo yet.")
        self.meeting.take_back(keep)
        return self._moved()

    def new(self, seed: int | None = None) -> Reply:
        """Start another dialogue in the same log, by default with the next seed."""
        self.meeting.new(seed)
        self._at_keyboard = None
        return self._moved()

    def close(self) -> None:
        self.meeting.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _moved(self) -> Reply:
        self._doubt = None
        if self._at_keyboard != self.side:
            self._at_keyboard = None
        return self.reply

    def _read(self, line: str, reader: Reader) -> tuple[Turn, Dialogue, str | None]:
        if line.lstrip().startswith("/"):
            raise InputError(f"There is no command {quoted(line)} here. Use /new, /undo or /quit.")
        if self.done:
            raise IllegalActError("The dialogue is over. Use /new for another, /undo to go back, or /quit.")
        if self.watching:
            raise IllegalActError("You have no seat in this dialogue. To take one, use --player human.")
        if self.waiting:
            raise IllegalActError(self.waiting)
        context, records = context_for(self.role, self.turns, self._doubt), self.meeting.records
        dialogue = records.attached(self.dialogue) if records else self.dialogue
        return read_turn(dialogue, line, context, reader, to_person=self.players[1 - self.side].is_person)

    def _read_or_recover(self, line: str, reader: Reader) -> tuple[Turn, Dialogue, str | None]:
        """A line that a crash kept from the log is said again, so that the person gets its answer."""
        records = self.meeting.records
        try:
            read = self._read(line, reader)
        except UnclearError:
            if not (lost := records and records.lost_line(self.dialogue, None)):
                raise
            return self._read(lost, english_acts)
        lost = records and records.lost_line(self.dialogue, read[1])
        return self._read(lost, english_acts) if lost else read

    def _yes_or_no(self, line: str) -> bool:
        if (answer := yes_or_no(self.dialogue, line)) is None:
            raise UnclearError(f"Nothing is agreed yet. {self.question()}")
        return answer

    def _answer(self, line: str) -> Reply:
        if self._yes_or_no(line):
            self.meeting.confirm(self.role)
            return self.reply
        self.meeting.take_back(max(self.meeting.last_turn_of(self.at_keyboard), 0))
        return replace(self._moved(), acts=[], text="Nothing is agreed, and your last line is taken back.")
