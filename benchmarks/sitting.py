"""Dialogues with a policy in typed acts alone. They are chat's, without its sentences, logs and undoing."""

from dataclasses import dataclass

from dialman.acts import RELEASE_TURN, parse_turn
from dialman.core.dialogue import Setup
from dialman.core.rules import NOBODY
from dialman.policy.table import Policy


@dataclass(eq=False)
class Sitting:
    policy: Policy

    def __post_init__(self):
        self.scenario, self.side = self.policy.scenario, 1 - self.policy.side
        self._match = self.scenario.match([self.policy.occupant] * 2, None)

    def start(self, seed, first=NOBODY):
        """Returns the policy's opening acts, if it opens."""
        self.dialogue = self.scenario.start(self._match, Setup(seed, first))
        return self.turn_of(self.policy)

    def say(self, line):
        """Returns the policy's answer."""
        for typed in [*parse_turn(line), RELEASE_TURN]:
            if self.dialogue.speaker == self.side and not self.dialogue.over:
                self.dialogue.perform(self.dialogue.resolve(typed))
        return self.turn_of(self.policy)

    def turn_of(self, policy):
        dialogue, acts = self.dialogue, []
        while dialogue.speaker == policy.side and not dialogue.over:
            for act in dialogue.acts_of(policy.decide(dialogue)[0]):
                dialogue.perform(act)
                acts.append(act)
        return acts
