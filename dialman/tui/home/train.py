"""Training a policy, watching it learn, and then playing it."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Button, ProgressBar, Static

from dialman.core.domain import CHARACTER, Scenario
from dialman.core.recipe import Recipe
from dialman.errors import InputError
from dialman.files import explained, unused_path
from dialman.policy.file import save_policy
from dialman.review.charts import Chart, Layer
from dialman.runtime.log import file_name
from dialman.runtime.opening import open_session
from dialman.tui.background import in_background
from dialman.tui.home.choices import Choice, ScenarioForm, field, named, trained_folder
from dialman.tui.lines import BAD, GOOD, MUTED, plain
from dialman.tui.screens.base import Play
from dialman.tui.widgets.chart import ChartView

if TYPE_CHECKING:
    from dialman.training.train import Progress

LENGTHS = {"usual": 1.0, "a tenth": 0.1, "three times": 3.0}
REDRAW_SECONDS = 0.25


class TrainTab(ScenarioForm):
    ROLE = "Learner"
    FIRST_SIDE = 0

    def __init__(self) -> None:
        super().__init__()
        self._against, self._character, self._length = (
            Choice("against"),
            Choice("character"),
            Choice("length"),
        )
        self._train = Button("Train", variant="primary", id="train", compact=True)
        self._play = Button("Play it", variant="success", id="play-it", compact=True)
        self._play.display = False
        self._status, self._curve = Static(classes="about"), ChartView()
        self._bar = ProgressBar(total=1, show_eta=False)
        self._stopping = threading.Event()
        self._drawn: Progress | None = None
        self.progress: Progress | None = None  # set by the training thread
        self.training = False
        self.saved: Path | None = None

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="form", can_focus=False):
            yield from self.first_fields()
            yield field("Against", self._against)
            yield field("Character", self._character)
            yield field("Length", self._length)
            yield self._train
            yield self._play
            yield self._status
        with Vertical(id="learning") as panel:
            panel.border_title = "Learning curve"
            yield self._curve
            yield self._bar

    def on_mount(self) -> None:
        self._curve.show(None, "The mean reward appears here as the policy learns.")
        self.set_interval(REDRAW_SECONDS, self._draw)

    def on_unmount(self) -> None:
        self._stopping.set()

    def offer_the_rest(self) -> None:
        self._against.offer({"": "all profiles", **named(self.scenario.profiles(1 - self.side))})
        self._character.offer(named(self.scenario.characters()) or {"": "none here"})
        self._character.disabled = not self._character.chosen
        self._length.offer(named(LENGTHS))

    def _recipe(self) -> Recipe:
        usual, character = self.scenario.recipe(self.side, None), self._character.chosen
        recipe = msgspec.structs.replace(
            usual, dialogues=round(usual.dialogues * LENGTHS[self._length.chosen])
        )
        return (
            msgspec.structs.replace(recipe, settings={**usual.settings, CHARACTER: character})
            if character
            else recipe
        )

    def describe(self) -> None:
        if self.training:
            return
        try:
            recipe = self._recipe()
        except InputError as error:
            self._fail(error)
            return
        exact = recipe.learner == "exact"
        plan = "It is solved exactly." if exact else f"It will play {recipe.dialogues:,} dialogues."
        self._status.update(plain(f"{plan} You can use the other tabs meanwhile.", MUTED))

    def on_button_pressed(self, pressed: Button.Pressed) -> None:
        if pressed.button is self._play:
            self.post_message(Play(lambda report: open_session(self.saved)))
        elif self.training:
            self._stopping.set()
            self._status.update(plain("Stopping…", MUTED))
        else:
            try:
                self._start()
            except InputError as error:
                self._fail(error)

    def _start(self) -> None:
        job = (self.scenario, self.side, self._recipe(), self._against.chosen)
        self._stopping.clear()
        self._set_training(True)
        self.progress = None
        self._bar.update(progress=0)
        self._curve.show(
            None, "Getting ready. The first time for a kind of scenario, the rules are compiled."
        )
        self._status.update(plain("Starting…", MUTED))
        in_background(self, lambda: self._learn(*job), self._finish, self._fail)

    def _learn(self, scenario: Scenario, side: int, recipe: Recipe, against: str) -> Path:
        from dialman.training.train import train

        policy = train(
            scenario,
            side,
            recipe=recipe,
            against=[against] if against else (),
            progress=lambda now: setattr(self, "progress", now),
            stop=self._stopping.is_set,
        )
        if not policy.visits.any():
            raise InputError("Stopped before anything was learned.")
        with explained(trained_folder(), "make"):
            trained_folder().mkdir(parents=True, exist_ok=True)
        path = unused_path(trained_folder() / f"{file_name(policy.name)}.msgpack")
        save_policy(policy, path)
        return path

    def _draw(self) -> None:
        now = self.progress
        if now is self._drawn or now is None:
            return
        self._drawn = now
        self._bar.update(progress=now.done / max(now.total, 1))
        self._status.update(plain(f"{now.done:,} of {now.total:,} dialogues", MUTED))
        if now.curve:
            points = [(float(place), reward) for place, reward in enumerate(now.curve, 1)]
            self._curve.show(Chart("% of training", "mean reward", [Layer("curve", "", points, joined=True)]))

    def _set_training(self, training: bool) -> None:
        self.training = training
        self._train.label = "Stop, and keep it" if training else "Train"

    def _finish(self, path: Path) -> None:
        self._draw()
        self._set_training(False)
        if not (self.progress and self.progress.curve):
            self._bar.update(progress=1)
            self._curve.show(None, "It was solved exactly, so there is no curve.")
        self.saved, self._play.display = path, True
        self._status.update(plain(f"✓ Saved as {path.stem}. It is now a partner under Play too.", GOOD))
        self.notify(f"Saved {path}", title="Trained", markup=False)
        if self._train.has_focus:
            self._play.focus()

    def _fail(self, error: InputError) -> None:
        self._draw()
        self._set_training(False)
        self._status.update(plain(f"✗ {error}", BAD))
