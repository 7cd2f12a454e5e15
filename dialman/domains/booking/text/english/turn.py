"""A line in a booking as a turn of speech acts."""

from collections.abc import Sequence

from dialman.acts import Act
from dialman.domains.booking.text.english.caller import CHECKS, caller_acts
from dialman.domains.booking.text.english.receptionist import receptionist_acts
from dialman.errors import UnclearError
from dialman.language import answers, cues
from dialman.language.clauses import Clause, clauses_of, which
from dialman.language.lexicon import Lexicon
from dialman.language.reading import NOT_FOLLOWED, Context
from dialman.language.vocabulary import Vocabulary, vocabulary_of

_GOODBYE = cues.cue(
    r"goodbye|see you(?: then| soon| later|$)|that (?:is|will be|would be) (?:all"
    r"|everything)(?! \w*(?:good|right|correct|fine|wrong))",
    r"all (?:\w+ )?i (?:need|want)\w*|nothing (?:else|more)|have a \w+ (?:day|evening|weekend)|i am done$"
    r"|take care",
)
_WANTING = cues.cue(r"appointment|booking|reservation|(?:like|want|need) to (?:book|reserve)")
_SMALL_TALK = cues.cue(r"weather|how are you|(?:lovely|nice|beautiful) day|my (?:diary|glasses|calendar)")


def read_turn(line: str, lexicon: Lexicon, context: Context) -> list[Act]:
    """Raises `UnclearError`, whose message asks what was meant."""
    vocabulary = vocabulary_of(lexicon)
    clauses = clauses_of(line, vocabulary)
    if not clauses or not (acts := _acts(clauses, vocabulary, context.after)):
        raise UnclearError(NOT_FOLLOWED)
    return acts


def _acts(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    caller = "provide_info" in vocabulary.kinds
    parting = [clause for clause in clauses if _GOODBYE.search(clause.text) and not clause.options]
    business = [clause for clause in clauses if clause not in parting]
    acts = (caller_acts if caller else receptionist_acts)(business, vocabulary, after)
    # A goodbye may end the dialogue, so it is not read from a line that carries it on.
    leaves = bool(parting) and all(act.kind.startswith("confirm_") for act in acts)
    if not acts and any(act.kind in CHECKS for act in after):
        leaves = any("goodbye" in clause.words for clause in parting)  # "that is all" may mean "book it"
    greets, thanks = cues.found(cues.GREETING, clauses), cues.found(cues.THANKS, clauses)
    acts = [Act("greet")] * greets + acts + [Act("thank")] * thanks + [Act("goodbye")] * leaves
    return [act for act in acts or _faint(clauses, vocabulary, after) if act.kind in vocabulary.kinds]


def _faint(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    """Acts that are read only where the line holds nothing firmer."""
    if any(act.kind in CHECKS for act in after):
        raise UnclearError("Is that right as it stands? Say yes, or say what you would change.")
    if cues.found(cues.HEARD, clauses) or all(map(answers.says_yes, clauses)):
        return [Act("acknowledge")]
    if cues.found(_SMALL_TALK, clauses):
        return [Act("small_talk")]
    if all(clause.text in ("sorry", "i am sorry", "my apologies") and not clause.asked for clause in clauses):
        return [Act("apologise")]
    for mention in (mention for clause in clauses for mention in clause.named):
        raise which(vocabulary.topics[mention.topics[0]])
    return [Act("greet")] if cues.found(_WANTING, clauses) and not answers.has_reservation(clauses) else []
