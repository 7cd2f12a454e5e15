"""Better things to say. The sentences are model-written, and the tests check that the reader follows them."""

from typing import NamedTuple

from dialman.acts import Act
from dialman.core.dialogue import Package
from dialman.domains.negotiation.text import typed
from dialman.domains.negotiation.text.scenario import NegotiationScenario


class Saying(NamedTuple):
    sentence: str
    acts: tuple[Act, ...]

    def then(self, other: "Saying") -> "Saying":
        return Saying(f"{self.sentence} {other.sentence}", self.acts + other.acts)


ACCEPT = Saying("All right, I accept.", (Act("accept"),))
LEAVE = Saying("I don't think we will agree, so I'm walking away.", (Act("walk_away"),))
ASK_PRIORITIES = Saying("Before we go on, what matters most to you here?", (Act("ask_preference"),))
ASK_REASON = Saying("Can you tell me why you want that?", (Act("ask_reason"),))
ASK_MOVE = Saying("I have moved, so it is your turn. Can you do any better?", (Act("ask_concession"),))
ASK_OFFER = Saying(
    "Before I move, I would like to hear from you. What would you propose?", (Act("ask_offer"),)
)
ASK_ROOM = Saying("Can you do any better than that?", (Act("ask_concession"),))

OPENING = "I propose {}."
COUNTER = "I'd like to find a deal. How about {}?"
STEP = "I can move a little. How about {}?"
CLOSING = "Let's settle this. I could agree to {}."
SHARED = "We may want the same thing here. How about {}?"


def offer(scenario: NegotiationScenario, terms: Package, template: str) -> Saying:
    words = scenario.wording.names.package(terms)
    return Saying(template.format(words), (typed.spelled(scenario, "offer", terms),))


def trade(scenario: NegotiationScenario, get: Package, give: Package) -> Saying:
    terms = {issue: option for issue in scenario.issues if (option := (get | give).get(issue))}
    if scenario.divides or not (get and give):
        return offer(scenario, terms, "Let's try a trade. How about {}?" if get and give else "How about {}?")
    sentence = f"If you can agree to {scenario.describe(get)}, I can agree to {scenario.describe(give)}."
    return Saying(sentence, (typed.spelled(scenario, "offer", terms),))
