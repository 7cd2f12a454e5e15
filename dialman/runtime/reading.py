"""From a person's line to their turn: typed acts, a slip in typing them, or English."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from dialman.acts import LONGEST_LINE, MOST_ACTS_IN_A_TURN, RELEASE_TURN, Act, parse_turn
from dialman.core.dialogue import Dialogue
from dialman.corpus.format import Turn
from dialman.errors import IllegalActError, InputError, UnclearError, UnknownActError
from dialman.language.numbers import NUMBER_WORDS
from dialman.language.reading import Context, Doubt, DoubtError
from dialman.runtime.draft import TurnDraft
from dialman.text import listed, nearest, one_line, quoted

# Act syntax has no use for these, so they mark a line as English even where it starts with an act's name.
_PROSE = re.compile(
    r"""
    \w[?!] | \w\.$ | \w['’]\w
    | (?<![=\w-]) (
        i|me|my|we|us|our|you|your|it|its|that|this|these|those|the|a|an|is|are|was|to|of|for|with|if|but|and
        |not|too|so|about|what|please|thanks|then|declined|denied
        | \d+k | \d+\ [a-z]+  # 90k, 9 hours
    ) (?![=\w-])
    """,
    re.VERBOSE,
)
# Ordinary words that are spelt nearly as an act is.
_LOOKALIKES = re.compile(r"great|green|agree|after|other|later|\w+(ed|ings?|able)")
_LEADS = re.compile(
    r"maybe|perhaps|try|want|need|prefer|suggest|say|keep|make|go|just|only|rather|still|how|no|nope|never"
    r"|ok|okay|yes|yeah|sure|fine|well|hi|hello|hmm+|sorry|actually|definitely|really|very|agreed?|deal"
)

Reader = Callable[[Dialogue, str, Context], list[Act]]
"""Gives the resolved acts for a line of English."""


def yes_or_no(dialogue: Dialogue, line: str) -> bool | None:
    """A bare yes or no, typed as an act or in English."""
    if len(line) > LONGEST_LINE:
        return None
    acts = [str(act) for act in parse_turn(line) if act != RELEASE_TURN]
    if len(acts) == 1 and acts[0] in dialogue.ANSWERS:
        return dialogue.ANSWERS[acts[0]]
    from dialman.language.answers import plain_answer

    return plain_answer(line)


def read_turn(
    dialogue: Dialogue, line: str, context: Context, reader: Reader, *, to_person: bool
) -> tuple[Turn, Dialogue, str | None]:
    """The speaker's turn and the dialogue after it, and what was in doubt.

    A person can make sense of what the reader cannot, so English is never kept from one.
    """
    line = _cleaned(line)
    try:
        return *_turn(dialogue, line, context, reader), None
    except InputError as error:
        unread = str(error) if to_person else None
        doubt = error.doubt if isinstance(error, DoubtError) else None
        if to_person and line and not _is_syntax(dialogue, line):
            sure = doubt.sure if doubt else ()
        elif not (doubt and (sure := dialogue.in_doubt(doubt))):
            raise
    draft = TurnDraft(dialogue, worded=False)
    with suppress(IllegalActError):
        _make_english(draft, [dialogue.resolve(act) for act in sure])
    return draft.finish(line), draft.dialogue, unread


def acts_in(dialogue: Dialogue, line: str, context: Context) -> list[Act]:
    """What the line says, whether or not it may be said now."""
    line = _cleaned(line)
    return _typed_acts(dialogue, line) or english_acts(dialogue, line, context)


def note_on(dialogue: Dialogue, line: str, acts: Sequence[str]) -> str:
    """What the speaker should know of a line that was read as `acts`, if anything."""
    offers = any(Act.parse(act).kind in ("offer", "accept") for act in acts)
    is_english = offers and _typed_acts(dialogue, _cleaned(line)) is None
    return dialogue.scenario.left_out(line, dialogue.speaker) if is_english else ""


def _turn(dialogue: Dialogue, line: str, context: Context, reader: Reader) -> tuple[Turn, Dialogue]:
    typed = _typed_acts(dialogue, line)
    draft = TurnDraft(dialogue, worded=bool(typed))
    if typed:
        make_typed(draft, typed)
    elif context.doubt and (answer := yes_or_no(dialogue, line)) is not None:
        _make_english(draft, [dialogue.resolve(act) for act in _meant(context.doubt, answer)])
        line = context.doubt.line
    else:
        _make_english(draft, reader(dialogue, line, context))
    return draft.finish(None if typed else line), draft.dialogue


def _meant(doubt: Doubt, yes: bool) -> Sequence[Act]:
    """A yes or a no to the reader's question is never one to the partner."""
    if not yes and doubt.otherwise:
        if isinstance(doubt.otherwise, Doubt):
            raise DoubtError(doubt.otherwise)
        return doubt.otherwise
    if not yes:
        raise UnclearError("Then nothing was passed on. What would you like to say?")
    if not doubt.guess:
        raise DoubtError(doubt)
    return doubt.guess


def _is_syntax(dialogue: Dialogue, line: str) -> bool:
    """Whether the line is plainly meant as typed acts."""
    kinds = [act.kind for act in parse_turn(line)]
    begins = "=" in line or any(dialogue.scenario.is_act(kind) for kind in kinds)
    return begins and not _is_prose(dialogue, line.casefold())


def _cleaned(line: str) -> str:
    if len(line) > LONGEST_LINE:
        raise InputError(f"That line is too long. Keep it within {LONGEST_LINE:,} characters.")
    return one_line(line)


def _typed_acts(dialogue: Dialogue, line: str) -> list[Act] | None:
    """The line's resolved acts, or None where it is English."""
    is_act = dialogue.scenario.is_act
    parts = [_rejoined(dialogue, act) for act in parse_turn(line)]
    if not parts and dialogue.CONFIRMS_ITSELF:  # such a dialogue is with the public, who know no acts
        raise UnclearError("Sorry, I did not catch that. Could you say it again?")
    if not parts:
        raise UnclearError(f"Say something, or pass with release_turn. {_advice(dialogue)}")
    prose = _is_prose(dialogue, line.casefold())
    if all(is_act(act.kind) for act in parts):
        try:
            return [dialogue.resolve(act) for act in parts]
        except InputError:
            if not prose:
                raise
    elif not prose and any(_looks_typed(dialogue, act) for act in parts):
        raise _unknown(dialogue, next(act for act in parts if not is_act(act.kind)))
    return None


def _is_prose(dialogue: Dialogue, line: str) -> bool:
    answers = "|".join(dialogue.ANSWERS)
    return bool(_PROSE.search(line) or (answers and re.search(rf"\b({answers})(ed\b| (offer|deal)$)", line)))


def _looks_typed(dialogue: Dialogue, act: Act) -> bool:
    if dialogue.scenario.is_act(act.kind) or "_" in act.kind or "=" in str(act):
        return True
    kinds, topics = dialogue.scenario.lexicon(dialogue.speaker)
    values = {word for topic in topics for option in topic.options for word in option.split("-")}
    if act.kind in values or act.kind.split("-")[0] in NUMBER_WORDS:
        return False  # "project manager" is no slip for reject, nor "thirteen" for threaten
    # With one issue, a word and an option is the very shape of a typed act.
    if len(topics) == 1 and len(act.arguments) == 1 and act.arguments[0].value in topics[0].options:
        return not (_LEADS.fullmatch(act.kind) or act.kind == topics[0].name)
    return bool(nearest(act.kind, kinds, cutoff=0.75)) and not _LOOKALIKES.fullmatch(act.kind)


def _rejoined(dialogue: Dialogue, act: Act) -> Act:
    """`walk away` is `walk_away`."""
    if act.arguments and dialogue.scenario.is_act(joined := f"{act.kind}_{act.arguments[0]}"):
        return Act(joined, act.arguments[1:])
    return act


def _unknown(dialogue: Dialogue, act: Act) -> UnknownActError:
    if "=" in act.kind:  # terms with no act before them
        return UnknownActError(f"An act's name comes first{_advice_on_terms(dialogue, act)}")
    close = []
    for kind in nearest(act.kind, dialogue.completions(None), cutoff=0.6):
        close.append(kind)
        with suppress(InputError):
            close[-1] = str(dialogue.resolve(Act(kind, act.arguments)))
    advice = f"Did you mean {listed(close)}?" if close else _advice(dialogue)
    return UnknownActError(f"There is no act {quoted(act.kind)} here. {advice}")


def _advice_on_terms(dialogue: Dialogue, terms: Act) -> str:
    """The act that keeps the values, or else what is wrong with them as an offer."""
    kinds, fault = dialogue.completions(None), ""
    for kind in sorted(kinds, key=lambda kind: kind != "offer"):
        try:
            meant = dialogue.resolve(Act.parse(f"{kind} {terms}"))
        except InputError as error:
            fault = fault or (f", as in offer {terms}. {error}" if kind == "offer" else "")
        else:
            if not fault:
                return f". Did you mean {meant}?"
    return fault or f". {_advice(dialogue)}"


def _advice(dialogue: Dialogue) -> str:
    return f"You could type {listed(dialogue.examples()[:4])}."


def english_acts(dialogue: Dialogue, line: str, context: Context) -> list[Act]:
    acts = dialogue.scenario.understand(line, dialogue.speaker, context)
    return [dialogue.resolve(act) for act in acts[-MOST_ACTS_IN_A_TURN:]]


def make_typed(draft: TurnDraft, acts: list[Act]) -> None:
    if len(acts) > 1 and acts[-1] == RELEASE_TURN:
        acts = acts[:-1]
    if len(acts) > MOST_ACTS_IN_A_TURN:
        raise IllegalActError(f"A turn has at most {MOST_ACTS_IN_A_TURN} acts. Keep some for the next one.")
    if RELEASE_TURN in acts[:-1]:
        raise IllegalActError("release_turn ends your turn, so nothing can follow it. Leave it out.")
    for act in acts:
        if _was_closed(draft):
            raise IllegalActError(f"{draft.acts[-1]} ends the dialogue, so {act} cannot follow. Choose one.")
        if draft.is_open and (refusal := draft.dialogue.refusal(act)):
            raise IllegalActError(refusal)
        draft.make(act)


def _make_english(draft: TurnDraft, acts: list[Act]) -> None:
    """People say "no" with nothing to reject, and "thanks" after a deal. Such acts are passed over."""
    refusals = []
    for position, act in enumerate(acts):
        if not draft.is_open:
            break
        if refusal := draft.dialogue.refusal(act):
            refusals.append(refusal)
        elif not _is_conditional(draft.dialogue, act, acts[position + 1 :]):
            draft.make(act)
    if draft.acts:
        return
    dialogue = draft.dialogue
    asides = [Act(kind) for kind in dialogue.ASIDES if dialogue.scenario.is_act(kind)]
    if refusals and (not asides or any(act.kind in dialogue.COMMITTING for act in acts)):
        raise IllegalActError(refusals[0])
    draft.make(asides[0] if asides else RELEASE_TURN)


def _is_conditional(dialogue: Dialogue, act: Act, rest: list[Act]) -> bool:
    """Whether `act` would end the dialogue although new terms follow it, as in "ok, but only 9 hours"."""
    if not any(later.arguments and later.kind in dialogue.COMMITTING for later in rest):
        return False
    trial = TurnDraft(dialogue, worded=False)
    trial.make(act)
    return _was_closed(trial)


def _was_closed(draft: TurnDraft) -> bool:
    """Whether the speaker ended the dialogue, rather than the deadline."""
    return draft.dialogue.over and (
        draft.dialogue.deal() is not None or draft.acts[-1].kind in draft.dialogue.LEAVING
    )
