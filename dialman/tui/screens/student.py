"""A student's side of a dialogue in class."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from dialman.errors import InputError
from dialman.runtime.student import NO_HINTS, StudentSession
from dialman.tui.lines import GOOD, MUTED, WARNING, Lines, heading, paragraph, spaced
from dialman.tui.screens.chat import ChatScreen
from dialman.tui.widgets import prompt

PAUSE_SECONDS = 0.4


class StudentPrompt(prompt.Prompt):
    """One process reads the whole class's English, so a line is read only when its typist pauses."""

    _session: StudentSession

    def on_mount(self) -> None:
        self._pause = self.set_interval(PAUSE_SECONDS, self._paused, pause=True)
        self.input.put(self._session.draft)

    def typed(self) -> None:
        self._session.draft = self.input.value
        if self._refusal or not self.input.value or self._is_notation():
            self.advise()
        else:
            self.show_advice([])
            self._pause.reset()

    def _paused(self) -> None:
        self._pause.pause()
        self.advise()

    def placeholder(self) -> str:
        session = self._session
        if session.done:
            return "Enter for the review" if session.viewer.revealed else "The dialogue is over"
        return session.waiting or (
            "yes or no" if session.pending_deal else "Your turn. Type what you would say"
        )

    def idle_advice(self, width: int) -> Lines:
        session = self._session
        if session.viewer.revealed:
            return paragraph("Your review is open. Press Enter to read it.", width, GOOD)
        if session.done:
            return paragraph("Your review opens here when your teacher releases it.", width, MUTED)
        if session.rules.paused:
            return paragraph("Read your briefing meanwhile: F3 shows all of it.", width, MUTED)
        if session.partner and not session.partner.connected:
            away = f"{session.name(1 - session.side)} is not connected. If they stay away, tell your teacher."
            return paragraph(away, width, WARNING)
        if session.waiting:
            return paragraph("You can write your next line meanwhile.", width, MUTED)
        return paragraph(
            "What is said cannot be taken back, so check what is understood here first.", width, MUTED
        )


class StudentScreen(ChatScreen):
    HELP = (
        "Take turns with your partner. Type what you would say, and press Enter. The line below yours shows what "
        "is understood, and only that moves the offers on the table. A deal is read back, and binds on a yes. "
        "If you lose the connection, open your link again: nothing is lost."
    )
    SLASH_COMMANDS: ClassVar = {
        f"/{name}": name for name in ("offer", "hint", "review", "briefing", "acts", "help")
    }
    PROMPT = StudentPrompt

    # A browser keeps Ctrl-T for itself, and people press Ctrl-R and F5 to load the page again.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f3", "briefing", "Briefing", tooltip="Read the briefing and your points"),
        Binding(
            "f4", "hint", "Hint", tooltip="See the best moves, where your teacher allows it. This is recorded"
        ),
        Binding("f7", "review", "Review", tooltip="Read your review, once your teacher has released it"),
        Binding("f8", "acts", "Acts", show=False, tooltip="Show each turn's speech acts, or plain words"),
    ]
    WITHOUT_KEYS = frozenset(["ctrl+t", "ctrl+r", "ctrl+z", "ctrl+n", "f2", "f5"])
    session: StudentSession

    def on_mount(self) -> None:
        self._allowed = [key for key, _ in self.commands()]
        self.session.on_change = lambda: self.call_later(self._changed)

    def on_unmount(self) -> None:
        self.session.on_change = self.session.on_note = None
        self.session.notes.clear()

    def _changed(self) -> None:
        self.show()
        # Drawing the footer again costs as much as the rest of a turn.
        if (allowed := [key for key, _ in self.commands()]) != self._allowed:
            self._allowed = allowed
            self.refresh_bindings()

    def _answered(self) -> None:
        """The meeting's change is announced to both seats, and shown then."""
        self.transcript.follow()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        session = self.session
        if action in ("hint", "offer"):
            return (action == "offer" or session.rules.hints) and super().check_action(action, parameters)
        if action == "review":
            return session.viewer.revealed
        return action in ("help", "briefing", "acts", "read", "escape", "app.toggle_dark")

    def remarks(self) -> list[str]:
        return [self.session.name(self.session.side)]

    def sections(self, width: int, most_moves: int | None) -> list[Lines]:
        return [self.table_section(width)]

    def _ending(self, width: int) -> Lines:
        session, struck = self.session, Lines()
        for turn in session.taken_back:
            struck += paragraph(f"{turn.role}: {turn.said}", width, f"strike {MUTED}")
        waiting = session.meeting.pending_deal and session.waiting
        return spaced(
            struck and [heading(f"The {session.taken_back[0].role} did not confirm", width), *struck],
            super()._ending(width),
            paragraph(waiting, width, WARNING) if waiting else [],
        )

    async def _command(self, name: str) -> None:
        if name == "/hint" and not self.session.rules.hints:
            raise InputError(NO_HINTS)
        if name == "/review" and not self.session.viewer.revealed:
            raise InputError("Your review opens when you have finished, and your teacher has released it.")
        await super()._command(name)

    def _cannot_move(self) -> bool:
        if self.session.waiting:
            self.prompt.refuse("", self.session.waiting)
        return bool(self.session.waiting) or super()._cannot_move()

    def action_review(self) -> None:
        from dialman.review.case import Case
        from dialman.tui.screens.review import ReviewScreen

        if self.session.viewer.revealed:
            self.app.push_screen(ReviewScreen(Case.of(self.session), saving=False, play_outs="asked"))
