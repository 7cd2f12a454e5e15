"""Choosing a scenario, a role and a partner, with the briefing beside them."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Button, Static

from dialman.policy.contestants import check_fit
from dialman.policy.file import load_policy
from dialman.runtime.log import file_name
from dialman.runtime.opening import open_session
from dialman.runtime.partners import is_trainable, seat
from dialman.runtime.viewer import public_briefing
from dialman.tui.home.choices import Choice, ScenarioForm, field, named, trained_folder
from dialman.tui.lines import MUTED, STRONG, paragraph, plain, spaced
from dialman.tui.screens.base import Play
from dialman.tui.widgets.page import Page

CHARACTER = "\0character "
PARTNERS = {
    "": "The policy that was trained for this seat.",
    "hidden": "Drawn at random, and named only at the end.",
    "human": "Two people take turns at this keyboard, and each sees only their own points.",
}
MODES = {
    "chat": "Your partner's mind is one key away, and so is a hint.",
    "practice": "Your partner's mind stays hidden until the end.",
    "watch": "A trained policy takes your seat, and you watch.",
}


class PlayTab(ScenarioForm):
    ROLE = "Your role"

    def __init__(self) -> None:
        super().__init__()
        self._partner, self._mode = Choice("partner", self._check), Choice("mode")
        self._briefing, self._about = Page(title="Your briefing"), Static(classes="about")

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="form", can_focus=False):
            yield from self.first_fields()
            yield field("Partner", self._partner)
            yield field("Mode", self._mode)
            yield Button("Start (Enter)", variant="primary", id="start", compact=True)
            yield self._about
        yield self._briefing

    def _check(self, name: str) -> None:
        check_fit(load_policy(name), self.scenario)

    def offer_the_rest(self) -> None:
        scenario, side = self.scenario, 1 - self.side
        moods = scenario.characters() if is_trainable(scenario, side) else ()
        own = sorted(
            trained_folder().glob(f"{file_name(f'{scenario.name}-{scenario.roles[side]}')}*.msgpack")
        )
        self._partner.offer(
            {
                "": "trained policy" if is_trainable(scenario, side) else "the usual one",
                **{CHARACTER + name: f"{name} policy" for name in moods[1:]},
                **{str(path): f"your {path.stem}" for path in own},
                **named(scenario.profiles(side), "simulated {}"),
                **({"hidden": "a hidden one"} if len(moods) > 1 or scenario.profiles(side) else {}),
                "human": "another person",
            }
        )
        self._mode.offer(named(MODES))

    def draw_again(self) -> None:
        self.offer_the_rest()
        self.describe()

    def describe(self) -> None:
        scenario, side, partner = self.scenario, self.side, self._partner.chosen
        briefing = public_briefing(scenario)  # whoever is choosing may yet take the other role
        self._briefing.show(
            lambda width: spaced(paragraph(scenario.title, width, STRONG), paragraph(briefing, width))
        )
        self._briefing.scroll_home(animate=False)
        simulated = partner in scenario.profiles(1 - side)
        usual = "A simulated user, which follows rules and a corpus." if simulated else "A trained policy."
        self._about.update(plain(f"{PARTNERS.get(partner, usual)} {MODES[self._mode.chosen]}", MUTED))

    def on_button_pressed(self) -> None:
        partner, mode = self._partner.chosen, self._mode.chosen
        character = partner.removeprefix(CHARACTER) if partner.startswith(CHARACTER) else None
        opening = partial(
            open_session,
            self.scenario,
            role=self.scenario.roles[self.side],
            partner=None if character or not partner else partner,
            character=character,
            practice=mode == "practice",
        )
        if mode == "watch":
            scenario, side = self.scenario, self.side
            self.post_message(
                Play(
                    lambda report: opening(
                        player=seat(None, scenario, side, progress=report), progress=report
                    )
                )
            )
        else:
            self.post_message(Play(lambda report: opening(progress=report)))
