"""The negotiating table: what each speech act does to it, for one issue or several.

A package is one whole number with a bit field for each issue, holding the option's position plus one, or 0
where the issue is not named. An act is a kind and what it is `about`: an offer's package, an argument's
package of one issue, or for a question or a statement the issue's position plus one (0 is about none in particular).
"""

from dataclasses import dataclass

from dialman.core.chance import Random, below
from dialman.core.game import clear_state
from dialman.core.rules import NOBODY, Record, ints, rule
from dialman.core.solvable import ClockedState

MOST_ISSUES = 20
MOST_OPTIONS = 1_000  # of all issues together
NO_LIMIT = 1 << 30
PARTIES = 3  # whose an offer or an argument can be: nobody's, or a side's
MOST_ARGUMENTS_IN_A_TURN = 2

KINDS = (
    "provide_argument",
    "elaborate",
    "rebut_argument",
    "acknowledge",
    "offer",
    "accept",
    "reject",
    "release_turn",
    "ask_preference",
    "state_preference",
    "greet",
    "walk_away",
    "ask_reason",
    "ask_offer",
    "ask_concession",
    "state_indifference",
    "cite_alternative",
    "threaten",
    "small_talk",
)
ARGUE, ELABORATE, REBUT, ACKNOWLEDGE, OFFER, ACCEPT, REJECT, RELEASE, ASK, STATE, GREET, WALK_AWAY = range(12)
ASK_REASON, ASK_OFFER, ASK_CONCESSION, INDIFFERENT, CITE_ALTERNATIVE, THREATEN, SMALL_TALK = range(12, 19)
OR = len(KINDS)  # no act of its own: it adds a package to choose from to the offer just made
PAPER_KINDS = 8  # the first eight are the paper's


@dataclass
class Terms(Record):
    """What both sides know of a scenario, and never changes."""

    issues: int = 0
    options: list[int] = ints(MOST_ISSUES)
    shift: list[int] = ints(MOST_ISSUES)
    field: list[int] = ints(MOST_ISSUES)  # the issue's bits, in place
    act_limit: int = 0
    turn_limit: int = 0  # of both sides together
    act_cost: float = 0.0


@dataclass
class Table(ClockedState):
    """`clock` counts acts towards the deadline; `acts` also counts the release that closes a deal."""

    turns: int = 0  # finished, by both sides together
    turn_acts: int = 0
    turn_arguments: int = 0  # elaborations and rebuttals count too
    turn_offered: bool = False
    last_answer: bool = False  # time is up, and the speaker's next act ends the dialogue
    walked_away: bool = False
    offer_by: int = NOBODY
    offer: int = 0
    settled: int = 0  # the accepted offers so far; the deal, once `agreed`
    argument_by: int = NOBODY
    argument: int = 0
    rejected_by: int = NOBODY
    rejected: int = 0


@rule
def option_of(terms: Terms, package: int, issue: int) -> int:
    """The option's position, or -1 where the package does not name the issue."""
    return ((package & terms.field[issue]) >> terms.shift[issue]) - 1


@rule
def with_option(terms: Terms, package: int, issue: int, option: int) -> int:
    return (package & ~terms.field[issue]) | ((option + 1) << terms.shift[issue])


@rule
def merged(terms: Terms, older: int, newer: int) -> int:
    """`newer`, with the options of `older` for the issues that it leaves out."""
    for issue in range(terms.issues):
        if not newer & terms.field[issue]:
            newer |= older & terms.field[issue]
    return newer


@rule
def fields_of(terms: Terms, package: int) -> int:
    """All the bits of the issues that the package names."""
    fields = 0
    for issue in range(terms.issues):
        fields |= terms.field[issue] if package & terms.field[issue] else 0
    return fields


@rule
def is_whole(terms: Terms, package: int) -> bool:
    named = 0
    for issue in range(terms.issues):
        named += (package & terms.field[issue]) != 0
    return named == terms.issues


@rule
def clear_table(table: Table, rng: Random, first: int) -> None:
    clear_state(table, below(rng, 2) if first == NOBODY else first)
    table.turn_offered = table.last_answer = table.walked_away = False
    table.clock = table.turns = table.turn_acts = table.turn_arguments = 0
    table.offer = table.settled = table.argument = table.rejected = 0
    table.offer_by = table.argument_by = table.rejected_by = NOBODY


@rule
def coherent_kinds(table: Table) -> int:
    """A bit for each kind of act that the speaker has something to make it about."""
    partner = 1 - table.speaker
    their_argument = table.argument_by == partner
    answerable = their_argument | (table.offer_by == partner)
    return (
        ~(1 << ELABORATE | 1 << REBUT | 1 << ACCEPT | 1 << REJECT)
        | (table.argument_by == table.speaker) << ELABORATE
        | their_argument << REBUT
        | answerable << ACCEPT
        | answerable << REJECT
    )


@rule
def is_coherent(table: Table, kind: int) -> bool:
    return (coherent_kinds(table) >> kind) & 1 == 1


@rule
def perform(terms: Terms, table: Table, kind: int, about: int) -> None:
    """Make one act for the speaker. An incoherent act takes time and changes nothing else."""
    side = table.speaker
    table.acts += 1
    table.clock += 1
    table.turn_acts += 1
    if kind == RELEASE:
        table.speaker = 1 - side
        table.turns += 1
        table.turn_acts = table.turn_arguments = 0
        table.turn_offered = False
    elif not is_coherent(table, kind):
        table.incoherent[side] += 1
    elif kind == OFFER:
        # Offers made in one breath add up; otherwise the new one replaces the old.
        table.offer = merged(terms, table.offer if table.turn_offered else 0, about)
        table.offer_by = side
        table.turn_offered = True
    elif kind <= REBUT:
        table.argument = about if kind == ARGUE else table.argument
        table.argument_by = side
        table.turn_arguments += 1
    elif kind == WALK_AWAY:
        table.over = table.walked_away = True
    elif table.offer_by == 1 - side and ACCEPT <= kind <= REJECT:
        table.offer_by = NOBODY
        if kind == REJECT:
            table.rejected_by = side
            table.rejected = table.offer
        else:
            table.settled = merged(terms, table.settled, table.offer)
            table.over = table.agreed = is_whole(terms, table.settled)
            table.acts += table.agreed
    if table.last_answer:
        table.over = True
    elif not table.over and (table.clock >= terms.act_limit or table.turns >= terms.turn_limit):
        # A side that has just ended its turn without answering the offer has had its chance.
        waiting = table.offer_by == side or (table.offer_by != NOBODY and kind != RELEASE)
        table.last_answer = waiting and is_whole(terms, table.offer | table.settled)
        table.over = not table.last_answer
        if table.last_answer and table.speaker == table.offer_by:
            table.speaker = 1 - table.offer_by
            table.turn_acts = table.turn_arguments = 0
            table.turn_offered = False
