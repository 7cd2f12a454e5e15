"""The review screen's text: the coach's words, a move's row, and both sides' points."""

from collections.abc import Iterable

from textual.content import Content

from dialman.review.blocks import Advice, Block, Heading
from dialman.review.debrief import Debrief
from dialman.review.opening import outcome_words
from dialman.review.results import Step, Verdict
from dialman.text import rough
from dialman.tui.lines import (
    BAD,
    BLANK,
    GOOD,
    MUTED,
    STRONG,
    WARNING,
    Lines,
    cell,
    heading,
    paragraph,
    plain,
    spaced,
)

WIDEST_PROSE = 100
VERDICTS: dict[Verdict, tuple[str, str]] = {
    "best": ("✓ best", GOOD),
    "good": ("✓ good", GOOD),
    "inaccuracy": ("? inexact", WARNING),
    "mistake": ("? mistake", BAD),
    "blunder": ("? blunder", f"bold {BAD}"),
    "unsure": ("~ unsure", MUTED),
}


def words_lines(blocks: Iterable[Block], width: int) -> Lines:
    """Headings, paragraphs and advice."""
    lines: Lines = []
    width = min(width, WIDEST_PROSE)
    for block in blocks:
        match block:
            case Heading(text, _):
                lines.append(heading(text, width))
            case Advice(tips):
                for place, tip in enumerate(tips, 1):
                    parts = zip(tip, (STRONG, MUTED, "", GOOD), strict=True)
                    first, *rest = (
                        line for text, style in parts for line in paragraph(text, width - 3, style)
                    )
                    lines += [
                        Content.styled(f"{place}. ", STRONG) + first,
                        *(Content("   ") + line for line in rest),
                        BLANK,
                    ]
            case str():
                lines += [*paragraph(block, width), BLANK]
    return lines[:-1]


def move_line(step: Step, width: int, colour: str) -> Content:
    start = Content(f"{step.turn + 1:>2}{'!' if step.turning_point else ' '}")
    start += cell(step.role if width >= 46 else step.role[:3], 8 if width >= 46 else 3, colour) + " "
    verdict = _verdict(step, roomy=width >= 56)
    return start + cell(step.shown, width - start.cell_length - verdict.cell_length) + verdict


def _verdict(step: Step, roomy: bool) -> Content:
    words, style = VERDICTS[step.judgement.verdict] if step.judgement else ("", "")
    cost = (
        f"-{rough(step.judgement.cost)}"
        if step.judgement and step.judgement.better and not step.judgement.fault
        else ""
    )
    if roomy:
        return Content.styled(f" {words:<10}{cost:>6}", style)
    return Content.styled(f" {words[:2] + cost if cost else words}" if words else "", style)


def stakes_lines(debrief: Debrief, width: int) -> Lines:
    """Where the result lies, both sides' points, and the path of offers."""
    pairs = [pair for options in debrief.points.values() for pair in options.values()]
    pairs += [debrief.no_deal, *(offer.points for offer in debrief.offers)]
    digits = max(len(rough(each)) for pair in pairs for each in pair)
    column = max(min(max(map(len, debrief.roles)), width // 3), digits, 5) + 1

    def row(name: str, cells: tuple[str, str], style: str = "") -> Content:
        figures = "".join(f" {each[: column - 1]:>{column - 1}}" for each in cells)
        return (cell(name, width - 2 * column) + Content(figures)).stylize(style or "none")

    def points(name: str, pair: tuple[float, float], style: str = "") -> Content:
        return row(name, (rough(pair[0]), rough(pair[1])), style)

    better = debrief.unclaimed.package if debrief.unclaimed else {}
    rows = [heading("Both sides' points", width), row("", debrief.roles, MUTED)]
    for issue, options in debrief.points.items():
        rows.append(plain(issue, STRONG))
        for option, pair in options.items():
            agreed = (debrief.deal or {}).get(issue) == option
            mark, style = (
                ("D", STRONG) if agreed else ("*", GOOD) if better.get(issue) == option else ("·", MUTED)
            )
            rows.append(points(f"{mark} {debrief.value(issue, option)}", pair, style))
    offers = [points(f"{offer.turn + 1}. {offer.role}", offer.points) for offer in debrief.offers]
    return spaced(
        paragraph(outcome_words(debrief), width),
        [*rows, points("no deal", debrief.no_deal)],
        offers and [heading("The path of offers", width), *offers],
    )
