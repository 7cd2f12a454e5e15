"""A live dialogue between two seats, as every interface drives it. To make one, see `opening.py`."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from dialman.acts import RELEASE_TURN
from dialman.core.chance import LARGEST_SEED
from dialman.core.dialogue import Dialogue, Package
from dialman.core.domain import Scenario
from dialman.core.play import Match
from dialman.core.records import Records
from dialman.corpus.format import End, Line, Practice, Start, Transcript, Turn, Undo
from dialman.errors import IllegalActError, InputError, UnclearError
from dialman.language.reading import Doubt, DoubtError
from dialman.runtime.context import context_for
from dialman.runtime.draft import TurnDraft
from dialman.runtime.log import LogWriter
from dialman.runtime.model.settings import LanguageModel
from dialman.runtime.plain_words import paraphrased, uses_notation, without_notation
from dialman.runtime.reading import Reader, english_acts, read_turn, yes_or_no
from dialman.runtime.replay import redo
from dialman.runtime.reply import Reply
from dialman.runtime.seats import Player, begin, match_of
from dialman.runtime.viewer import Viewer
from dialman.text import one_line, quoted

MOST_MOVES_IN_A_TURN = 64  # a player that never lets go has its turn released for it


class Preview(NamedTuple):
    """What a line would be read as."""

    acts: list[str]
    english: bool = False
    problem: str | None = None  # why it would be refused


class Session:
    """`turns` is the transcript and `dialogue` the state after it; read them, and change neither.

    With a person seated, the other side answers within `say`. With none, `step` makes one turn at a time.
    Whatever raises `InputError` has changed nothing, here or in the log.
    """

    start: Start
    players: tuple[Player, Player]
    turns: list[Turn]
    done: bool  # the dialogue is over, and any deal is bound
    _confirmed: bool  # it was bound by a yes, which is no turn
    _doubt: Doubt | None  # what the person was asked about their last line, which the next may answer
    _at_keyboard: int | None  # of two people, the one who has said that they alone are looking

    def __init__(
        self,
        scenario: Scenario,
        players: tuple[Player, Player],
        side: int,
        *,
        seed: int,
        first: str | None = None,
        priorities: Mapping[str, Sequence[str]] | None = None,
        practice: bool = False,
        log: LogWriter | None = None,
        today: str | None = None,
        records: Records | None = None,
        past: Sequence[Turn] = (),
        past_is_logged: bool = False,
        language_model: LanguageModel | None = None,
    ) -> None:
        self.scenario = scenario
        self.shows_acts = scenario.SHOWS_ACTS or not any(
            player.is_person for player in players
        )  # or else plain words
        self._acts_chosen = scenario.SHOWS_ACTS  # until then it follows how they type
        self.notes: list[str] = []  # what the user should be told
        self.on_note: Callable[[str], object] | None = None  # is given those that come after the start
        self.interpreter = None  # with one, `say`, `step` and `new` can take seconds
        if language_model:
            from dialman.runtime.model.interpreter import Interpreter

            self.interpreter = Interpreter(language_model, self._note)
        self._side, self._lineup, self._log, self._first = side, players, log, first
        self._priorities = {role: list(order) for role, order in (priorities or {}).items()}
        self._matches: dict[str, Match] = {}
        self._today, self._records = today, records  # with no date, each dialogue reads the clock
        self._begin(seed, practice, past, past_is_logged)

    @property
    def dialogue(self) -> Dialogue:
        return self._states[-1]

    @property
    def watching(self) -> bool:
        return not any(player.is_person for player in self.players)

    @property
    def shared(self) -> bool:
        """Whether two people take turns at one keyboard."""
        return all(player.is_person for player in self.players)

    @property
    def handing_over(self) -> bool:
        """Whether the turn has passed between two people, and the next has yet to `take_keyboard`."""
        return self.shared and not self.done and self._at_keyboard is None

    @property
    def viewer(self) -> Viewer:
        """Whoever is at the keyboard. During a hand-over, both may be looking."""
        role = None if self.handing_over else self.scenario.roles[self.side]
        return Viewer(self.start.seats, role, self.start.practice, self.done)

    @property
    def side(self) -> int:
        """Whose view to show: the user's own seat or, between two people, the speaker's."""
        if self.shared:
            return self.dialogue.speaker
        return 1 - self._side if self.players[1 - self._side].is_person else self._side

    @property
    def pending_deal(self) -> Package | None:
        """The deal that waits for the person's plain yes or no."""
        return self.dialogue.deal() if self.dialogue.over and not self.done else None

    @property
    def transcript(self) -> Transcript:
        return Transcript(self.start, self.turns[:], End(self.dialogue.deal()) if self.done else None)

    @property
    def log_path(self) -> Path | None:
        """Where the log is, once there is one."""
        return self._log.path if self._log else None

    @property
    def reply(self) -> Reply:
        """The turns since the person's last or, in watching, the last turn."""
        spoken = self.turns[-1:] if self.watching else self.turns[self._last_person_turn() + 1 :]
        if self._confirmed:
            return Reply([], self.dialogue.ending(), True, self.dialogue.deal())
        acts = [act for turn in spoken for act in turn.acts]
        acts = [act for act in acts if act != RELEASE_TURN.kind] or acts[:1]
        text = one_line(" ".join([*(turn.said for turn in spoken), self.question()]))
        if self.done:
            return Reply(acts, text or self.dialogue.ending(), True, self.dialogue.deal())
        return Reply(
            acts,
            text,
            False,
            None,
            self.pending_deal or (None if self.watching else self.dialogue.read_back()),
        )

    def question(self) -> str:
        """What to ask the person while a deal is pending; otherwise nothing."""
        if not self.pending_deal:
            return ""
        terms = self.dialogue.package(self.side) or self.pending_deal
        whose = " for you, and the rest for them" * self.scenario.divides
        return f"The deal would be {self.scenario.describe(terms)}{whose}. Is that right? Answer yes or no."

    def name(self, side: int) -> str:
        """Who is in a seat. A hidden partner is named only at the end."""
        return self.viewer.name(self.scenario.roles[side])

    def take_keyboard(self) -> None:
        """End a hand-over: the speaker alone is looking."""
        self._at_keyboard = self.side

    def set_practice(self, on: bool) -> None:
        """Hide the partner's mind until the end, or show it, in this dialogue and those that follow."""
        if self._log:
            self._log.amend(Practice(on))
        self.start = msgspec.structs.replace(self.start, practice=on)

    def say(self, line: str) -> Reply:
        """Make the person's turn from typed acts or English, and get the answer."""
        if self.pending_deal:
            return self._answer(line)
        reader = self.interpreter.reader(self.start, self.turns) if self.interpreter else english_acts
        try:
            turn, after = self._read(line, reader)
            while self._records and not self._records.keep(after):  # somebody else was quicker
                turn, after = self._read(line, reader)
        except InputError as error:
            self._doubt = error.doubt if isinstance(error, DoubtError) else None
            raise
        try:
            self._extend([(turn, after), *_answers(self.players, after, self._seed)])
        except InputError:
            if self._records:
                self._records.take_back(after)
            raise
        if not self._acts_chosen and (turn.english or uses_notation(line, turn)):
            self.shows_acts = not turn.english
        return self.reply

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
            turn, _ = self._read(line, english_acts)
        except InputError as error:
            return Preview([], problem=str(error))
        return Preview(turn.acts, turn.english)

    def step(self) -> Reply:
        """In watching, make the next turn."""
        if self.dialogue.over or not self.watching:
            raise IllegalActError("The dialogue is over." if self.done else "It is your turn to speak.")
        self._extend([_turn_of(self.players, self.dialogue, self._seed)])
        return self.reply

    def undo(self) -> Reply:
        """Take back the person's last line and its answer or, in watching, the last turn."""
        keep = len(self.turns) - 1 if self.watching else self._last_person_turn()
        keep = len(self.turns) if self._confirmed else keep
        if keep < 0:
            raise IllegalActError("There is nothing to undo yet.")
        if self._records:
            self._records.take_back(self.dialogue)
        try:
            self._write([Undo(keep)])
        except InputError:
            if self._records:
                self._records.keep(self.dialogue)
            raise
        del self.turns[keep:], self._states[keep + 1 :]
        self.done, self._confirmed, self._doubt = False, False, None
        self._pass_keyboard()
        return self.reply

    def new(self, seed: int | None = None) -> Reply:
        """Start another dialogue in the same log, by default with the next seed."""
        if "T" in (self._today or "T"):  # that of a resumed log, and not a date that was given
            self._today = None
        self._begin((self._seed + 1) & LARGEST_SEED if seed is None else seed, self.start.practice)
        return self.reply

    def close(self) -> None:
        if self._log:
            self._log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _begin(
        self, seed: int, practice: bool, past: Sequence[Turn] = (), past_is_logged: bool = False
    ) -> None:
        players = (self._lineup[0].drawn(seed), self._lineup[1].drawn(seed))
        seats = {role: player.seat for role, player in zip(self.scenario.roles, players, strict=True)}
        now = time.strftime("%Y-%m-%dT%H:%M:%S%z")
        start = Start(
            f"{now[:19]}-{seed}", {}, seats, seed, self._first, self._priorities, now, practice=practice
        )
        start.today = self.scenario.today() if self._today is None else self._today
        start.records = self._records.key if self._records else ""
        if (key := repr(seats)) not in self._matches:
            self._matches[key] = match_of(self.scenario, start, simulating=True)
        states = [begin(self.scenario, start, self._matches[key])]
        for turn in past:
            states.append(redo(states[-1], turn))
        answers = _answers(players, states[-1], seed)
        turns = [*past, *self._worded(start, past, states[-1], answers)]
        states += [after for _, after in answers]
        done = _is_done(players, turns, states[-2:])
        lines: list[Line] = [*turns[len(past) :]] if past_is_logged else [start, *turns]
        self._write([*lines, End(states[-1].deal())] if done else lines, worth_keeping=done)
        self.start, self.players, self.turns, self._states = start, players, turns, states
        self.done, self._confirmed, self._seed = done, False, seed
        self._at_keyboard = self._doubt = None

    def _extend(self, made: list[tuple[Turn, Dialogue]]) -> None:
        turns = self._worded(self.start, self.turns, self.dialogue, made)
        states = [after for _, after in made]
        done = states[-1].over and _is_done(self.players, self.turns + turns, [self.dialogue, *states][-2:])
        self._write([*turns, End(states[-1].deal())] if done else turns)
        self.turns += turns
        self._states += states
        self.done, self._doubt = done, None
        self._pass_keyboard()

    def _worded(
        self, start: Start, past: Sequence[Turn], dialogue: Dialogue, made: list[tuple[Turn, Dialogue]]
    ) -> list[Turn]:
        if self.interpreter:
            return self.interpreter.word(start, past, dialogue, made)
        return [turn for turn, _ in made]

    def _note(self, note: str) -> None:
        self.notes.append(note)
        if self.on_note:
            self.on_note(note)

    def _pass_keyboard(self) -> None:
        if self._at_keyboard != self.side:
            self._at_keyboard = None

    def _write(self, lines: Sequence[Line], *, worth_keeping: bool = True) -> None:
        if self._log:
            self._log.write(lines, worth_keeping=worth_keeping)

    def _read(self, line: str, reader: Reader) -> tuple[Turn, Dialogue]:
        if line.lstrip().startswith("/"):
            raise InputError(f"There is no command {quoted(line)} here. Use /new, /undo or /quit.")
        if self.done:
            raise IllegalActError("The dialogue is over. Use /new for another, /undo to go back, or /quit.")
        if self.watching:
            raise IllegalActError("You have no seat in this dialogue. To take one, use --player human.")
        context = context_for(self.scenario.roles[self.dialogue.speaker], self.turns, self._doubt)
        dialogue = self._records.attached(self.dialogue) if self._records else self.dialogue
        return read_turn(dialogue, line, context, reader, to_person=self.shared)

    def _yes_or_no(self, line: str) -> bool:
        if (answer := yes_or_no(self.dialogue, line)) is None:
            raise UnclearError(f"Nothing is agreed yet. {self.question()}")
        return answer

    def _answer(self, line: str) -> Reply:
        if not self._yes_or_no(line):
            return replace(self.undo(), acts=[], text="Nothing is agreed, and your last line is taken back.")
        self._write([End(self.pending_deal)])
        self.done = self._confirmed = True
        return self.reply

    def _last_person_turn(self) -> int:
        for position in reversed(range(len(self.turns))):
            if self.players[self._states[position].speaker].is_person:
                return position
        return -1


def _answers(players: tuple[Player, Player], dialogue: Dialogue, seed: int) -> list[tuple[Turn, Dialogue]]:
    """The turns until the person is next to speak. A deadline can give one side two in a row."""
    answers = []
    seated = any(player.is_person for player in players)
    while seated and not dialogue.over and not players[dialogue.speaker].is_person:
        turn, dialogue = _turn_of(players, dialogue, seed)
        answers.append((turn, dialogue))
    return answers


def _turn_of(players: tuple[Player, Player], dialogue: Dialogue, seed: int) -> tuple[Turn, Dialogue]:
    draft = TurnDraft(dialogue)
    for _ in range(MOST_MOVES_IN_A_TURN):
        players[draft.side].speak(draft, seed)
        if not draft.is_open:
            break
    return draft.finish(), draft.dialogue


def _is_done(players: tuple[Player, Player], turns: list[Turn], last_states: list[Dialogue]) -> bool:
    """Whether the dialogue is over with no deal left to confirm. `last_states` flank the last turn."""
    before, after = last_states[0], last_states[-1]
    people = [role for role, player in zip(after.scenario.roles, players, strict=True) if player.is_person]
    if not after.over or after.deal() is None or not people or after.CONFIRMS_ITSELF:
        return after.over
    closing = turns[-1]
    if closing.role in people and closing.english:
        return before.read_back() == after.deal() and yes_or_no(after, closing.said) is True
    for role in people:
        for turn in reversed(turns):
            if turn.role == role and any(act.split()[0] in after.COMMITTING for act in turn.acts):
                if turn.english:
                    return False
                break
    return not after.assembled()
