"""Better things to say. The sentences are model-written, and the tests check that the reader follows them."""

from typing import NamedTuple

from dialman.acts import Act
from dialman.core.dialogue import Package
from dialman.domains.negotiation.text import typed
from dialman.domains.negotiation.text.scenario import NegotiationScenario


class Saying(NamedTuple):
    sentence: str
    acts: tuple[Act, ...]


ACCEPT = Saying("All right, I accept.", (Act("accept"),))
LEAVE = Saying("I don't think we will agree, so I'm walking away.", (Act("walk_away"),))
ASK_PRIORITIES = Saying("Before we go on, what matters most to you here?", (Act("ask_preference"),))
ASK_REASON = Saying("Can you tell me why you want that?", (Act("ask_reason"),))
ASK_MOVE = Saying("Now I need something from you. Can you do any better?", (Act("ask_concession"),))
ASK_OFFER = Saying(
    "Before I move, I would like to hear from you. What would you propose?", (Act("ask_offer"),)
)
ASK_ROOM = Saying("Can you do any better than that?", (Act("ask_concession"),))
ASK_CALMLY = Saying("We are a long way apart. Can you tell me why you want that?", (Act("ask_reason"),))

# What leads up to an offer.
OPENING = "Here is where I would start."
COUNTER = "I'd like to find a deal."
STEP = "I'll take a step towards you."
CLOSING = "Let's settle this."
SHARED = "We may want the same thing here."
REFUSING = "No, that doesn't work for me."
DODGE = "Let's talk about what is fair."
BUDGING = "Here is an idea."
FOR_NOW = "This is where I am for now."
STANDING = "I will keep my word."
TRADE = "Let's try a trade."


def offer(scenario: NegotiationScenario, terms: Package, lead: str) -> Saying:
    """Of divided units, `terms` has every issue."""
    terms = {issue: terms[issue] for issue in scenario.issues if issue in terms}
    proposal = f"How about {scenario.wording.names.package(terms)}?"
    if scenario.divides and (kept := {issue: units for issue, units in terms.items() if units != "0"}):
        proposal = f"What if I take {scenario.describe(kept)}, and you get the rest?"
    return Saying(f"{lead} {proposal}", (typed.spelled(scenario, "offer", terms),))


def trade(scenario: NegotiationScenario, package: Package, get: Package, give: Package) -> Saying:
    """`package` is the whole deal after the trade."""
    terms = {issue: option for issue, option in package.items() if issue in get | give or scenario.divides}
    saying = offer(scenario, terms, TRADE if get and give else COUNTER)
    if scenario.divides or not (get and give):
        return saying
    swap = f"I could agree to {scenario.describe(give)} in return for {scenario.describe(get)}."
    return saying._replace(sentence=swap)
