"""The fields that choosing a dialogue and choosing a training have in common."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Label, Select

from dialman.core.domain import Scenario
from dialman.files import logs_folder
from dialman.scenarios import load_scenario, scenario_names
from dialman.tui.lines import plain
from dialman.tui.screens.dialogs import Ask

FIRST_SCENARIO = "shop"
FROM_FILE = "\0file"  # no name or path can be this


def trained_folder() -> Path:
    """Where policies that are trained in the app are kept."""
    return logs_folder().with_name("policies")


def field(label: str, widget: Widget) -> HorizontalGroup:
    return HorizontalGroup(Label(label), widget, classes="field")


class Choice(Select[str]):
    """One of several names, or a file where `opener` can check one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
        Binding("left", "cycle(-1)", show=False),
        Binding("right", "cycle(1)", "Change", key_display="←→"),
    ]

    @dataclass
    class Made(Message):
        choice: "Choice"

    def __init__(self, id: str, opener: Callable[[str], object] | None = None) -> None:
        super().__init__([("", "")], allow_blank=False, compact=True, id=id)
        self._opener, self.chosen = opener, ""
        self._labels: dict[str, str] = {}
        self._files: dict[str, str] = {}

    def offer(self, labels: dict[str, str], chosen: str | None = None) -> None:
        """`labels` is by value. The last choice stands, where it is still on offer."""
        labels = labels | self._files
        self._labels, wanted = labels, self.chosen if chosen is None else chosen
        self.chosen = wanted if wanted in labels else next(iter(labels))
        options = {**labels, FROM_FILE: "a file…"} if self._opener else labels
        with self.prevent(Select.Changed):
            self.set_options((plain(label), value) for value, label in options.items())
            self.value = self.chosen
            self.mutate_reactive(Select.value)  # type: ignore[misc]  # the label may be new though the value is not

    def action_cycle(self, step: int) -> None:
        values = list(self._labels)
        self.value = values[(values.index(self.chosen) + step) % len(values)]

    def on_select_changed(self, changed: Select.Changed) -> None:
        changed.stop()
        if self.value == FROM_FILE:
            self.offer(self._labels)
            self.app.push_screen(Ask("Open a file", f"The path of the {self.id}'s file:", self._open))
        elif isinstance(self.value, str) and self.value != self.chosen:
            self.chosen = self.value
            self.post_message(self.Made(self))

    def _open(self, name: str) -> None:
        assert self._opener
        self._opener(name)
        self._files[name] = Path(name).name
        self.offer(self._labels, name)
        self.post_message(self.Made(self))


class ScenarioForm(Widget):
    """A tab whose choices start with a scenario and a role."""

    scenario: Scenario
    ROLE = "Role"
    FIRST_SIDE = 1

    def __init__(self) -> None:
        super().__init__()
        self._scenario_choice, self._role_choice = Choice("scenario", self._load), Choice("role")
        self._loaded: dict[str, Scenario] = {}

    def first_fields(self) -> ComposeResult:
        yield field("Scenario", self._scenario_choice)
        yield field(self.ROLE, self._role_choice)

    @property
    def side(self) -> int:
        return self.scenario.side(self._role_choice.chosen)

    def _load(self, name: str) -> None:
        self._loaded[name] = load_scenario(name)

    def on_mount(self) -> None:
        names = sorted(scenario_names(), key=lambda name: name != FIRST_SCENARIO)
        self._scenario_choice.offer(named(names))
        self.on_choice_made(Choice.Made(self._scenario_choice))

    def on_choice_made(self, made: Choice.Made) -> None:
        if made.choice is self._scenario_choice:
            if made.choice.chosen not in self._loaded:
                self._load(made.choice.chosen)
            self.scenario = self._loaded[made.choice.chosen]
            self._role_choice.offer(named(self.scenario.roles), self.scenario.roles[self.FIRST_SIDE])
        if made.choice in (self._scenario_choice, self._role_choice):
            self.offer_the_rest()
        self.describe()

    def offer_the_rest(self) -> None:
        """Fill the choices that depend on the scenario and the role."""
        raise NotImplementedError

    def describe(self) -> None:
        """Say what the present choices mean."""
        raise NotImplementedError


def named(names: Iterable[str], label: str = "{}") -> dict[str, str]:
    return {name: label.format(name) for name in names}
