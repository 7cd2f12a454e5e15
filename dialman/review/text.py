"""Hints, reviews and debriefs as plain text of a given width, for plain mode and the TUI alike."""

import textwrap
from collections.abc import Iterable

from dialman.review.blocks import Advice, Block, Folded, Heading, Items, Table
from dialman.review.charts import Chart
from dialman.review.plotting import chart_text
from dialman.review.report import hint_blocks
from dialman.review.results import Hint
from dialman.tables import table_text
from dialman.text import one_line


def hint_text(hint: Hint, width: int = 80, *, figures: bool = False) -> str:
    return "\n".join(_block_text(block, width, 0) for block in hint_blocks(hint, figures=figures))


def blocks_text(blocks: Iterable[Block], width: int, height: int = 0) -> str:
    """`height` is a chart's. With none, charts are left out, as a screen reader needs."""
    shown = (block for block in blocks if height or not isinstance(block, Chart))
    return "\n\n".join(_block_text(block, width, height) for block in shown)


def _block_text(block: Block, width: int, height: int) -> str:
    match block:
        case Heading(text, level):
            return f"{_wrapped(text, width)}\n{('=' if level == 1 else '-') * min(len(text), width)}"
        case Table(columns, rows, _):
            return table_text(columns, rows, width=width)
        case Items(lines):
            return "\n".join(_wrapped(line, width, f"{place}. ") for place, line in enumerate(lines, 1))
        case Advice(tips):
            return "\n\n".join(
                "\n".join(_wrapped(line, width, "   " if at else f"{place}. ") for at, line in enumerate(tip))
                for place, tip in enumerate(tips, 1)
            )
        case Folded(title, blocks):
            return blocks_text([Heading(title, 1), *blocks], width, height)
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
