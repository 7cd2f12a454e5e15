"""A live dialogue with no person seated."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

from dialman.errors import InputError
from dialman.runtime.session import Session
from dialman.tui.lines import MUTED, STRONG
from dialman.tui.screens.live import LiveScreen

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)
SECONDS_A_TURN = 1.5  # at speed 1


class WatchScreen(LiveScreen):
    HELP = "Both seats speak by themselves. Pause to read why a policy made its move."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "pause", "Pause", tooltip="Pause, or go on"),
        Binding("right,enter", "step", "Step", tooltip="Pause, and make one turn"),
        Binding("left", "undo", show=False),
        Binding("plus,equals_sign", "speed(1)", "Faster", tooltip="Double the speed"),
        Binding("minus", "speed(-1)", "Slower", show=False, tooltip="Halve the speed"),
    ]

    def __init__(self, session: Session, *, paused: bool = False) -> None:
        super().__init__(session)
        self.paused, self._speed = paused, SPEEDS.index(1)
        self._status = Static(id="status")
        self._timer: Timer | None = None

    def controls(self) -> ComposeResult:
        yield self._status

    def show(self) -> None:
        super().show()
        state = "■ Over" if self.session.done else "‖ Paused" if self.paused else "▸ Playing"
        detail = f"  speed {SPEEDS[self._speed]}× (+ and -)  turn {len(self.session.turns)}"
        self._status.update(Content.assemble((state, STRONG), (detail, MUTED)), layout=False)
        if self._timer:
            self._timer.stop()
        if not (self.paused or self.session.done):
            self._timer = self.set_timer(SECONDS_A_TURN / SPEEDS[self._speed], self._play)

    def _play(self) -> None:
        # The dialogue waits while help or the palette covers it.
        self._turn(wanted=self.is_active and not self.paused)

    def _turn(self, *, wanted: bool) -> None:
        if wanted and not (self.session.done or self.waiting):
            self.advance(self.session.step, self.show, self._stop)
        else:
            self.show()

    def _stop(self, error: InputError) -> None:
        self.paused = True
        self.complain(error)
        self.show()

    def action_pause(self) -> None:
        self.paused = not self.paused
        self.show()

    def action_step(self) -> None:
        self.paused = True
        self._turn(wanted=True)

    def action_undo(self) -> None:
        self.paused = True
        super().action_undo()

    def action_speed(self, change: int) -> None:
        self._speed = max(min(self._speed + change, len(SPEEDS) - 1), 0)
        self.show()
