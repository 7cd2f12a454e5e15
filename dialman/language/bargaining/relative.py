"""Options given by their place: "halfway", "the second one", "a lower rent"."""

from collections.abc import Sequence

from dialman.errors import UnclearError
from dialman.language import cues
from dialman.language.clauses import Clause, which
from dialman.language.lexicon import Topic
from dialman.language.thesaurus import ORDINALS
from dialman.language.tokens import number
from dialman.text import listed

_HALFWAY = cues.cue("halfway|(?:let us|we) compromise")
_PLACE = cues.cue(rf"the ({'|'.join(ORDINALS)})(?: one| option| TOPIC|$)")
_UP = cues.cue("higher|more|raise|increase|bigger|longer|(?:go|it|TOPIC|come) up")
_DOWN = cues.cue("lower|less|fewer|reduce|decrease|smaller|shorter|cheaper|(?:go|it|TOPIC|come) down|cut")


def relative(clause: Clause, topics: Sequence[Topic], theirs: dict[str, str]) -> dict[str, str]:
    """The options that the clause points to, for the topics that it could be about."""
    if _HALFWAY.search(clause.text):
        if len(topics) > 1 and not (clause.named or theirs):
            raise UnclearError(f"Halfway on which issue: {listed(topic.name for topic in topics)}?")
        return {topic.name: _halfway(topic, theirs.get(topic.name)) for topic in topics}
    topic, *others = topics
    if others or clause.options:
        return {}
    if place := _PLACE.search(clause.text):
        if ORDINALS[place[1]] >= len(topic.options):
            raise which(topic)
        return {topic.name: topic.options[ORDINALS[place[1]]]}
    step = bool(_UP.search(clause.text)) - bool(_DOWN.search(clause.text))
    asks = cues.PROPOSAL.search(clause.text) or len(clause.words) <= 3
    if step and asks and topic.name in theirs and (scale := _rising(topic)):
        position = scale.index(theirs[topic.name]) + step
        if 0 <= position < len(scale):
            return {topic.name: scale[position]}
    return {}


def _rising(topic: Topic) -> list[str]:
    """The options from least to most, or none where they have no such order."""
    if all(number(option) is not None for option in topic.options):
        return sorted(topic.options, key=float)
    scale = list(topic.options)
    least = ("low", "small", "short")
    return scale if scale[0] in least else scale[::-1] if scale[-1] in least else []


def _halfway(topic: Topic, theirs: str | None) -> str:
    """Between the partner's option and the speaker's best. Failing that, the middle of the scale."""
    options = topic.options
    if theirs and topic.favourite:
        their, own = options.index(theirs), options.index(topic.favourite)
        if abs(own - their) > 1:
            return options[their + int((own - their) / 2)]
    if len(options) % 2:
        return options[len(options) // 2]
    if theirs is None:
        raise which(topic)
    return theirs
