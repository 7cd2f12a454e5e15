"""The sheets of LibreOffice's workbooks, a row at a time. calamine reads them without their merged cells."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from dialman.corpus.cells import MOST_CELLS, UNSAVED, PlainRow, Sheet, shown, too_large
from dialman.progress import report_progress

CONTENT = "content.xml"
MOST_COLUMNS, LONGEST_GAP = 16_384, 1000
OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")
_SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
Events = Iterator[tuple[str, Element]]


def opendocument_sheets(path: Path, archive: zipfile.ZipFile) -> Iterator[Sheet]:
    hiding = set()  # the styles of hidden sheets
    with archive.open(CONTENT) as content:
        events = _events(content, f"Reading {path.name}", archive.getinfo(CONTENT).file_size)
        for event, element in events:
            if (event, element.tag) == ("end", f"{STYLE}style"):
                if any(part.get(f"{TABLE}display") == "false" for part in element):
                    hiding.add(element.get(f"{STYLE}name"))
            elif (event, element.tag) == ("start", f"{TABLE}table"):
                rows = _row_elements(events, element)
                visible = element.get(f"{TABLE}style-name") not in hiding
                yield Sheet(element.get(f"{TABLE}name", ""), visible, _rows(path, rows))
                for _ in rows:  # those that the caller did not want
                    pass


def _events(content: IO[bytes], task: str, size: int) -> Events:
    for number, event in enumerate(iterparse(content, ("start", "end"))):
        if not number % 10_000:
            report_progress(task, content.tell(), size)
        yield event


def _row_elements(events: Events, table: Element) -> Iterator[Element]:
    for event, element in events:
        if element is table:
            return
        if event == "end" and element.tag == f"{TABLE}table-row":
            yield element
            element.clear()


def _rows(path: Path, elements: Iterator[Element]) -> Iterator[PlainRow]:
    line = 1
    carried: dict[int, tuple[int, str]] = {}  # cells merged downwards, by column: the last line and the text
    for row in elements:
        cells, column = list[str](), 0
        for cell in row:
            repeats = int(cell.get(f"{TABLE}number-columns-repeated", 1))
            if cell.tag == f"{TABLE}table-cell" and (text := shown(_value(cell))):
                if column + repeats > MOST_COLUMNS:
                    raise too_large(path)
                cells += [""] * (column - len(cells)) + [text] * repeats
                if (span := int(cell.get(f"{TABLE}number-rows-spanned", 1))) > 1:
                    carried[column] = line + span - 1, text
            column += repeats
        repeats = int(row.get(f"{TABLE}number-rows-repeated", 1))
        if cells:
            for column, (last, text) in carried.items():
                if line <= last:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
            if repeats * len(cells) > MOST_CELLS:
                raise too_large(path)
            yield from ((number, cells.copy()) for number in range(line, line + repeats))
        line += repeats


def _value(cell: Element) -> object:
    kind = cell.get(f"{OFFICE}value-type")
    if cell.get(f"{TABLE}formula") and kind is None and cell.find(f"{TEXT}p") is None:
        return UNSAVED
    if kind in ("float", "percentage", "currency"):
        return float(cell.attrib[f"{OFFICE}value"])
    if kind == "boolean":
        return cell.get(f"{OFFICE}boolean-value") == "true"
    if kind == "date":
        return datetime.datetime.fromisoformat(cell.attrib[f"{OFFICE}date-value"])
    if kind == "time" and (parts := _DURATION.fullmatch(cell.get(f"{OFFICE}time-value", ""))):
        span = datetime.timedelta(hours=int(parts[1]), minutes=int(parts[2]), seconds=float(parts[3]))
        return span if span.days else (datetime.datetime.min + span).time()
    # A comment on the cell has paragraphs too, but they are not the cell's own children.
    return "\n".join(map(_text, cell.iterfind(f"{TEXT}p"))) or cell.get(f"{OFFICE}string-value")


def _text(element: Element) -> str:
    if element.tag in _SPACES:
        return _SPACES[element.tag] * min(int(element.get(f"{TEXT}c", 1)), LONGEST_GAP)
    return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)
