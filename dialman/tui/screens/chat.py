"""A person's side of a live dialogue."""

from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dialman.errors import InputError, UnclearError
from dialman.runtime.session import Session
from dialman.text import listed, one_line, quoted
from dialman.tui.lines import STRONG, Lines, heading, labelled, paragraph
from dialman.tui.screens.live import WAITING, LiveScreen
from dialman.tui.widgets import prompt
from dialman.tui.widgets.hand_over import HandOver

if TYPE_CHECKING:
    from dialman.review.results import Option

PRIVATE = ("hint", "offer", "review", "briefing")  # not on offer while two people may be looking


class ChatScreen(LiveScreen):
    AUTO_FOCUS = "Input"
    HELP = (
        "Type what you would say, in your own words or as speech acts with ; between them. "
        "The line below shows what is understood before you press Enter. "
        "A deal that rests on your English is read back first, and binds only on your yes."
    )
    OTHER_KEYS = prompt.HELP
    PROMPT = prompt.Prompt
    SLASH_COMMANDS: ClassVar[dict[str, str]] = {
        f"/{action.removeprefix('app.')}": action
        for action in "hint offer undo new review mind briefing acts practice help app.home app.quit".split()  # noqa: SIM905
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "hint", "Hint", tooltip="See the best moves for you now, and why"),
        Binding("ctrl+o", "offer", "Offer", tooltip="Build an offer, and see its points as you change it"),
        Binding(
            "f4", "practice", "Practice", show=False, tooltip="Hide the partner's mind until the end, or not"
        ),
        Binding("escape", "escape", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.prompt = self.PROMPT(session, list(self.SLASH_COMMANDS))
        self.hand_over = HandOver()

    def controls(self) -> ComposeResult:
        yield self.prompt
        yield self.hand_over

    def show(self) -> None:
        super().show()
        session = self.session
        self.prompt.reset()
        self.prompt.display = not session.handing_over
        if session.handing_over:
            self.prompt.input.forget()
            self.hand_over.ask(session.scenario.roles[session.side])
        elif self.hand_over.display:
            self.hand_over.display = False
            self.set_focus(self.prompt.input)

    def on_hand_over_taken(self) -> None:
        self.session.take_keyboard()
        self.show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        session = self.session
        if action in PRIVATE and session.handing_over:
            return False
        if self.waiting:
            return super().check_action(action, parameters)
        if action == "offer":
            return not session.done and session.dialogue.stakes(session.side) is not None
        return not session.done if action == "hint" else super().check_action(action, parameters)

    def help_sections(self, width: int) -> list[Lines]:
        about, keys = super().help_sections(width)
        acts = [heading("Speech acts", width), *labelled(self.session.scenario.act_help(), width, STRONG)]
        commands = paragraph(f"Where a key is taken, type {listed(self.SLASH_COMMANDS)}.", width)
        return [about, keys, commands, acts]

    async def on_turn_input_said(self, said: prompt.TurnInput.Said) -> None:
        line = said.line
        try:
            if line.casefold() in self.SLASH_COMMANDS:
                await self._command(line.casefold())
            elif line.startswith("/"):
                raise InputError(f"There is no command {quoted(line)}. Choose {listed(self.SLASH_COMMANDS)}.")
            elif self.waiting:
                raise InputError(f"{WAITING} Press Enter again when it has answered.")
            elif self.session.done and not line:
                self.action_review()
            else:
                self.advance(partial(self.session.say, line), self._answered, partial(self._refused, line))
                if self.waiting:
                    self.prompt.input.placeholder = one_line(line)
        except InputError as error:
            self._refused(line, error)

    def _answered(self) -> None:
        self.show()
        self.transcript.follow()

    def _refused(self, line: str, error: InputError) -> None:
        if not self.waiting:
            self.prompt.reset()
        # The answer to a question is typed in place of the line, which the up arrow brings back.
        self.prompt.refuse("" if isinstance(error, UnclearError) else line, str(error))

    async def _command(self, name: str) -> None:
        if not self.check_action(self.SLASH_COMMANDS[name], ()):
            raise InputError(f"{name} has no use in this dialogue now. Press F1 for what you can do.")
        await self.run_action(self.SLASH_COMMANDS[name])

    def _cannot_move(self) -> bool:
        if self.session.pending_deal:
            self.prompt.refuse("", self.session.question())
        return bool(self.session.pending_deal)

    def _suggest(self, line: str | None) -> None:
        if line:
            self.prompt.input.put(self.session.to_type(line))

    def action_hint(self) -> None:
        from dialman.review.case import Case
        from dialman.tui.screens.hint import HintDialog

        if not self._cannot_move():
            with self.reporting():
                self.session.record_hint()
                self.app.push_screen(HintDialog(Case.of(self.session)), self._take_hint)

    def _take_hint(self, option: "Option | None") -> None:
        if option and option.followed:
            self.prompt.input.put(option.sentence)
        elif option:
            self._suggest(option.line)

    def action_offer(self) -> None:
        from dialman.tui.screens.offer import OfferBuilder

        dialogue, side = self.session.dialogue, self.session.side
        if not self._cannot_move() and (stakes := dialogue.stakes(side)):
            # Acts that were typed and closed with `;` go before the offer.
            typed = self.prompt.input.value.strip()
            before = f"{typed} " if typed.endswith(";") else ""
            builder = OfferBuilder(stakes, dialogue, side)
            self.app.push_screen(builder, lambda offer: self._suggest(offer and before + offer))

    def action_practice(self) -> None:
        with self.reporting():
            self.session.meeting.set_practice(not self.session.start.practice)
            self.show()

    def action_escape(self) -> None:
        if self.prompt.input.value:
            self.prompt.input.clear()
        elif self.check_action("back", ()):
            if self.session.log_path and not self.session.done:
                self.tell("The dialogue is saved. You can resume it from Past dialogues.")
            self.action_back()
