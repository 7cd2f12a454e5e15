"""Reviews as text, as Markdown and as HTML."""

import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from dialman.errors import InputError
from dialman.files import StrPath
from dialman.kinds import REVIEW
from dialman.outputs import output_file, sealed
from dialman.review.blocks import Advice, Block, Folded, Heading, Items, Table
from dialman.review.charts import Chart
from dialman.review.html import block_element, page
from dialman.review.plotting import chart_text
from dialman.review.report import review_blocks
from dialman.review.results import FirstLook
from dialman.review.text import blocks_text
from dialman.text import one_line

# Whatever could start markup, a link or an entity. An underscore within a word cannot.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]")


def writer_for(path: StrPath) -> Callable[..., str]:
    """The format that a file's name asks for."""
    writers: dict[str, Callable[..., str]] = {".html": html, ".htm": html, ".txt": plain}
    writers |= {".md": markdown, ".markdown": markdown}
    if (suffix := Path(path).suffix.casefold()) not in writers:
        raise InputError(f"Cannot tell the format of {path}. End its name with .md, .html or .txt.")
    return writers[suffix]


def save(reviews: Sequence[FirstLook], path: StrPath, *, figures: bool = True, force: bool = False) -> None:
    writer = writer_for(path)
    written = sealed(writer(reviews, figures=figures).encode(), markup=writer is not plain)
    with output_file(path, REVIEW, force=force) as file:
        file.write(written)


def plain(reviews: Sequence[FirstLook], width: int = 80, *, figures: bool = True) -> str:
    """Charts come only with the figures."""
    return blocks_text(_blocks(reviews, figures, said=False), width, 18 * figures) + "\n"


def markdown(reviews: Sequence[FirstLook], *, figures: bool = True) -> str:
    return "\n\n".join(map(_markdown, _blocks(reviews, figures, said=True))) + "\n"


def _markdown(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_escaped(text)}"
        case Table(columns, rows, numeric):
            rule = ["---:" if column in numeric else "---" for column in range(len(columns))]
            heads, *body = ([_escaped(cell) for cell in row] for row in [columns, *rows])
            return "\n".join(f"| {' | '.join(row)} |" for row in [heads, rule, *body])
        case Items(lines):
            return "\n".join(f"{place}. {_escaped(line)}" for place, line in enumerate(lines, 1))
        case Advice(tips):
            return "\n\n".join(
                f"{place}. **{advice}**\n\n   > {said}\n\n   {happened}\n\n   {better}"
                for place, (advice, said, happened, better) in enumerate(
                    (map(_escaped, tip) for tip in tips), 1
                )
            )
        case Folded(title, blocks):
            return "\n\n".join(map(_markdown, [Heading(title, 1), *blocks]))
        case Chart():
            # Indented, since no name in the chart can close that as it could a fence.
            return textwrap.indent(chart_text(block, 76, 20), "    ")
        case _:
            return _escaped(block)


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def html(reviews: Sequence[FirstLook], *, figures: bool = True) -> str:
    return page(f"Review: {reviews[0].title}", map(block_element, _blocks(reviews, figures, said=True)))


def _blocks(reviews: Sequence[FirstLook], figures: bool, *, said: bool) -> list[Block]:
    return [block for review in reviews for block in review_blocks(review, figures=figures, said=said)]
