"""The order in which a table's rows were said, and where one dialogue's name covers several dialogues."""

import datetime
import re
from collections.abc import Callable
from itertools import groupby, pairwise
from operator import itemgetter

from dialman.corpus.rows import ACTS, PERSON, ROLE, TIME, TURN, Said

Note = Callable[[str], None]
_SECONDS = re.compile(r"[a-z_]{0,10}(\d{1,18}(?:[.,]\d*)?)\s*(?:s|sec|ms)?|(-?\d*\.?\d+(?:e[+-]?\d\d?)?)")
_DOTTED = re.compile(r"[A-Za-z_]{0,10}(\d{1,9})\.(\d{1,4})")
_CLOCK = re.compile(r"(\d{1,4}(?::\d\d?){1,2}?)(?::(\d\d?)(?::(\d\d))?)?([.,]\d+)?\s*(?:([ap])\.?m\.?)?")


def moment(cell: str) -> float | None:
    """A number, a time such as 1:02:03.5 or an ISO 8601 date and time, as a number that orders it."""
    if found := _SECONDS.fullmatch(cell.casefold()):
        return float((found[1] or found[2]).replace(",", "."))
    if found := _CLOCK.fullmatch(cell.casefold()):
        clock, seconds, frames, fraction, half = found.groups()
        parts = [*map(int, clock.split(":")), *([int(seconds)] if seconds else [])]
        if half:
            parts = [parts[0] % 12 + 12 * (half == "p"), *parts[1:], 0][:3]
        whole = sum(part * 60**place for place, part in enumerate(reversed(parts)))
        return float(whole + float(f"0.{frames or (fraction or '.')[1:]}"))
    try:
        when = datetime.datetime.fromisoformat(cell)
    except ValueError:
        return None
    return when.replace(tzinfo=when.tzinfo or datetime.UTC).timestamp()


def dotted_numbers(cells: dict[int, str]) -> dict[int, float]:
    """By line, numbers that order 1.9, 1.10, 1.11, if the column counts in that way. Decimals give none."""
    parts = {line: found.groups() for line, cell in cells.items() if (found := _DOTTED.fullmatch(cell))}
    runs = [(whole, part, list(lines)) for (whole, part), lines in groupby(parts, parts.__getitem__)]
    for (_, before, _), (whole, part, lines), (_, after, _) in zip(runs, runs[1:], runs[2:], strict=False):
        if int(before) + 1 == int(part) * 10 == int(after) - 1:  # a spreadsheet saves 1.10 as 1.1
            parts |= dict.fromkeys(lines, (whole, f"{part}0"))
    seen = set(parts.values())
    if not any(part == "10" and (whole, "9") in seen for whole, part in seen):
        return {}
    return {line: int(whole) + int(part) / 10_000 for line, (whole, part) in parts.items()}


def _is_exchange(rows: list[Said]) -> bool:
    return any(row[ROLE] != rows[0][ROLE] for row in rows)


def separated(blocks: list[list[Said]], has_participant: bool, note: Note) -> list[list[Said]]:
    """The dialogues in blocks of rows that share a name, but stand apart in the table."""
    if len(blocks) == 1:
        return blocks
    joined = [row for block in blocks for row in block]
    turns_go_on = all(one[-1][TURN] < other[0][TURN] for one, other in pairwise(blocks))
    if turns_go_on or not all(map(_is_exchange, blocks)):
        return [joined]
    # A column that is the same throughout each block describes a dialogue, as its session or its site does.
    values = [[set(cells) - {""} for cells in zip(*(row[PERSON] for row in b), strict=True)] for b in blocks]
    telling = [
        place
        for place, found in enumerate(zip(*values, strict=True))
        if all(len(cells) == 1 or (cells and has_participant and place == 0) for cells in found)
    ]
    dialogues: dict[tuple[frozenset[str], ...], list[Said]] = {}
    for block, found in zip(blocks, values, strict=True):
        dialogues.setdefault(tuple(frozenset(found[place]) for place in telling), []).extend(block)
    if len(dialogues) > 1:
        note("Dialogues that share a name but differ in another column, kept apart")
    elif not _restarts(joined, TURN):
        note("Dialogues whose rows stand apart in the table, joined")
    return list(dialogues.values())


def _restarts(rows: list[Said], by: int) -> list[list[Said]]:
    """The runs of rows, if the numbers or times fall back to the beginning between whole exchanges."""
    values: list[float] = list(map(itemgetter(by), rows))
    cuts = [place for place in range(1, len(rows)) if values[place] < values[place - 1]]
    runs = [rows[start:end] for start, end in pairwise([0, *cuts, len(rows)])]
    if not cuts or not all(
        _is_exchange(run) and any(row[ACTS] != run[0][ACTS] for row in run) for run in runs
    ):
        return []
    again = all(values[cut] == values[0] for cut in cuts)
    if by == TIME and min(map(len, runs)) > 3:  # recordings start near zero, and short runs arise by chance
        again = all(values[cut] - values[0] <= (values[cuts[0] - 1] - values[0]) / 4 for cut in cuts)
    ends = [values[cut - 1] for cut in (*cuts, len(rows))]
    return runs if again and min(ends) > values[0] else []


def _clock_goes_round(rows: list[Said]) -> bool:
    """Whether the only step back in an exchange is from 23:xx to 0:xx, or from 12:xx to 1:xx."""
    cuts = [place for place in range(1, len(rows)) if rows[place][TIME] < rows[place - 1][TIME]]
    if len(cuts) != 1 or not _is_exchange(rows[: cuts[0]]) or rows[-1][TIME] >= rows[0][TIME]:
        return False
    before, after = rows[cuts[0] - 1][TIME], rows[cuts[0]][TIME]
    return any((before // hour, after // hour) in ((23, 0), (12, 1), (11, 1)) for hour in (60, 3600))


def _speakers_blocks(rows: list[Said]) -> list[int]:
    """How many rows each speaker has, if there are several and each one's rows stand together."""
    sizes = [len(list(run)) for _, run in groupby(rows, itemgetter(ROLE))]
    return sizes if 1 < len(sizes) == len(set(map(itemgetter(ROLE), rows))) else []


def _are_no_times(rows: list[Said], *, restarting: bool) -> bool:
    """Whether the values are rather offsets within a text, a number for each speaker, or each one's count."""
    times, own = [row[TIME] for row in rows], {(row[ROLE], row[TIME]) for row in rows}
    if times.count(min(times)) > max(2, len(rows) / 3) or len(own) == len(dict(own)) < len(rows):
        return True
    shared = len(own) - len(set(times))
    return shared > len(rows) / 4 and not restarting and not _speakers_blocks(rows)


def in_order(rows: list[Said], timed: bool, note: Note) -> list[list[Said]]:
    """The rows by turn number and then, if `timed`, by time: as one dialogue, or several if they restart."""
    order = itemgetter(TURN, TIME) if timed else itemgetter(TURN)
    if (ordered := sorted(rows, key=order)) == rows:
        if order(rows[0]) == order(rows[-1]) and min(_speakers_blocks(rows), default=0) > 3:
            note("Dialogues that seem to be sorted by speaker (name their order with --time-column)")
        return [rows]
    numbered = ordered[0][TURN] != ordered[-1][TURN]
    if not numbered and _clock_goes_round(rows):
        return [rows]
    runs = _restarts(rows, TURN if numbered else TIME)
    if not numbered and _are_no_times(rows, restarting=bool(runs)):
        note("Dialogues whose times are too alike to order them, kept in the table's order")
        return [rows]
    what = "turn numbers" if numbered else "times"
    if runs:
        note(f"Dialogues whose {what} start again, parted there")
        return [sorted(run, key=order) for run in runs]
    note(f"Dialogues put in the order of their {what}")
    return [ordered]
