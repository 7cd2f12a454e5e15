"""Styled lines of a given width. Users' text enters the screen here, cleaned and never read as markup."""

import textwrap
from collections.abc import Callable, Iterable

from rich.cells import cell_len, chop_cells
from textual.content import Content

from dialman.text import harmless, one_line

Lines = list[Content]
Drawing = Callable[[int], Lines]
"""Lines for a width, asked for again when the width changes."""

BLANK = Content()
MUTED = "$text-muted"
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


def wrapped(text: str, width: int) -> list[str]:
    """Line breaks and indents are kept, and an indented line that runs over is indented further."""
    width, lines = max(width, 8), []
    for line in harmless(text).expandtabs(2).split("\n"):
        if cell_len(line) <= width:
            lines.append(line)
            continue
        hanging = "    " if line.startswith(" ") else ""
        for part in textwrap.wrap(line, width, subsequent_indent=hanging, break_on_hyphens=False):
            # textwrap counts characters, and some are two columns wide.
            lines += [part] if cell_len(part) <= width else chop_cells(part, width)
    return lines


def paragraph(text: str, width: int, style: str = "") -> Lines:
    return [Content.styled(line, style) if style else Content(line) for line in wrapped(text, width)]


def heading(text: str, width: int) -> Content:
    title = plain(text, f"bold {ACCENT}").truncate(width, ellipsis=True)
    return Content.assemble(title, (" " + "─" * width, "$foreground 20%")).truncate(width)


def labelled(pairs: Iterable[tuple[str, str]], width: int, style: str = MUTED, share: float = 0.5) -> Lines:
    """Labels in a column of at most `share` of the width, with their values wrapped beside them."""
    rows = [(one_line(label), value) for label, value in pairs]
    column = min(max((cell_len(label) for label, _ in rows), default=0), int(width * share))
    lines = []
    for label, value in rows:
        if cell_len(label) > column:
            lines += paragraph(label, width, style)
            label = ""
        for part in wrapped(value, width - column - 1):
            lines.append(Content.assemble(cell(label, column, style), " ", part))
            label = ""
    return lines


def bar(share: float, width: int, style: str) -> Content:
    halves = round(min(max(share, 0), 1) * width * 2)
    return Content.styled(("━" * (halves // 2) + "╸" * (halves % 2)).ljust(width), style)


def spaced(*sections: Lines) -> Lines:
    """The sections that are not empty, with a blank line between each two."""
    return [line for section in sections if section for line in (BLANK, *section)][1:]
