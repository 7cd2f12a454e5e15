"""Reviews as text, as Markdown, and as one HTML page that needs no other file and runs no script."""

import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from dialman.errors import InputError
from dialman.files import StrPath
from dialman.kinds import REVIEW
from dialman.outputs import output_file, sealed
from dialman.review.charts import Chart, chart_text
from dialman.review.report import Block, Heading, Items, Table, whole_blocks
from dialman.review.results import Review
from dialman.review.svg import chart_figure
from dialman.review.text import blocks_text
from dialman.text import one_line

# Whatever could start markup, a link or an entity. An underscore within a word cannot.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; --ink: #1c2330; --paper: #fff; --faint: #d5dae1; --dot: #98a2b0;
  --mine: #0b62c4; --theirs: #b85200; --good: #0a7a55; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --paper: #14181f; --faint: #343c48;
  --dot: #6b7686; --mine: #6fb1ff; --theirs: #ffa75e; --good: #4fd6a5; } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1, h2 { line-height: 1.2; margin-top: 2rem; }
li { margin-bottom: .5rem; }
table { border-collapse: collapse; font-size: .9rem; display: block; overflow-x: auto; }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid var(--faint); }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
figure { margin: 0; }
figcaption span { margin-right: 1.2rem; font-size: .9rem; }
svg { font-size: 13px; fill: currentColor; max-width: 100%; height: auto; vertical-align: middle; }
.grid { color: var(--faint); } .package { color: var(--dot); } .curve, .mine { color: var(--mine); }
.theirs, .costly, .turning { color: var(--theirs); } .frontier, .better { color: var(--good); }
"""


def writer_for(path: StrPath) -> Callable[[Sequence[Review]], str]:
    """The format that a file's name asks for."""
    writers = {".html": html, ".htm": html, ".md": markdown, ".markdown": markdown, ".txt": plain}
    if (suffix := Path(path).suffix.casefold()) not in writers:
        raise InputError(f"Cannot tell the format of {path}. End its name with .md, .html or .txt.")
    return writers[suffix]


def save(reviews: Sequence[Review], path: StrPath, *, force: bool = False) -> None:
    writer = writer_for(path)
    page = sealed(writer(reviews).encode(), markup=writer is not plain)
    with output_file(path, REVIEW, force=force) as file:
        file.write(page)


def plain(reviews: Sequence[Review], width: int = 80) -> str:
    return blocks_text([block for review in reviews for block in whole_blocks(review)], width, 18) + "\n"


def markdown(reviews: Sequence[Review]) -> str:
    blocks = (block for review in reviews for block in whole_blocks(review, said=True))
    return "\n\n".join(map(_markdown, blocks)) + "\n"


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
        case Chart():
            # Indented, since no name in the chart can close that as it could a fence.
            return textwrap.indent(chart_text(block, 76, 20), "    ")
        case _:
            return _escaped(block)


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def html(reviews: Sequence[Review]) -> str:
    page = Element("html", lang="en")
    head, body = SubElement(page, "head"), SubElement(page, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    _add(head, "title", f"Review: {reviews[0].title}")
    SubElement(head, "style").text = _STYLE
    for review in reviews:
        for block in whole_blocks(review, said=True):
            _add_block(body, block)
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _add_block(body: Element, block: Block) -> None:
    match block:
        case Heading(text, level):
            _add(body, f"h{level}", text)
        case Table(columns, rows, numeric):
            table = _add(body, "table")
            for place, cells in enumerate([columns, *rows]):
                row = _add(table, "tr")
                for column, cell in enumerate(cells):
                    added = _add(row, "td" if place else "th", cell)
                    if column in numeric:
                        added.set("class", "number")
        case Items(lines):
            items = _add(body, "ol")
            for line in lines:
                _add(items, "li", line)
        case Chart():
            body.append(chart_figure(block))
        case _:
            _add(body, "p", block)


def _add(parent: Element, tag: str, text: str = "") -> Element:
    child = SubElement(parent, tag)
    child.text, child.tail = one_line(text), "\n"
    return child
