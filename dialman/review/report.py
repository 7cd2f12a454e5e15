"""The words of hints, reviews and debriefs, as blocks that text, Markdown and HTML all lay out."""

from collections import Counter
from typing import NamedTuple

from dialman.core.dialogue import Package
from dialman.core.frontier import MOST_PLOTTED
from dialman.review.charts import Chart, frontier_chart, reward_chart
from dialman.review.debrief import Debrief
from dialman.review.results import COSTLY, Hint, Option, Review, Step
from dialman.text import listed, rough

MOST_OPTIONS_SHOWN = 12  # of one issue, in the table of points


class Heading(NamedTuple):
    text: str
    level: int = 2


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    numeric: tuple[int, ...]  # the columns that hold numbers


class Items(NamedTuple):
    lines: list[str]


Block = Heading | Table | Items | Chart | str


def hint_blocks(hint: Hint) -> list[Block]:
    options = [f"{option.shown}  ({worth_words(option)}). {option.reason}" for option in hint.options]
    return [f"Best moves for {hint.role}, against {hint.against}:", Items(options), hint.basis]


def worth_words(option: Option) -> str:
    if option.value is None:
        return "too little experience to judge"
    return f"expect {_interval(option.value, option.margin or 0)}"


def whole_blocks(review: Review, *, said: bool = False) -> list[Block]:
    return review_blocks(review, said=said) + (debrief_blocks(review.debrief) if review.debrief else [])


def review_blocks(review: Review, *, said: bool = False) -> list[Block]:
    """The review without its debrief. `said` adds each turn's sentences to the table of moves."""
    blocks: list[Block] = [
        Heading(f"{review.title}: review for {review.role}", 1),
        overview(review),
        Heading("Expected reward"),
        reward_chart(review),
        Heading("Turning points"),
        Items([comment(review, step) for step in review.turning_points])
        if review.turning_points
        else "None: no one turn changed the outlook much.",
    ]
    others = [
        comment(review, step)
        for step in review.steps
        if step.judgement and step.judgement.better and not step.turning_point
    ]
    if others:
        blocks += [Heading("Other costly moves"), Items(others)]
    columns = ["Turn", "Role", "Move", "Expected", "Cost", "Verdict", "Said"]
    rows = [[*_cells(step), step.text] for step in review.steps]
    shown = len(columns) if said else -1
    return [
        *blocks,
        Heading("Moves"),
        Table(columns[:shown], [row[:shown] for row in rows], (0, 3, 4)),
        review.basis,
    ]


def overview(review: Review) -> str:
    verdicts = Counter(step.judgement.verdict for step in review.steps if step.judgement)
    plural = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
    costly = [
        f"{n} {verdict if n == 1 else plural[verdict]}" for verdict in COSTLY if (n := verdicts[verdict])
    ]
    unsure = f", with too little experience to judge {verdicts['unsure']}" if verdicts["unsure"] else ""
    turns = f"{verdicts.total()} turn{'s' * (verdicts.total() != 1)}"
    start = f"at the start, good play could expect {rough(review.opening)}"
    scored = start.capitalize() if review.score is None else f"The score is {rough(review.score)}; {start}"
    return (
        f"{review.ending} {scored} against {review.against}. "
        f"In {turns}, {review.role} made {listed(costly, 'and') if costly else 'no costly move'}{unsure}."
    )


def comment(review: Review, step: Step) -> str:
    """What a reader should know of one turn, in a sentence or three."""
    start, judged = f"Turn {step.turn + 1}, {step.role}: {step.shown}.", step.judgement
    if judged is None:
        outlook = f"{rough(step.expected - step.swing)} to {rough(step.expected)}"
        if outlook == f"{rough(step.expected)} to {rough(step.expected)}":
            return f"{start} This left {review.role}'s expected reward at {rough(step.expected)}."
        moved = "raised" if step.swing > 0 else "lowered"
        return f"{start} This {moved} {review.role}'s expected reward from {outlook}."
    cost = _interval(judged.cost, judged.margin)
    if judged.better:
        better = judged.better
        article = "An" if judged.verdict == "inaccuracy" else "A"
        return (
            f"{start} {article} {judged.verdict}, which cost {cost}. "
            f"Better: {better.shown} ({worth_words(better)}). {better.reason}"
        )
    if judged.verdict == "unsure":
        return f"{start} There is too little experience to judge it: it cost {cost}."
    if judged.verdict == "good":
        return f"{start} A good move, within {rough(judged.cost)} of the best found."
    return f"{start} No better move was found."


def _cells(step: Step) -> list[str]:
    judged = step.judgement
    verdict = [_interval(judged.cost, judged.margin), judged.verdict] if judged else ["", ""]
    return [str(step.turn + 1), step.role, step.shown, rough(step.expected), *verdict]


def _interval(value: float, margin: float) -> str:
    return rough(value) if rough(margin) == "0" else f"{rough(value)} ± {rough(margin)}"


def debrief_blocks(debrief: Debrief) -> list[Block]:
    me, other = debrief.roles
    points = [
        [issue, debrief.value(issue, option), rough(mine), rough(theirs), _marks(debrief, issue, option)]
        for issue, options in debrief.points.items()
        for position, (option, (mine, theirs)) in enumerate(options.items())
        if position < MOST_OPTIONS_SHOWN or _marks(debrief, issue, option)
    ]
    points.append(["no deal", "", *map(rough, debrief.no_deal), ""])
    offers = [
        [str(offer.turn + 1), offer.role, debrief.describe(offer.package), *map(rough, offer.points)]
        for offer in debrief.offers
    ]
    thinned = "" if debrief.count <= MOST_PLOTTED else " Those that lie close together share a dot."
    blocks: list[Block] = [
        Heading("Debrief"),
        f"{result_words(debrief)} {unclaimed_words(debrief)}",
        frontier_chart(debrief),
        f"There are {debrief.count:,} packages.{thinned} "
        "On the frontier, one side gains only if the other loses.",
        Heading("Both sides' points"),
        Table(["Issue", "Option", me, other, ""], points, (2, 3)),
    ]
    if offers:
        blocks += [
            Heading("The path of offers"),
            Table(["Turn", "From", "Offer", me, other], offers, (0, 3, 4)),
        ]
    return blocks


def _marks(debrief: Debrief, issue: str, option: str) -> str:
    if debrief.deal and debrief.deal[issue] == option:
        return "deal"
    return "better" if debrief.unclaimed and debrief.unclaimed.package[issue] == option else ""


def package_words(package: Package) -> str:
    return " ".join(f"{issue}={option}" for issue, option in package.items())


def result_words(debrief: Debrief) -> str:
    (me, other), (mine, theirs) = debrief.roles, map(rough, debrief.result)
    if debrief.deal is None:
        return f"With no deal, {me} has {mine} points and {other} {theirs}."
    losers = [
        role
        for role, *both in zip(debrief.roles, debrief.result, debrief.no_deal, strict=True)
        if both[0] < both[1]
    ]
    worse = f" For {listed(losers, 'and')}, no deal would have been worth more." if losers else ""
    return (
        f"The deal ({debrief.describe(debrief.deal)}) gives {me} {mine} points and {other} {theirs}.{worse}"
    )


def unclaimed_words(debrief: Debrief) -> str:
    left = debrief.unclaimed
    if left is None:
        return "No value was left unclaimed: no package gives one side more without giving the other less."
    changes = [
        f"{issue} from {debrief.value(issue, old)} to {debrief.value(issue, new)}"
        for issue, (old, new) in left.changes.items()
    ]
    trade = f"Moving {listed(changes, 'and')}" if changes else f"Agreeing on {debrief.describe(left.package)}"
    gains = [
        f"{role} {rough(gain)} more" if gain else f"{role} the same"
        for role, gain in zip(debrief.roles, left.gains, strict=True)
    ]
    return f"Value left unclaimed: {rough(left.value)}. {trade} would have given {listed(gains, 'and')}."
