"""Sentences for a negotiation's speech acts: the role's own, else the scenario's, else these defaults."""

import re
from collections.abc import Hashable, Mapping

from dialman.domains.negotiation.spec import Sentences, Spec

ANY_OPTION = "any"
PLACEHOLDERS = ("package", "option", "issue")
PLACEHOLDER = re.compile(r"\{(\w+)\}")

# An elaboration or a rebuttal may follow a rebuttal, so neither says which option it favours.
DEFAULTS: dict[str, Sentences] = {
    "provide_argument": [
        "I think there is a good case for {option}.",
        "With {option}, we would have an agreement that lasts.",
        "I have thought about the {issue}, and I keep coming back to {option}.",
        "If you were in my place, you would argue for {option} too.",
        "We would both know where we stand with {option}.",
        "I could explain {option} to anyone who asked, and they would call it fair.",
        "Settling on {option} would make the rest much easier for me.",
        "In the long run, neither of us would regret {option}.",
    ],
    "elaborate": [
        "I would not press the point if it made no difference.",
        "And that is something I have to live with every day.",
        "It adds up over time, more than you might think.",
        "I have been through this before, so I am not guessing.",
        "That is why the {issue} matters to me.",
        "I would rather say so now than have it come up later.",
    ],
    "rebut_argument": [
        "I see why you say that, but it looks different from my side.",
        "That may be so, but it leaves out what it costs me.",
        "I am not sure that it makes as much difference as you think.",
        "There are other ways to deal with that.",
        "That is only half the story on the {issue}.",
        "I could say much the same for my own position.",
    ],
    "acknowledge": ["I see.", "Okay.", "I hear you.", "Right.", "Understood.", "Mm-hm."],
    "offer": [
        "How about {package}?",
        "I propose {package}.",
        "Could you live with {package}?",
        "Here is my offer: {package}.",
        "What would you say to {package}?",
        "Let's say {package}.",
        "I could agree to {package}.",
        "Suppose we settle on {package}?",
    ],
    "accept": ["Agreed.", "Yes, that works for me.", "All right, I accept.", "Good, let's do that."],
    "reject": [
        "No, I can't agree to that.",
        "That doesn't work for me.",
        "I'm afraid I have to say no.",
        "Sorry, not on those terms.",
        "I'll have to turn that down.",
        "No, that won't do.",
    ],
    "accept_argument": ["That's true.", "You have a point.", "I can't argue with that.", "That makes sense."],
    "reject_argument": [
        "I don't see it that way.",
        "That doesn't convince me.",
        "I don't think that's right.",
        "I'm not persuaded.",
    ],
    "release_turn": ["Go on.", "I'm listening.", "Over to you.", "I have nothing to add for now."],
    "ask_preference": [
        "How much does the {issue} matter to you?",
        "Where do you stand on the {issue}?",
        "How high on your list is the {issue}?",
        "What matters most to you here?",
        "Which of these do you care about most?",
        "What is at the top of your list?",
    ],
    "state_preference": [
        "What matters most to me is the {issue}.",
        "I care about the {issue} more than the rest.",
        "My priority is the {issue}.",
        "At the top of my list is the {issue}.",
        "Some of this matters more to me than the rest.",
    ],
    "ask_reason": ["Why does the {issue} matter so much to you?", "Why do you want that?"],
    "ask_offer": ["What are you asking on the {issue}?", "What do you have in mind?"],
    "ask_concession": ["Can you move on the {issue}?", "Can you do any better?"],
    "state_indifference": ["The {issue} matters little to me.", "I am easy about the {issue}."],
    "cite_alternative": ["I do have somewhere else to go.", "You are not my only option."],
    "threaten": [
        "Unless you move, I will have to leave it.",
        "I need to see some movement, or I'll walk away.",
    ],
    "small_talk": ["It's good to talk this over.", "I'm glad we could meet."],
    "greet": ["Hello.", "Hello, thanks for making the time.", "Hi, good to see you.", "Hi. Shall we start?"],
    "walk_away": [
        "I don't think we will agree, so I'll leave it there.",
        "This is going nowhere. I'm walking away.",
        "I'm better off without a deal. Goodbye.",
    ],
}


class Wording:
    """`about` maps issues to options as the speaker types them, or to "" where only the issue is named."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._roles = list(spec.roles.values())
        self._remembered: dict[Hashable, tuple[tuple[str, ...], dict[str, str]]] = {}

    def sentence(self, side: int, kind: str, about: Mapping[str, str], turn: int) -> str:
        """Counting `turn` up goes through the whole pool before any sentence comes again."""
        sentences, words = self._prepared(side, kind, about)
        template = sentences[turn % len(sentences)]
        text = PLACEHOLDER.sub(lambda match: words[match[1]], template)
        return text[:1].upper() + text[1:] if template.startswith("{") else text

    def pool(self, side: int, kind: str, about: Mapping[str, str]) -> Hashable:
        """A key that is the same for all acts that draw on the same sentences."""
        return self._prepared(side, kind, about)[0]

    def package(self, about: Mapping[str, str]) -> str:
        named = {issue: option for issue, option in about.items() if option}
        if not (self._spec.priorities and named):
            return _joined([self._label(issue, option) for issue, option in named.items()])
        rest = {issue: str(len(self._spec.issues[issue]) - 1 - int(kept)) for issue, kept in named.items()}
        mine, yours = (
            _joined([self._label(issue, units) for issue, units in share.items() if units != "0"]) or "none"
            for share in (named, rest)
        )
        return f"{mine} for me, and {yours} for you"

    def _prepared(
        self, side: int, kind: str, about: Mapping[str, str]
    ) -> tuple[tuple[str, ...], dict[str, str]]:
        """The pool and the words to fill it with. Finding them anew would take a third of a reply's time."""
        key = (side, kind, *about.items())
        if key not in self._remembered:
            words = self._words(about)
            fillable = {name for name in words if words[name]}
            self._remembered[key] = self._sentences(side, kind, about, fillable), words
        return self._remembered[key]

    def _sentences(
        self, side: int, kind: str, about: Mapping[str, str], fillable: set[str]
    ) -> tuple[str, ...]:
        arguments = self._arguments(side, about) if kind == "provide_argument" else []
        for source in (arguments, self._roles[side].wording.get(kind), self._spec.wording.get(kind)):
            if usable := _usable(source or [], fillable, kind):
                return usable
        return _usable(DEFAULTS[kind], fillable, kind) or ("Let me think.",)

    def _arguments(self, side: int, about: Mapping[str, str]) -> Sentences:
        issue, option = next(iter(about.items()), ("", ""))
        pools = self._roles[side].arguments.get(issue, {})
        if pools.get(option) or not pools:
            return pools.get(option, [])
        # A role's reasons for having its way would be nonsense as reasons for its worst option.
        return [] if self._is_worst(side, issue, option) else pools.get(ANY_OPTION, [])

    def _is_worst(self, side: int, issue: str, option: str) -> bool:
        options = self._spec.issues[issue]
        points = self._roles[side].points.get(issue) or range(len(options))
        return option in options and points[options.index(option)] == min(points) < max(points)

    def _words(self, about: Mapping[str, str]) -> dict[str, str]:
        package = self.package(about)
        labels = [self._label(issue, option) for issue, option in about.items() if option]
        issues = [self._spec.labels.get(issue, {}).get(issue) or _spaced(issue) for issue in about]
        option = f"{_joined(labels)} for me" if self._spec.priorities and labels else package
        return {"package": package, "option": option, "issue": _joined(issues)}

    def _label(self, issue: str, option: str) -> str:
        if label := self._spec.labels.get(issue, {}).get(option):
            return label
        subject = _spaced(issue)
        if self._spec.priorities:
            return f"{'no' if option == '0' else option} {subject}"
        if option in ("yes", "no"):
            return subject if option == "yes" else f"no {subject}"
        return f"{_spaced(option)} {subject}" if option[0].isalpha() else f"{subject} at {option}"


def _usable(sentences: Sentences, fillable: set[str], kind: str) -> tuple[str, ...]:
    """The sentences that can be filled in. One about an issue's importance has to name the issue."""
    needed = {"issue"} & fillable if kind in ("ask_preference", "state_preference") else set()
    return tuple(dict.fromkeys(s for s in sentences if needed <= set(PLACEHOLDER.findall(s)) <= fillable))


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[^\W\d])[-_](?=[^\W\d])", " ", name)


def _joined(parts: list[str]) -> str:
    """Unlike `text.listed`, this never cuts a list short: an offer must be said whole."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
