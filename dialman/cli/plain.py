"""`chat --plain`: a line interface, for pipes, screen readers and simple terminals."""

import shutil
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress

from dialman.cli.lines import has_terminal, input_lines, show, wipe
from dialman.cli.output import note
from dialman.core.dialogue import Facts, OfferTable
from dialman.corpus.format import Decision, Turn
from dialman.errors import InputError
from dialman.language.reading import DoubtError
from dialman.runtime.completion import completer
from dialman.runtime.log import LogError
from dialman.runtime.session import Session
from dialman.text import figure, listed, one_line, quoted

COMMANDS = {
    "/help": "Show the acts and these commands.",
    "/hint": "Show the best moves for your seat.",
    "/review": "Say how it is going, and what to do next time.",
    "/hint figures": "Add the value of each of the best moves.",
    "/review figures": "Add the cost of each of your moves.",
    "/mind": "Show what your partner thinks, and why it made its last move.",
    "/briefing": "Show your briefing and points again.",
    "/acts": "Show each turn's speech acts, or go back to plain words.",
    "/practice": "Hide your partner's mind until the end, or show it again.",
    "/undo": "Take back your last line.",
    "/new": "Start another dialogue.",
    "/quit": "Leave. Every turn is in the log already.",
}
# What these print is for the speaker alone.
PRIVATE = ("/hint", "/hint figures", "/review", "/review figures", "/briefing")
_WAIT = "Playing out the moves. The first time takes longer..."


def run_plain(session: Session) -> None:
    chat = _PlainChat(session)
    chat.introduce()
    if session.watching:
        while not session.done:
            session.step()
            chat.catch_up()
        return
    try:
        for line in _prompted(session) if has_terminal() else input_lines():
            if line.strip().casefold() in ("/quit", "exit"):
                return
            try:
                chat.take(line)
            except InputError as error:
                if isinstance(error, LogError) and not has_terminal():
                    raise
                chat.refuse(error)
    finally:
        chat.wipe_secrets()


def turn_words(turn: Turn) -> str:
    return one_line(f"{turn.role}: {turn.said} [{'; '.join(turn.acts)}]")


def facts_words(facts: Facts) -> str:
    return one_line(" | ".join(f"{label}: {value}" for label, value in facts))


def offer_lines(offers: OfferTable) -> list[str]:
    """Nothing before the first offer."""
    rows = [list(map(one_line, row)) for row in [("", "theirs", "yours", "your points"), *offers.rows]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return lines if any(points for *_, points in offers.rows) else []


def decision_lines(decision: Decision) -> list[str]:
    """A policy's grounds for a move: what it saw, and its Q-values with the best first."""
    known = {move: value for move, value in decision.values.items() if value is not None}
    values = [f"{move} {figure(known[move])}" for move in sorted(known, key=known.__getitem__, reverse=True)]
    values += [f"{move} ?" for move in decision.values if move not in known]
    how = (
        "by its fallback rule, for lack of experience" if decision.fallback else f"{decision.visits:,} visits"
    )
    lines = [
        f"Move: {decision.move} ({how})",
        "State: " + ", ".join(f"{name}={value}" for name, value in decision.state.items()),
        "Q-values: " + ", ".join(values),
    ]
    return list(map(one_line, lines))


class _PlainChat:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._shown = 0  # turns
        self._secrets_on_screen = False

    def introduce(self) -> None:
        session, side = self._session, self._session.side
        roles = session.scenario.roles
        show(f"{session.scenario.title}: " + " and ".join(f"{roles[s]} ({session.name(s)})" for s in (0, 1)))
        if session.shared:
            show("Two people share this keyboard. In your turn, /briefing shows your briefing and points.")
        elif not session.watching:
            show(f"You are the {roles[side]}.\n")
            self._briefing()
        if not session.watching:
            show("\nType in your own words, or in speech acts, which /help lists and /acts shows.\n")
        self._shown = 0
        self.catch_up()

    def catch_up(self) -> None:
        """Show the turns not yet shown, and where they leave the dialogue."""
        session = self._session
        if session.handing_over:
            self.wipe_secrets()
        for turn in session.turns[self._shown :]:
            show(self._turn(turn))
        self._shown = len(session.turns)
        if session.done:
            show(session.dialogue.ending())
            show(f"  {facts_words(self._result())}")
            if not session.watching:
                show("Use /review, /new, /undo or /quit.")
        elif session.pending_deal:
            show(session.question())
        elif session.shared:
            show(f"{session.reminder()} It is the {session.role}'s turn.".lstrip())
        elif not session.watching:
            self._facts()

    def refuse(self, error: InputError) -> None:
        show(str(error) if isinstance(error, DoubtError) else f"Refused: {error}")
        self._secrets_on_screen |= self._session.shared and has_terminal()  # its advice is for the speaker

    def wipe_secrets(self) -> None:
        """Where one of two people has asked for something private, take it off the terminal."""
        if self._secrets_on_screen and not self._session.done:
            wipe()
            self._shown = 0
        self._secrets_on_screen = False

    def take(self, line: str) -> None:
        word = line.strip().casefold()
        commands: dict[str, Callable[[], None]] = {
            "/help": self._help,
            "/hint": self._hint,
            "/review": self._review,
            "/hint figures": lambda: self._hint(figures=True),
            "/review figures": lambda: self._review(figures=True),
            "/mind": self._mind,
            "/briefing": self._briefing,
            "/acts": self._acts,
            "/practice": self._practice,
            "/undo": self._undo,
            "/new": self._new,
        }
        if self._session.shared:
            self._hand_over(word)
        if word in ("help", "?"):
            self._help()
        elif word in commands:
            commands[word]()
        elif word.startswith("/"):
            raise InputError(f"There is no command {quoted(word)}. Use {listed(COMMANDS)}.")
        elif word:
            reply = self._session.say(line)
            if len(self._session.turns) < self._shown:
                show(reply.text)
            self.catch_up()

    def _hand_over(self, word: str) -> None:
        """In a terminal, Enter alone says that the next person has sat down. A pipe has nobody to wait for."""
        session = self._session
        if not (word and has_terminal()):
            session.take_keyboard()
        if word in PRIVATE and session.handing_over:
            role = session.scenario.roles[session.side]
            raise InputError(f"That is for the {role} alone, who must first press Enter.")
        self._secrets_on_screen |= word in PRIVATE and has_terminal()

    def _facts(self) -> None:
        session = self._session
        offers = None if session.shows_acts else session.viewer.offers(session.dialogue, session.side)
        lines = offer_lines(offers) if offers else []
        facts = offers.facts if offers else session.viewer.facts(session.dialogue, session.side)
        show("\n".join(f"  {line}" for line in [*lines, facts_words(facts)]))

    def _turn(self, turn: Turn) -> str:
        if self._session.shows_acts:
            return turn_words(turn)
        understood = f" [understood as: {self._session.words(turn.acts)}]" if turn.english else ""
        return one_line(f"{turn.role}: {turn.said}{understood}")

    def _acts(self) -> None:
        self._session.toggle_acts()
        show(f"Speech acts are {'shown' if self._session.shows_acts else 'hidden'}.")
        self._shown = max(self._shown - 2, 0)
        self.catch_up()

    def _result(self) -> Facts:
        session = self._session
        return [
            (f"{role} ({session.name(side)})", f"reward {figure(session.dialogue.score(side))}")
            for side, role in enumerate(session.scenario.roles)
        ]

    def _briefing(self) -> None:
        session = self._session
        for line in session.viewer.briefing(session.dialogue, session.side).splitlines():
            show(textwrap.fill(line, _width()))
        if session.shared:
            self._facts()

    def _practice(self) -> None:
        self._session.meeting.set_practice(on := not self._session.start.practice)
        show(f"Practice mode is {'on' if on else 'off'}.")

    def _help(self) -> None:
        show("Type a turn in your own words, or as acts with ; between them.")
        for rows in (self._session.scenario.act_help(), list(COMMANDS.items())):
            column = max(len(example) for example, _ in rows)
            show("\n".join(["", *(f"  {example:{column}}  {meaning}" for example, meaning in rows)]))

    def _hint(self, *, figures: bool = False) -> None:
        from dialman.review import background, coach, text
        from dialman.review.case import Case

        case = Case.of(self._session)
        self._session.record_hint()
        hint = coach.quick_hint(case)
        if hint.provisional:
            show(text.hint_text(hint, _width(), figures=figures))
            note(_WAIT)
            first, hint = hint, background.hint(case).result()
            if (
                not figures
                and hint.in_english
                and {each.line for each in first.options} == {each.line for each in hint.options}
            ):
                place = [each.line for each in first.options].index(hint.options[0].line)
                show(f"Played out, number {place + 1} is the best.")
                return
        show(text.hint_text(hint, _width(), figures=figures))

    def _review(self, *, figures: bool = False) -> None:
        from dialman.review import background, report, text
        from dialman.review.case import Case
        from dialman.review.first_look import first_look

        if self._session.pending_deal:
            raise InputError(f"The review can wait for your answer. {self._session.question()}")
        look = first_look(case := Case.of(self._session))
        if figures or look.provisional:
            note(_WAIT)
            look = background.review(case).result()
        show(text.blocks_text(report.review_blocks(look, figures=figures), _width()))
        if not figures:
            show("\nFor the cost of each move, type: /review figures")

    def _mind(self) -> None:
        session, other = self._session, 1 - self._session.side
        role = session.scenario.roles[other]
        if reason := session.viewer.why_no_mind(role):
            raise InputError(reason)
        last = next((turn for turn in reversed(session.turns) if turn.role == role), None)
        lines = [f"{label}: {value}" for label, value in session.viewer.mind(session.dialogue, other)]
        lines += [line for decision in (last.decisions if last else ()) for line in decision_lines(decision)]
        show("\n  ".join([f"The {role} ({session.name(other)}):", *(lines or ["Nothing to show yet."])]))

    def _undo(self) -> None:
        self._session.undo()
        self._shown = max(len(self._session.turns) - 1, 0)
        self.wipe_secrets()
        show("Your last line is taken back.")
        self.catch_up()

    def _new(self) -> None:
        self._session.new()
        self.wipe_secrets()
        show("")
        self.introduce()


def _width() -> int:
    return min(shutil.get_terminal_size().columns, 100)


def _prompted(session: Session) -> Iterator[str]:
    from prompt_toolkit import PromptSession

    # Each side has its own, so that the up arrow never recalls a line that the other person did not send.
    prompts = [PromptSession[str](completer=completer(lambda: session, list(COMMANDS))) for _ in (0, 1)]
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            role = one_line(session.scenario.roles[session.side])
            if session.handing_over:
                yield PromptSession[str]().prompt(f"Pass the keyboard to the {role}, who presses Enter> ")
            else:
                yield prompts[session.side].prompt(f"{role}> ")
