"""Blocks as one HTML page that needs no other file and runs no script."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from dialman.review.blocks import Advice, Block, Folded, Heading, Items, Table
from dialman.review.charts import Chart
from dialman.review.svg import chart_figure
from dialman.text import one_line

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
STYLE = """
:root { color-scheme: light dark; --ink: #1c2330; --paper: #fff; --faint: #d5dae1; --dot: #98a2b0;
  --mine: #0b62c4; --theirs: #b85200; --good: #0a7a55; --nash: #8a35b8; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --paper: #14181f; --faint: #343c48;
  --dot: #6b7686; --mine: #6fb1ff; --theirs: #ffa75e; --good: #4fd6a5; --nash: #d79bff; } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1, h2 { line-height: 1.2; margin-top: 2rem; }
li { margin-bottom: .5rem; }
.advice li { margin-bottom: 1.2rem; } .advice p { margin: .3rem 0; } .advice li::marker { font-weight: bold; }
.advice .said, .advice .try { border-left: 3px solid var(--dot); padding-left: .7rem; }
.advice .try { border-color: var(--good); }
details { margin: 2rem 0; } summary { cursor: pointer; font-weight: bold; font-size: 1.2rem; }
table { border-collapse: collapse; font-size: .9rem; display: block; overflow-x: auto; }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid var(--faint); }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
figure { margin: 0; }
figcaption span { margin-right: 1.2rem; font-size: .9rem; display: inline-block; }
svg { font-size: 13px; fill: currentColor; max-width: 100%; height: auto; vertical-align: middle; }
text.mine, text.theirs { paint-order: stroke; stroke: var(--paper); stroke-width: 3px; }
.grid { color: var(--faint); } .package { color: var(--dot); } .nash { color: var(--nash); }
.curve, .mine, .my_limit { color: var(--mine); } .frontier, .better, .band { color: var(--good); }
.theirs, .their_limit, .costly, .turning { color: var(--theirs); } .band { opacity: .12; }
"""


def page(title: str, elements: Iterable[Element], style: str = STYLE) -> str:
    root = Element("html", lang="en")
    head, body = SubElement(root, "head"), SubElement(root, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    head.append(element("title", title))
    SubElement(head, "style").text = style
    body.extend(list(elements))
    return f"<!doctype html>\n{tostring(root, encoding='unicode', method='html')}\n"


def block_element(block: Block) -> Element:
    match block:
        case Heading(text, level):
            return element(f"h{level}", text)
        case Table(columns, rows, numeric):
            return element("table", _row("th", columns, numeric), *(_row("td", row, numeric) for row in rows))
        case Items(lines):
            return element("ol", *(element("li", line) for line in lines))
        case Advice(tips):
            items = (
                element(
                    "li",
                    element("strong", tip.advice),
                    element("p", tip.said, style="said"),
                    element("p", tip.happened),
                    element("p", tip.better, style="try"),
                )
                for tip in tips
            )
            return element("ol", *items, style="advice")
        case Folded(title, blocks):
            return element("details", element("summary", title), *map(block_element, blocks))
        case Chart():
            return chart_figure(block)
        case _:
            return element("p", block)


def _row(tag: str, cells: list[str], numeric: tuple[int, ...]) -> Element:
    return element(
        "tr", *(element(tag, cell, style="number" * (at in numeric)) for at, cell in enumerate(cells))
    )


def element(tag: str, *contents: str | Element, style: str = "") -> Element:
    """Its text comes before its children. `style` is its class."""
    made = Element(tag, {"class": style} if style else {})
    made.text, made.tail = one_line(" ".join(each for each in contents if isinstance(each, str))), "\n"
    made.extend([each for each in contents if not isinstance(each, str)])
    return made
