"""A negotiator's line as a turn of speech acts."""

from collections.abc import Sequence

from dialman.acts import Act, Argument
from dialman.errors import UnclearError
from dialman.language import answers, cues
from dialman.language.bargaining import talk
from dialman.language.bargaining.shares import shares_in
from dialman.language.bargaining.terms import Term, terms_in
from dialman.language.bargaining.verdict import verdict
from dialman.language.clauses import Clause, which
from dialman.language.vocabulary import Vocabulary


def read_turn(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    theirs = _their_offer(after, vocabulary)
    asked = [word for act in after if act.kind == "ask_preference" for _, word in act.arguments]
    for mention in (mention for clause in clauses for mention in clause.options):
        mention.narrow(asked)
    divided = any(topic.divided for topic in vocabulary.topics.values())
    terms = shares_in(clauses, vocabulary) if divided else terms_in(clauses, vocabulary, theirs)
    offer = _package(terms.proposed, vocabulary, theirs)
    if not offer and "walk_away" in vocabulary.kinds and talk.leaves(clauses):
        return [Act("walk_away")]

    if not offer and (reply := talk.reply_to_question(clauses, vocabulary, after)):
        return reply

    argued = any(act.kind in ("provide_argument", "elaborate", "rebut_argument") for act in after)
    rebuts = argued and talk.rebuts(clauses)
    answer, offer = verdict(clauses, terms, offer, theirs, whole=len(theirs) == len(vocabulary.topics))
    if answer == "reject" and rebuts and not (terms.refused or any(map(answers.says_no, clauses))):
        answer = None  # "that is nonsense" answers the argument
    if answer == "accept" and after and not theirs and all(map(answers.is_weak, clauses)):
        answer = "acknowledge"

    acts = [Act("greet")] * cues.found(cues.GREETING, clauses)
    acts += [Act(answer)] if answer else []
    acts += [Act("rebut_argument")] * rebuts
    acts += talk.priorities(clauses, terms) + talk.arguments(clauses, terms, vocabulary, theirs)
    if offer:
        pairs = (Argument(name, offer[name]) for name in vocabulary.topics if name in offer)
        acts.append(Act("offer", tuple(pairs)))
    acts = [act for act in [*acts, *talk.questions(clauses, terms)] if act.kind in vocabulary.kinds]
    return list(dict.fromkeys(acts)) or _faint(clauses, vocabulary, theirs)


def _their_offer(after: Sequence[Act], vocabulary: Vocabulary) -> dict[str, str]:
    """The partner's offer in the speaker's terms."""
    offer = {}
    for name, option in (argument for act in after if act.kind == "offer" for argument in act.arguments):
        for topic in vocabulary.topics.values():
            if name in ("", topic.name) and option in topic.options:
                offer[topic.name] = (
                    topic.options[-1 - topic.options.index(option)] if topic.divided else option
                )
                break
    return offer


def _package(proposed: Sequence[Term], vocabulary: Vocabulary, theirs: dict[str, str]) -> dict[str, str]:
    """One option for each issue. Of two, the later counts, unless it only repeats the partner's."""
    chosen: dict[str, Term] = {}
    for term in proposed:
        earlier = chosen.get(term.topic)
        if earlier and earlier.option != term.option:
            if earlier.clause is term.clause and ("or" in term.clause.words or len(term.clause.words) == 2):
                raise which(vocabulary.topics[term.topic], [earlier.option, term.option])
            if theirs.get(term.topic) == term.option:
                continue
        chosen[term.topic] = term
    return {name: term.option for name, term in chosen.items()}


def _faint(clauses: Sequence[Clause], vocabulary: Vocabulary, theirs: dict[str, str]) -> list[Act]:
    """Acts that are read only where the line holds nothing firmer."""
    if talk.elaborates(clauses):
        return [Act("elaborate")]
    if theirs and any(map(answers.says_yes, clauses)):
        raise UnclearError("Do you accept the offer as it stands? Say yes, or say what you would change.")
    if cues.found(cues.HEARD, clauses) or all(map(answers.is_courtesy, clauses)):
        return [Act("acknowledge")]
    if familiar := talk.familiar_argument(clauses, vocabulary):
        return familiar
    for mention in (mention for clause in clauses for mention in clause.named):
        raise which(vocabulary.topics[mention.topics[0]])
    return []
