"""A scenario with `stances`, turned into the one-issue game."""

from functools import cached_property

from dialman.acts import MOST_ACTS_IN_A_TURN
from dialman.domains.interface import Recipe, Settings, Setup, Sight
from dialman.domains.kernel import World, seeded
from dialman.domains.negotiation import typed
from dialman.domains.negotiation.rules import ARGUE, KINDS, OFFER, PAPER_KINDS
from dialman.domains.negotiation.scenario import NegotiationScenario
from dialman.domains.negotiation.stance import features, manners
from dialman.domains.negotiation.stance.dialogue import StanceDialogue
from dialman.domains.negotiation.stance.records import MOST_PROFILES, OPTIONS, Game
from dialman.domains.negotiation.stance.world import StanceWorld, cumulative_odds
from dialman.errors import InputError
from dialman.text import pick
from dialman.users.source import UserSource

INCOHERENCE_PENALTY = 800.0  # as in the authors' earlier work
_MOVES = [
    (kind, about)
    for kind in range(PAPER_KINDS)
    for about in (range(1, OPTIONS + 1) if kind in (ARGUE, OFFER) else [0])
]
# In a rare state, ten visits can all go to a poor move. The script is the better guide until there are more.
DEFAULT = Recipe(
    dialogues=1_000_000, exploration=(0.3, 0.05), step=(0.01, 0.0003), trace_decay=0.6, experience=100
)
# The paper gives no step size, λ or discount. These did best of 36 settings: see docs/results.md.
PAPER = Recipe(
    learner="sarsa",
    dialogues=20_000,
    exploration=(0.2, 0.2),
    step=(0.03, 0.03),
    averaging=False,
    trace_decay=0.6,
    discount=1.0,
    experience=0,
    settings={"state": "paper", "manners": "off"},
)


class StanceScenario(NegotiationScenario):
    kinds = KINDS[:PAPER_KINDS]

    @cached_property
    def issue(self) -> str:
        return next(iter(self.issues))

    def profiles(self, side: int) -> tuple[str, ...]:
        return tuple(self.spec.stances)

    def setting_choices(self) -> dict[str, tuple[str, ...]]:
        return {
            "state": ("rich", "paper"),
            "manners": ("on", "off"),
            "act_penalty": ("always", "late"),
            "incoherence_penalty": ("off", "on"),
        }

    def yardstick(self, settings: Settings) -> Settings:
        return self.settled({"manners": settings["manners"]})

    def recipe(self, side: int, preset: str | None) -> Recipe:
        return DEFAULT if preset is None else [PAPER][pick(preset, ["paper"], "preset")]

    def sight(self, side: int, settings: Settings) -> Sight:
        options = self.issues[self.issue]
        if settings["state"] == "paper":
            seen = features.paper_features(self.roles, options)
        else:
            seen = features.rich_features(self._game((settings, settings)), self.profiles(1 - side), options)
        moves = tuple(
            str(typed.spelled(self, KINDS[kind], self.unpack(about, side))) for kind, about in _MOVES
        )
        return Sight(seen, moves, manners.FALLBACK)

    def world(self, settings: tuple[Settings, Settings], users: UserSource | None) -> StanceWorld:
        model = self.act_model(users)
        return StanceWorld(self.terms, self._game(settings), cumulative_odds(model), model.successor)

    def start(self, world: World, setup: Setup) -> StanceDialogue:
        if any(setup.priorities):
            raise InputError(f"{self.name} has one issue, so there are no priorities to set. Leave them out.")
        play = world.blank()
        play.luck, play.profile = seeded(setup.seed, 0), list(setup.profiles)
        world.begin(play, setup.first)
        play.advised = [True, True]
        return StanceDialogue(self, world, play, setup.seed)

    def _game(self, settings: tuple[Settings, Settings]) -> Game:
        game = Game(profiles=len(self.spec.stances))
        game.move_kind, game.move_about = map(list, zip(*_MOVES, strict=True))
        game.late = max(0, self.terms.act_limit - manners.LONGEST_TURN - MOST_ACTS_IN_A_TURN - 1)
        game.paper_state = [own["state"] == "paper" for own in settings]
        game.mannered = [own["manners"] == "on" for own in settings]
        game.free_start = [own["act_penalty"] == "late" for own in settings]
        game.incoherence_penalty = [
            INCOHERENCE_PENALTY * (own["incoherence_penalty"] == "on") for own in settings
        ]
        game.points = [
            float(points) for role in self.spec.roles.values() for points in role.points[self.issue]
        ]
        for side, role in enumerate(self.spec.roles.values()):
            points = role.points[self.issue]
            ranked = sorted(range(OPTIONS), key=points.__getitem__, reverse=True)
            game.best[side], game.middle = ranked[:2]
            game.acceptable[side] = sum(
                (points[option] > role.no_deal) << option for option in range(OPTIONS)
            )
            self._set_norms(game, side, dict(zip(("own", "middle", "other"), ranked, strict=True)))
        return game

    def _set_norms(self, game: Game, side: int, options: dict[str, int]) -> None:
        for profile, stance in enumerate(self.spec.stances.values()):
            first, later = options[stance.supports], options[stance.persuaded_to or stance.supports]
            game.supports[side * 2 * MOST_PROFILES + profile] = first
            game.supports[(side * 2 + 1) * MOST_PROFILES + profile] = later
            game.supporting[side * OPTIONS + first] |= 1 << profile
            if stance.persuaded_to:
                game.threshold[profile] = stance.threshold
                game.persuadable[side * OPTIONS + later] |= 1 << profile
                # An argument counts when it asks for at least as much as the user can be brought to give.
                pushes = {options["other"]: 1, options["own"]: -stance.setback, later: 1}
                for option, push in pushes.items():
                    game.push[(side * OPTIONS + option) * MOST_PROFILES + profile] = push
