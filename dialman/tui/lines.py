"""Styled lines of a given width. Users' text enters the screen here, cleaned and never read as markup."""

import textwrap
from collections.abc import Callable, Iterable

from rich.cells import cell_len, chop_cells
from textual.content import Content

from dialman.text import harmless, one_line

Lines = list[Content]
Drawing = Callable[[int], Lines]
"""Lines for a width, asked for again when the width changes."""

ROOMY = 30  # columns in which wrapped values read well
BLANK = Content()
MUTED = "$foreground-muted"
STRONG = "bold"
GOOD = "$text-success"
WARNING = "$text-warning"
BAD = "$text-error"
ACCENT = "$text-accent"
SIDES = ("$text-primary", "$text-secondary")


def plain(text: str, style: str = "") -> Content:
    return Content.styled(one_line(text), style) if style else Content(one_line(text))


def cell(text: str, width: int, style: str = "") -> Content:
    """Exactly `width` columns."""
    return plain(text, style).truncate(max(width, 1), ellipsis=True, pad=True)


def wrapped(text: str, width: int, hanging: str = "    ") -> list[str]:
    """Line breaks and indents are kept, and an indented line that runs over is indented further."""
    width, lines = max(width, 8), []
    for line in harmless(text).expandtabs(2).split("\n"):
        if cell_len(line) <= width:
            lines.append(line)
            continue
        indent = hanging if line.startswith(" ") else ""
        glued = line.replace(" = ", "\0=\0")  # a name stays on one line with its points
        for piece in textwrap.wrap(glued, width, subsequent_indent=indent, break_on_hyphens=False):
            part = piece.replace("\0", " ")
            # textwrap counts characters, and some are two columns wide.
            lines += [part] if cell_len(part) <= width else chop_cells(part, width)
    return lines


def paragraph(text: str, width: int, style: str = "") -> Lines:
    return [Content.styled(line, style) if style else Content(line) for line in wrapped(text, width)]


def heading(text: str, width: int) -> Content:
    title = plain(text, f"bold {ACCENT}").truncate(width, ellipsis=True)
    return Content.assemble(title, (" " + "─" * width, "$foreground 20%")).truncate(width)


def labelled(pairs: Iterable[tuple[str, str]], width: int, style: str = MUTED) -> Lines:
    """Labels and their values: in two columns where there is room, and otherwise run together."""
    rows = [(one_line(label), value) for label, value in pairs]
    column = max((cell_len(label) for label, _ in rows), default=0)
    if width - column <= min(max((cell_len(value) for _, value in rows), default=0), ROOMY):
        return [line for label, value in rows for line in _run_together(label, value, width, style)]
    return [
        Content.assemble(cell("" if place else label, column, style), " ", part)
        for label, value in rows
        for place, part in enumerate(wrapped(value, width - column - 1))
    ]


def _run_together(label: str, value: str, width: int, style: str) -> Lines:
    first, *rest = wrapped(f" {label}: {one_line(value)}", width + 1, hanging="  ")
    return [Content(first[1:]).stylize(style, 0, len(label) + 1), *(Content(line[1:]) for line in rest)]


def bar(share: float, width: int, style: str) -> Content:
    halves = round(min(max(share, 0), 1) * width * 2)
    return Content.styled(("━" * (halves // 2) + "╸" * (halves % 2)).ljust(width), style)


def spaced(*sections: Lines) -> Lines:
    """The sections that are not empty, with a blank line between each two."""
    return [line for section in sections if section for line in (BLANK, *section)][1:]
