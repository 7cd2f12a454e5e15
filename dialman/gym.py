"""Every scenario as a Gymnasium environment. Importing this registers `dialman/SCENARIO-v0`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import gymnasium
except ModuleNotFoundError:
    raise ModuleNotFoundError("dialman.gym needs Gymnasium. Install it with: pip install gymnasium") from None

from dialman.core.agent import Speech
from dialman.core.chance import LARGEST_SEED, reseed
from dialman.core.domain import Scenario
from dialman.core.play import begin, play, view_of
from dialman.core.rules import NOBODY
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.policy.contestants import Partners, contestants
from dialman.scenarios import load_scenario, scenario_names
from dialman.text import quoted
from dialman.training.matches import learners_matches
from dialman.users.source import UserSource

MOST_REDRAWS = 1000

Observation = NDArray[np.int64]


class RenderModeError(InputError, TypeError):
    """Stable-Baselines3 asks for pictures, and does without them only after a `TypeError`."""


class DialogueEnv(gymnasium.Env[Observation, int]):
    """One role's side of a dialogue, on the rules, features and rewards that `dialman train` uses.

    An observation holds a value for each of `features`, and an action is a place in `moves`. A step makes one
    move and lets the partner answer. The deadline is a rule with a reward of its own, so it terminates an
    episode and never truncates one.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium declares it so)

    def __init__(
        self,
        scenario: StrPath | Scenario,
        role: str | None = None,
        against: Partners = (),
        settings: Mapping[str, str] | None = None,
        corpus: StrPath | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.scenario = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
        self._side = 0 if role is None else self.scenario.side(role)
        self.role = self.scenario.roles[self._side]
        partners, settled = (
            contestants(against, self.scenario, 1 - self._side),
            self.scenario.settled(settings or {}),
        )
        users = UserSource(str(corpus or self.scenario.corpus(testing=False)))
        self._matches = learners_matches(self.scenario, self._side, settled, partners, users)
        self._script, self._speech = self.scenario.script(self._side, settled), Speech()
        self._match, self._position, self._playing = self._matches[0], self._matches[0].new_position(), False
        self._spaces = self.scenario.spaces(self._side, settled)
        self.features, self.moves = self._spaces.features, self._spaces.moves
        self._sizes = [len(feature.values) for feature in self.features]
        self._row = self._allowed = 0
        self._earned = 0.0
        self.observation_space = gymnasium.spaces.MultiDiscrete(self._sizes)
        self.action_space: gymnasium.Space[Any] = gymnasium.spaces.Discrete(len(self.moves))
        if render_mode not in (None, "ansi"):
            raise RenderModeError(f"There is no render mode {quoted(str(render_mode))}. Choose ansi.")
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._match = self._matches[self.np_random.choice(len(self._matches))]
        self._position, drawn = self._match.new_position(), int(self.np_random.integers(LARGEST_SEED))
        # A partner may end a dialogue in its opening turn, but an episode needs at least one step.
        for number in range(MOST_REDRAWS):
            reseed(self._position.rng, drawn, number)
            begin(self._match, self._position, NOBODY)
            self._listen()
            if self._playing:
                self._earned = 0.0
                return self._seen()
        raise InputError(f"The partner ends every dialogue before the {self.role} speaks. Choose another.")

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A masked action is replaced by the domain's fallback move, and `info["replaced"]` says so."""
        if not self._playing:
            raise gymnasium.error.ResetNeeded("No dialogue is in progress. Call reset() first.")
        if not self.action_space.contains(action):
            raise InputError(f"An action is a whole number from 0 to {len(self.moves) - 1}, not {action!r}.")
        game, state, secrets = self._match.game, self._position.state, self._position.secrets
        view, memory = view_of(self._position, self._side), self._position.player
        replaced = not self._allowed >> int(action) & 1
        move = self._script.fallback(view, memory) if replaced else int(action)
        self._script.make(view, memory, move, self._speech)
        self._listen()
        before, self._earned = self._earned, float(game.reward(state, secrets, self._side))
        observation, info = self._seen()
        info["replaced"] = replaced
        if state.over:
            info |= {"agreed": bool(state.agreed), "score": float(game.score(state, secrets, self._side))}
        return observation, self._earned - before, not self._playing, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which moves are allowed now, under the name that sb3-contrib's MaskablePPO looks for."""
        return np.array([self._allowed >> move & 1 for move in range(len(self.moves))], bool)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        allowed = self._spaces.named(self._allowed)
        lines = [f"{name}: {value}" for name, value in self._spaces.describe(self._row).items()]
        return "\n".join(
            [*lines, f"moves: {', '.join(allowed)}" if self._playing else "The dialogue is over."]
        )

    def _listen(self) -> None:
        play(self._match, self._position, self._speech)
        self._playing = not self._position.state.over
        # A script observes only when its side is to speak, so at the end the last observation stands.
        if self._playing:
            view, memory = view_of(self._position, self._side), self._position.player
            self._row = int(self._script.observe(view, memory))
            self._allowed = int(self._script.allowed(view, memory))

    def _seen(self) -> tuple[Observation, dict[str, Any]]:
        observation = np.array(np.unravel_index(self._row, self._sizes), np.int64)
        return observation, {"action_mask": self.action_masks().astype(np.int8), "row": self._row}


for _name in scenario_names():
    gymnasium.register(f"dialman/{_name}-v0", "dialman.gym:DialogueEnv", kwargs={"scenario": _name})
gymnasium.register("dialman/custom-v0", "dialman.gym:DialogueEnv")
