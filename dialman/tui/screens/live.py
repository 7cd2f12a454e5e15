"""A live dialogue, whether a person takes part or watches."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from dialman.acts import RELEASE_TURN
from dialman.corpus.format import Turn
from dialman.errors import InputError
from dialman.runtime.seats import PolicyPlayer
from dialman.runtime.session import Session
from dialman.tui import panels
from dialman.tui.background import in_background
from dialman.tui.lines import MUTED, WARNING, Lines, heading, paragraph, spaced
from dialman.tui.screens.dialogue import DialogueScreen

WAITING = "Waiting for the language model…"
_NEEDING_THE_SESSION = ("undo", "new", "review", "hint", "offer", "practice", "step")


class LiveScreen(DialogueScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+z", "undo", "Undo", tooltip="Take back the last line and its answer"),
        Binding("ctrl+n", "new", "New", tooltip="Start another dialogue with the same seats"),
        Binding("ctrl+r", "review", "Review", tooltip="Judge each move, and see what was left on the table"),
        Binding("f5", "acts", "Acts", tooltip="Show each turn's speech acts, or plain words"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session.scenario.roles)
        self.session = session
        self.waiting = False  # another thread is in the session
        self._viewer = session.viewer  # for whom the screen was last drawn
        self.transcript.you = () if session.shared else session.at_keyboard

    def on_mount(self) -> None:
        self.transcript.begin(self._opening)
        self.show()
        # A policy's note went to standard error, which the screen hides.
        opened = [player.policy.note for player in self.session.players if isinstance(player, PolicyPlayer)]
        for note in filter(None, [*opened, *self.session.notes]):
            self.tell(note)
        self.session.on_note = lambda note: self.call_later(self.tell, note)

    def on_unmount(self) -> None:
        self.session.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self.waiting and action in _NEEDING_THE_SESSION:
            return None
        return super().check_action(action, parameters)

    def advance(
        self, work: Callable[[], object], done: Callable[[], object], failed: Callable[[InputError], object]
    ) -> None:
        """Have the session make turns. With a language model, the screen stays alive meanwhile."""

        def finish(outcome: object) -> None:
            self._wait(False)
            if isinstance(outcome, InputError):
                failed(outcome)
            else:
                done()

        if self.session.interpreter:
            self._wait(True)
            in_background(self, work, finish, finish)
            return
        try:
            work()
        except InputError as error:
            failed(error)
        else:
            done()

    def _wait(self, waiting: bool) -> None:
        self.waiting = waiting
        self._show_title()
        self.refresh_bindings()

    def remarks(self) -> list[str]:
        """What the title says before the seats."""
        return ["practice"] * self.session.viewer.practice

    def _show_title(self) -> None:
        session = self.session
        seats = [
            f"{role}: {'you' if role in self.transcript.you else session.name(side)}"
            for side, role in enumerate(session.scenario.roles)
        ]
        detail = " · ".join(self.remarks() + seats)
        self.title_bar.show(session.scenario.title, WAITING if self.waiting else detail)

    def show(self) -> None:
        """Bring the screen up to date with the session."""
        session, viewer = self.session, self.session.viewer
        self._show_title()
        if self._viewer != viewer:
            self._viewer = viewer
            self.briefing_page.redraw()
            self.transcript.begin(self._opening)
            self.refresh_bindings()
        self.transcript.use_words(None if session.shows_acts else session.words)
        self.transcript.show_turns(session.turns, self._ending, session.seen)
        self.sidebar.redraw()

    def briefing(self, width: int) -> Lines:
        return paragraph(self.session.viewer.briefing(self.session.dialogue, self.session.side), width)

    def _opening(self, width: int) -> Lines:
        return [] if self.wide else [heading("Briefing (F3)", width), *self.briefing(width)]

    def _ending(self, width: int) -> Lines:
        session = self.session
        if session.done:
            return panels.result(session.dialogue, session.viewer, width)
        if session.pending_deal:
            return [heading("Confirm", width), *paragraph(session.question(), width, f"bold {WARNING}")]
        return paragraph(reminder, width, WARNING) if (reminder := session.reminder()) else []

    def _decided(self) -> Turn | None:
        """The last turn of a policy. It is never more than a few turns back."""
        recent = map(self.session.viewer.turn, reversed(self.session.turns[-4:]))
        return next((turn for turn in recent if turn.decisions), None)

    def table_section(self, width: int) -> Lines:
        session, viewer = self.session, self.session.viewer
        title = "If you say yes" if session.pending_deal else "On the table"
        if offers := viewer.offers(session.dialogue, session.side):
            return panels.offer_table(title, offers, width)
        return panels.section(title, viewer.facts(session.dialogue, session.side), width)

    def sections(self, width: int, most_moves: int | None) -> list[Lines]:
        session, viewer = self.session, self.session.viewer
        sections = [self.table_section(width)]
        if turn := self._decided():
            # Letting go of the turn is the least telling of its moves.
            telling = [each for each in turn.decisions if each.move != RELEASE_TURN.kind] or turn.decisions
            sections += panels.decision(turn.role, telling[-1], width, most_moves)
        withheld = panels.withheld(viewer, width)
        if session.watching or session.done:
            return [*sections, *panels.minds(viewer, session.dialogue, width), withheld]
        if turn or withheld or session.shared:
            return [*sections, withheld]
        return [*sections, paragraph("F2 shows your partner's mind.", width, MUTED)]

    def mind_sections(self, width: int) -> list[Lines]:
        session = self.session
        if session.shared:
            return [paragraph("Both seats hold people, whose minds are their own.", width)]
        sections = panels.minds(session.viewer, session.dialogue, width)
        if turn := self._decided():
            sections += [spaced(*panels.decision(turn.role, each, width)) for each in turn.decisions]
        sections.append(panels.withheld(session.viewer, width, ""))
        return sections if any(sections) else [paragraph("There is nothing to show yet.", width)]

    def action_acts(self) -> None:
        self.session.toggle_acts()
        self.show()

    def action_undo(self) -> None:
        with self.reporting():
            self.session.undo()
            self.show()
            self.transcript.follow()

    def action_new(self) -> None:
        self.advance(self.session.new, self._begun, self.complain)

    def _begun(self) -> None:
        self.transcript.begin(self._opening)
        self.briefing_page.redraw()
        self.show()

    def action_review(self) -> None:
        from dialman.review.case import Case
        from dialman.tui.screens.review import ReviewScreen

        session = self.session
        if session.handing_over or session.pending_deal or not session.turns:
            self.tell("The review comes when the dialogue is over.")
        else:
            with self.reporting():
                self.app.push_screen(ReviewScreen(Case.of(session)), self._revisit)

    def _revisit(self, turn: int | None) -> None:
        """Open the dialogue in replay, at a turn that was chosen in the review."""
        from dialman.runtime.replay import Log
        from dialman.tui.screens.replay import ReplayScreen
        from dialman.tui.tape import Tape

        session = self.session
        if turn is not None:
            tape = Tape(
                Log(session.log_path or Path("this dialogue"), session.scenario, [session.transcript], []), 0
            )
            tape.go_to_turn(turn)
            self.app.push_screen(
                ReplayScreen(
                    tape, live=True, logging=session.log_path is not None, shows_acts=session.shows_acts
                )
            )
