"""Every scenario as a Gymnasium environment. Importing this registers `dialman/SCENARIO-v0`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import gymnasium
except ModuleNotFoundError:
    raise ModuleNotFoundError("dialman.gym needs Gymnasium. Install it with: pip install gymnasium") from None

from dialman.domains.interface import Scenario
from dialman.domains.kernel import NOBODY
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.policy.table import Policy
from dialman.runtime.partners import seat
from dialman.scenarios import load_scenario, scenario_names
from dialman.text import pick
from dialman.training.dialogues import LARGEST_SEED, await_turn, open_dialogue, profile_numbers, world_for
from dialman.users.source import UserSource

MOST_REDRAWS = 1000

Observation = NDArray[np.int64]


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
        against: str | Sequence[str] | Policy = (),
        settings: Mapping[str, str] | None = None,
        corpus: StrPath | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.scenario = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
        self._side = 0 if role is None else self.scenario.side(role)
        self.role = self.scenario.roles[self._side]
        if isinstance(against, Policy):
            seat(against, self.scenario, 1 - self._side)  # refuses one for another role or scenario
            self._rival: Policy | None = against
            self._profiles = [NOBODY]
        else:
            self._rival = None
            names = against.split(",") if isinstance(against, str) else against
            self._profiles = profile_numbers(self.scenario, self._side, names)
        settled = self.scenario.settled(settings or {})
        users = UserSource(str(corpus or self.scenario.corpus(testing=False)))
        self._world = world_for(self.scenario, self._side, settled, users, self._rival)
        self._state, self._playing = self._world.blank(), False
        self._sight = self.scenario.sight(self._side, settled)
        self.features, self.moves = self._sight.features, self._sight.moves
        self._sizes = [len(feature.values) for feature in self.features]
        self._row = self._allowed = 0
        self._earned = 0.0
        self.observation_space = gymnasium.spaces.MultiDiscrete(self._sizes)
        self.action_space: gymnasium.Space[Any] = gymnasium.spaces.Discrete(len(self.moves))
        if render_mode is not None:
            pick(render_mode, ["ansi"], "render mode")
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        profile = int(self.np_random.choice(self._profiles))
        luck = int(self.np_random.integers(LARGEST_SEED))
        # A partner may end a dialogue in its opening turn, but an episode needs at least one step.
        for number in range(MOST_REDRAWS):
            open_dialogue(self._world, self._state, self._side, profile, luck, number)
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
        world, state = self._world, self._state
        replaced = not self._allowed >> int(action) & 1
        world.move(state, world.fallback(state) if replaced else int(action))
        self._listen()
        before, self._earned = self._earned, float(world.reward(state, self._side))
        observation, info = self._seen()
        info["replaced"] = replaced
        if state.over:
            info |= {"agreed": bool(state.agreed), "score": float(world.score(state, self._side))}
        return observation, self._earned - before, not self._playing, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which moves are allowed now, under the name that sb3-contrib's MaskablePPO looks for."""
        return np.array([self._allowed >> move & 1 for move in range(len(self.moves))], bool)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        allowed = [name for name, on in zip(self.moves, self.action_masks(), strict=True) if on]
        lines = [f"{name}: {value}" for name, value in self._sight.describe(self._row).items()]
        return "\n".join(
            [*lines, f"moves: {', '.join(allowed)}" if self._playing else "The dialogue is over."]
        )

    def _listen(self) -> None:
        await_turn(self._world, self._state, self._side, self._rival.table if self._rival else None)
        self._playing = not self._state.over
        # The world shows the speaker's view, which at the end may be the partner's. So the last one stands.
        if self._playing:
            self._row = int(self._world.observe(self._state))
            self._allowed = int(self._world.allowed(self._state))

    def _seen(self) -> tuple[Observation, dict[str, Any]]:
        observation = np.array(np.unravel_index(self._row, self._sizes), np.int64)
        return observation, {"action_mask": self.action_masks().astype(np.int8), "row": self._row}


for _name in scenario_names():
    gymnasium.register(f"dialman/{_name}-v0", "dialman.gym:DialogueEnv", kwargs={"scenario": _name})
gymnasium.register("dialman/custom-v0", "dialman.gym:DialogueEnv")
