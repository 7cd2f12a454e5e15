"""A few dialogues in plain Python, with the checks that compiled code leaves out. They find a new domain's mistakes."""

import math
from typing import TYPE_CHECKING, Any

from dialman.core import play
from dialman.core.agent import Scripted, Speech
from dialman.core.chance import Random, below
from dialman.core.domain import Occupant
from dialman.core.play import Match, Position
from dialman.core.rules import NOBODY, Record
from dialman.errors import InputError
from dialman.text import listed
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.core.simple import SimpleScenario

DIALOGUES = 6  # for each side and partner: every second one by the fallback, and the others at random
MOST_ACTS = 20_000


def rehearse(scenario: "SimpleScenario") -> None:
    settings, users = scenario.settled({}), UserSource(scenario.corpus(testing=False))
    for side in (0, 1):
        for profile in range(len(scenario.profiles(1 - side))) or [NOBODY]:
            seats = [Occupant(settings), Occupant(settings, profile)]
            rehearsal = _Rehearsal(scenario, scenario.match(seats[::-1] if side else seats, users, side))
            for seed in range(DIALOGUES):
                rehearsal.play(seed)


class _Rehearsal:
    def __init__(self, scenario: "SimpleScenario", match: Match) -> None:
        self.scenario, self.match = scenario, match
        self.position: Position[Any, Any] = match.new_position()
        self.rows = [scenario.spaces(side, scenario.settled({})).rows for side in (0, 1)]
        self.said = [[scenario.numbers[act] for act in scenario.acts_of(side)] for side in (0, 1)]
        for part in (match.game, match.player, match.partner, *self._records(self.position)):
            if vars(type(part)).get("__annotations__") and "__dataclass_fields__" not in vars(type(part)):
                raise self._mistake(part, "", "has fields, but is no dataclass. Put @dataclass above it.")

    def play(self, seed: int) -> None:
        match, position, choices = self.match, self.position, Random.seeded(seed, 1)
        self._begin(seed)
        for _ in range(MOST_ACTS):
            if position.state.over:
                break
            self._perform(self._speech(choices if seed % 2 else None))
        else:
            problem = (
                f"did not end a dialogue in {MOST_ACTS:,} acts. Give it a deadline that every act nears."
            )
            raise self._mistake(match.game, "play", problem)
        if not math.isfinite(total := match.game.reward(position.state, position.secrets, match.side)):
            raise self._mistake(match.game, "outcome", f"came to {total}. Give a finite number.")

    def _begin(self, seed: int) -> None:
        fresh = self.match.new_position()
        for position in (fresh, self.position):
            position.rng = Random.seeded(seed)
            play.begin(self.match, position, NOBODY)
        for new, used in zip(self._records(fresh), self._records(self.position), strict=True):
            if left := [name for name, value in vars(new).items() if getattr(used, name) != value]:
                problem = (
                    f"keeps {listed(left, 'and')} from the last dialogue. Set every field in start or begin."
                )
                raise self._mistake(new, "", problem)

    def _speech(self, choices: Random | None) -> Speech:
        position, speech = self.position, Speech()
        side = position.state.speaker
        agent, view = self.match.agent(side), play.view_of(position, side)
        if not isinstance(agent, Scripted):
            play.ask_speaker(self.match, position, speech)
            if not speech.size:
                raise self._mistake(agent, "speak", "said nothing. Call say at least once.")
            return speech
        script, memory = agent.script, position.player if side == self.match.side else position.partner
        if not 0 <= (row := script.observe(view, memory)) < self.rows[side]:
            problem = f"gave row {row}, but FEATURES has only the rows 0 to {self.rows[side] - 1}."
            raise self._mistake(script, "observe", problem)
        mask = int(script.allowed(view, memory))
        if not (allowed := [move for move in range(mask.bit_length()) if mask >> move & 1]):
            raise self._mistake(script, "allowed", "allowed no move. A speaker always needs a legal act.")
        if (move := script.fallback(view, memory)) not in allowed:
            names = self.scenario.spaces(side, self.scenario.settled({})).moves
            moves = listed(f"{each} ({names[each]})" for each in allowed)
            raise self._mistake(script, "fallback", f"gave move {move} where it could give only {moves}.")
        script.make(view, memory, allowed[below(choices, len(allowed))] if choices else move, speech)
        return speech

    def _perform(self, speech: Speech) -> None:
        state, scenario = self.position.state, self.scenario
        side = state.speaker
        agent = self.match.agent(side)
        speaker, method = (agent.script, "make") if isinstance(agent, Scripted) else (agent, "speak")
        for numbers in speech.acts():
            if numbers not in self.said[side]:
                act = scenario.acts.get(numbers, f"kind {numbers[0]} about {numbers[1]}")
                raise self._mistake(
                    speaker, method, f"said {act}, which is no act of the {scenario.roles[side]}."
                )
            if not self.match.game.is_legal(state, *numbers):
                raise self._mistake(
                    speaker, method, f"said {scenario.acts[numbers]} where is_legal forbids it."
                )
            play.perform(self.match, self.position, *numbers)
            if state.over or state.speaker != side:
                return

    @staticmethod
    def _records(position: Position[Any, Any]) -> list[Record]:
        return [position.state, *position.secrets, position.player, position.partner]

    def _mistake(self, part: object, method: str, problem: str) -> InputError:
        where = ".".join(filter(None, [type(part).__name__, method]))
        return InputError(f"In the domain {self.scenario.fields.kind}, {where} {problem}")
