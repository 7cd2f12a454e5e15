"""Hints, reviews and debriefs as plain text of a given width, for plain mode and the TUI alike."""

import textwrap
from collections.abc import Iterable

from dialman.review.charts import Chart, chart_text
from dialman.review.debrief import Debrief
from dialman.review.report import Block, Heading, Items, Table, debrief_blocks, hint_blocks, review_blocks
from dialman.review.results import Hint, Review
from dialman.tables import table_text
from dialman.text import one_line


def hint_text(hint: Hint, width: int = 80) -> str:
    return "\n".join(_block_text(block, width, 0) for block in hint_blocks(hint))


def review_text(review: Review, width: int = 80, height: int = 14) -> str:
    """The review without its debrief. `height` is the chart's."""
    return blocks_text(review_blocks(review), width, height)


def debrief_text(debrief: Debrief, width: int = 80, height: int = 20) -> str:
    return blocks_text(debrief_blocks(debrief), width, height)


def blocks_text(blocks: Iterable[Block], width: int, height: int) -> str:
    return "\n\n".join(_block_text(block, width, height) for block in blocks)


def _block_text(block: Block, width: int, height: int) -> str:
    match block:
        case Heading(text, level):
            return f"{_wrapped(text, width)}\n{('=' if level == 1 else '-') * min(len(text), width)}"
        case Table(columns, rows, _):
            return table_text(columns, rows, width=width)
        case Items(lines):
            return "\n".join(_wrapped(line, width, f"{place}. ") for place, line in enumerate(lines, 1))
        case Chart():
            return chart_text(block, width, height)
        case _:
            return _wrapped(block, width)


def _wrapped(text: str, width: int, bullet: str = "") -> str:
    return textwrap.fill(
        one_line(text),
        max(width, 10),
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )
