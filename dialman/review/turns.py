"""The turns that a player could make: the stand-in's own, and each that differs from it by one choice."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dialman.acts import MOST_ACTS_IN_A_TURN, RELEASE_TURN, Act
from dialman.core.dialogue import Dialogue
from dialman.policy.agent import NO_MOVE, QAgent
from dialman.text import listed


class Plan(NamedTuple):
    acts: tuple[Act, ...]  # without the closing release_turn, unless that is the whole turn
    reasons: tuple[str, ...] = ()
    opening_move: int = NO_MOVE

    @property
    def line(self) -> str:
        return "; ".join(map(str, self.acts))

    @property
    def reason(self) -> str:
        return " ".join(self.reasons[-2:])

    @property
    def substance(self) -> frozenset[Act]:
        """The same for turns that differ only in order, repetition or courtesies."""
        return frozenset([act for act in self.acts if act.arguments] or self.acts[-1:])

    def beside(self, played: "Plan", words: Callable[[str], str] = str) -> "Plan":
        """Where it only adds to the turn that was played, its reason is what it adds."""
        if not set(played.acts) < set(self.acts):
            return self
        added = dict.fromkeys(words(str(act)) for act in self.acts if act not in played.acts)
        return self._replace(reasons=(f"Add this to your turn: {listed(added, 'and')}.",))


def make(dialogue: Dialogue, acts: Sequence[Act]) -> Dialogue:
    """The dialogue after the speaker's acts. Those that come after the turn's end are dropped."""
    after, side = dialogue.copy(), dialogue.speaker
    for act in acts:
        after.perform(act)
        if act == RELEASE_TURN or after.over or after.speaker != side:
            break
    return after


def policy_plans(dialogue: Dialogue) -> list[Plan]:
    """The first is what the speaker's agent would do."""
    agent = dialogue.match.agent(dialogue.speaker)
    assert isinstance(agent, QAgent)
    found: dict[tuple[Act, ...], Plan] = {}

    def extend(now: Dialogue, plan: Plan, free: bool) -> None:
        if len(plan.acts) > MOST_ACTS_IN_A_TURN:
            return
        if now.over or now.speaker != dialogue.speaker or RELEASE_TURN in plan.acts:
            found.setdefault(plan.acts, plan)
            return
        allowed, (usual, _) = now.allowed(), agent.choose(now.view(now.speaker), now.memory(now.speaker))
        others = [move for move in range(allowed.bit_length()) if allowed >> move & 1 and move != usual]
        for move in [usual, *others] if free else [usual]:
            acts = now.acts_of(move)
            said = tuple(act for act in acts if act != RELEASE_TURN)
            if said or not plan.acts:
                first = plan.opening_move if plan.acts else move
                repeated = said and plan.acts[-len(said) :] == said
                reasons = plan.reasons if repeated else (*plan.reasons, now.reason(move))
                longer = Plan(plan.acts + (said or (RELEASE_TURN,)), reasons, first)
            else:
                longer = plan
            if RELEASE_TURN in acts:
                found.setdefault(longer.acts, longer)
            else:
                extend(make(now, acts), longer, free and move == usual)

    extend(dialogue, Plan(()), True)
    return list(found.values())
