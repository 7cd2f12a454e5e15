"""The words of hints and of a review's figures, as blocks that text, Markdown and HTML all lay out."""

from collections import Counter

from dialman.core.dialogue import Package
from dialman.core.frontier import MOST_PLOTTED
from dialman.review.blocks import Block, Folded, Heading, Items, Table
from dialman.review.charts import reward_chart
from dialman.review.debrief import Debrief
from dialman.review.opening import feedback_blocks, offers_blocks
from dialman.review.results import COSTLY, FirstLook, Hint, Option, Review, Step
from dialman.text import counted, listed, rough

MOST_OPTIONS_SHOWN = 12  # of one issue, in the table of points


def hint_blocks(hint: Hint, *, figures: bool = False) -> list[Block]:
    """Someone who writes English is given the figures only on asking."""
    if hint.in_english and not figures:
        return [hint_heading(hint), Items([f"{option.shown} {option.reason}" for option in hint.options])]
    options = [f"{option.shown}  ({worth_words(option)}). {option.reason}" for option in hint.options]
    return [hint_heading(hint, figures=True), Items(options), hint.basis]


def hint_heading(hint: Hint, *, figures: bool = False) -> str:
    if figures:
        return f"Best moves for {hint.role}, against {hint.against}:"
    return f"{'At first sight, you' if hint.provisional else 'You'} could say, the best first:"


def worth_words(option: Option) -> str:
    if option.value is None:
        return "too little experience to judge"
    return f"expect {_interval(option.value, option.margin or 0)}"


def review_blocks(look: FirstLook, *, figures: bool, said: bool = False) -> list[Block]:
    """A review or its first look. `said` adds each turn's sentences to the table of moves."""
    blocks = [Heading(f"{look.title}: review for {look.role}", 1), *feedback_blocks(look)]
    blocks += offers_blocks(look.debrief) if look.debrief else []
    folded = _moves_blocks(look, said) if isinstance(look, Review) else []
    folded += _points_blocks(look.debrief) if look.debrief else []
    return [*blocks, Folded("Figures and intervals", folded)] if figures and folded else blocks


def _moves_blocks(review: Review, said: bool) -> list[Block]:
    blocks: list[Block] = [
        overview(review),
        Heading("Expected reward"),
        f"It began at {rough(review.opening)} and ended at {rough(review.expected[-1])}. "
        f"It was never above {rough(max(review.expected))} or below {rough(min(review.expected))}.",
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
    turns = counted(verdicts.total(), "turn")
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
    if (better := judged.better) and judged.fault:
        return (
            f"{start} An inaccuracy: {judged.fault.lower()}. By itself it cost {cost}. "
            f"Better: {better.shown}{'.' * (not better.sentence)} {better.reason}"
        )
    if better:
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


def _points_blocks(debrief: Debrief) -> list[Block]:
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
    thinned = (
        "" if debrief.count <= MOST_PLOTTED or debrief.haggle else " In the chart, close ones share a dot."
    )
    blocks: list[Block] = [
        Heading("Both sides' points"),
        f"There are {debrief.count:,} packages.{thinned}",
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
