"""The sections that chat and replay show beside the transcript."""

import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from textual.content import Content

from dialman.core.dialogue import Dialogue, Facts, OfferTable
from dialman.corpus.format import Decision
from dialman.runtime.viewer import Viewer
from dialman.text import figure
from dialman.tui.lines import (
    BAD,
    GOOD,
    MUTED,
    STRONG,
    WARNING,
    Lines,
    bar,
    cell,
    heading,
    labelled,
    paragraph,
    plain,
)

NARROWEST_COLUMN = 6


def section(title: str, facts: Facts, width: int) -> Lines:
    return [heading(title, width), *labelled(facts, width)] if facts else []


def offer_table(title: str, offers: OfferTable, width: int) -> Lines:
    """Where it is too wide, words are wrapped or shortened, and then only totals show points. No number is cut."""
    rows = [("", "theirs", "yours", "points"), *offers.rows]
    widths = _fitted([row for row in rows if any(row[1:])], width)
    if sum(widths) + 3 > width and sum(bool(theirs) for _, theirs, *_ in offers.rows) > 1:
        rows = [(name, theirs, yours, "" if theirs else points) for name, theirs, yours, points in rows]
        widths = _fitted([row for row in rows if row[1]], width + 1)
    lines, edge = [heading(title, width)], min(sum(widths) + 3, width)
    for place, (name, theirs, yours, points) in enumerate(rows):
        style = MUTED if not place or not (theirs or points) else "" if theirs else STRONG
        if not theirs:
            lines.append(Content(name + points.rjust(edge - len(name)) * bool(points)).stylize(style))
        elif sum(widths) + 2 + bool(points) <= width:
            folded = (_folded(theirs, widths[1]), _folded(yours, widths[2]))
            for *texts, figures in zip_longest([name], *folded, [points], fillvalue=""):
                row = Content(" ").join(map(cell, texts, widths))
                lines.append((row + figures.rjust(edge - row.cell_length)).stylize(style or "none"))
        elif place:
            terms = [("theirs", theirs), ("yours", yours), *[("points", points)] * bool(points)]
            lines += [plain(name, STRONG), *labelled(terms, width)]
    return [*lines, *labelled(offers.facts, width)]


def _folded(value: str, width: int) -> list[str]:
    """On one line or two."""
    first, *rest = textwrap.wrap(value, width, break_long_words=False) or [""]
    return [_squeezed(line, width) for line in (first, " ".join(rest)) if line]


def _fitted(rows: Sequence[Sequence[str]], width: int) -> list[int]:
    """The columns' widths, as near to fitting as shortening their words can bring them."""
    columns = list(zip(*rows, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    least = [
        max(NARROWEST_COLUMN, *(len(text) * bool(re.match(r"\W*\d", text)) for text in column))
        for column in columns
    ]
    while sum(widths) + 3 > width and (
        spare := [place for place in range(3) if widths[place] > least[place]]
    ):
        widths[max(spare, key=widths.__getitem__)] -= 1
    return widths


def q_values(role: str, decision: Decision, width: int, most: int | None = None) -> Lines:
    """A bar for each allowed move, the best first. The move that was made is always among those shown."""
    known = {move: value for move, value in decision.values.items() if value is not None}
    ranked = sorted(decision.values, key=lambda move: (move not in known, -known.get(move, 0)))
    shown = [
        move for place, move in enumerate(ranked) if place < (most or len(ranked)) or move == decision.move
    ]
    low, high = min(known.values(), default=0), max(known.values(), default=0)
    decimals = 0 if max(-low, high) >= 100 else 1 if max(-low, high) >= 10 else 2
    figures = {move: f"{known[move]:,.{decimals}f}" if move in known else "?" for move in shown}
    digits = max(map(len, figures.values()), default=1)
    names = min(max(map(len, shown), default=1), width - digits - 5)
    lines = [heading(f"{role}'s Q-values", width)]
    if len(ranked) == 1 and not known:
        return [*lines, *paragraph(f"▸{decision.move}, the only move allowed", width)]
    if decision.fallback:
        lines += paragraph(f"Fallback: {decision.move}. It has too little experience here.", width, WARNING)
    for move in shown:
        made = move == decision.move
        # The lowest value keeps a stub of a bar, which tells it from a move with no value.
        share = 0.15 + 0.85 * (known[move] - low) / (high - low or 1) if move in known else 0
        lines.append(
            Content.assemble(
                "▸" if made else " ",
                cell(_squeezed(move, names), names, STRONG if made else ""),
                f" {figures[move]:>{digits}} ",
                bar(
                    1 if known.get(move) == high else share,
                    width - names - digits - 3,
                    GOOD if made else MUTED,
                ),
            )
        )
    if len(shown) < len(ranked):
        lines.append(plain(f"and {len(ranked) - len(shown)} more (F2)", MUTED).pad_left(1))
    elif len(known) < len(ranked):
        lines.append(plain("? too seldom tried", MUTED).pad_left(1))
    return lines


def _squeezed(name: str, width: int) -> str:
    """Long names tend to differ at their ends, so the middle goes."""
    return name if len(name) <= width else f"{name[: width // 2]}…{name[width // 2 + 1 - width :]}"


def decision(who: str, made: Decision, width: int, most: int | None = None) -> list[Lines]:
    """Its Q-values, and the state that it was made in."""
    pairs = [(name.replace("_", " "), value) for name, value in made.state.items()]
    state = [heading(f"{who}'s state", width), *labelled(pairs, width)]
    return [q_values(who, made, width, most), state]


def minds(viewer: Viewer, dialogue: Dialogue, width: int) -> list[Lines]:
    roles = enumerate(dialogue.scenario.roles)
    return [section(f"{role}'s mind", viewer.mind(dialogue, side), width) for side, role in roles]


def withheld(viewer: Viewer, width: int, style: str = MUTED) -> Lines:
    """Why a program's mind is not shown, if it is not."""
    reasons = (viewer.why_no_mind(role) for role in viewer.seats if role not in viewer.people)
    return paragraph(reason, width, style) if (reason := next(filter(None, reasons), None)) else []


def result(dialogue: Dialogue, viewer: Viewer, width: int) -> Lines:
    agreed, roles = dialogue.deal() is not None, dialogue.scenario.roles
    rewards = [
        f"{role} {figure(dialogue.score(side))}"
        for side, role in enumerate(roles)
        if viewer.sees_points(role)
    ]
    return [
        heading("Result", width),
        *paragraph(f"{'✓' if agreed else '✗'} {dialogue.ending()}", width, f"bold {GOOD if agreed else BAD}"),
        *paragraph(f"Score: {', '.join(rewards)}", width),
    ]
