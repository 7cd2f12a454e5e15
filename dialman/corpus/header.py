"""Finding a table's header, and what its opening rows say about columns that their headings do not."""

from collections import Counter, defaultdict
from itertools import pairwise, permutations

from dialman.corpus.cells import PlainRow
from dialman.corpus.columns import Columns, Named, find_columns, is_act_heading, plain
from dialman.corpus.order import moment

ROWS_ABOVE_HEADER = 50
OPENING_ROWS = 1000
MOST_TIME_COLUMNS = 12  # that are tried as the start and end of a row


def find_header(opening: list[PlainRow], named: Named, header: bool | None) -> tuple[Columns, int] | None:
    """The columns, and how many rows come before the first of the body. `header` says if there is one."""
    by_number = named.all_by_number()
    width = max((len(cells) for _, cells in opening), default=0) if by_number else 0
    for place, (_, cells) in enumerate(opening[: ROWS_ABOVE_HEADER + 1]):
        columns = find_columns(cells + [""] * (width - len(cells)), named)
        if not columns or (by_number and sum(map(bool, cells)) < 2):  # a title
            continue
        body = [row for _, row in opening[place + 1 :]]
        if by_number and not (_is_header(columns, body) if header is None else header):
            columns = find_columns([""] * width, named)
            return (_settled(columns, [cells, *body], named), place) if columns else None
        return _settled(columns, body, named), place + 1
    return None


def _is_header(columns: Columns, body: list[list[str]]) -> bool:
    """Whether the first row of a table whose columns were given by number is unlike the others."""
    first = columns.headings
    below = [[cell for row in body for cell in row[c : c + 1] if cell] for c in range(len(first))]
    if first[columns.speaker] in below[columns.speaker]:
        return False
    if any(is_act_heading(first[column]) for column in columns.acts):
        return True
    numeric = [c for c, cells in enumerate(below) if cells and first[c] and None not in map(moment, cells)]
    if numeric:
        return all(moment(first[column]) is None for column in numeric)
    speakers = below[columns.speaker]
    return len(set(speakers)) < len(speakers) and not any(first[c] in below[c] for c in range(len(first)))


def _settled(columns: Columns, body: list[list[str]], named: Named) -> Columns:
    rows = [row + [""] * (len(columns.headings) - len(row)) for row in body]
    if not columns.dialogue:
        # With no better heading, `id` names the dialogue if it repeats. Otherwise it only numbers the rows.
        ids = [column for column in columns.others() if plain(columns.headings[column]) == "id"]
        repeated = [c for c in ids if any(one[c] == other[c] for one, other in pairwise(rows[:20]))]
        columns = columns._replace(dialogue=repeated[:1])
    if not named.dialogue:
        scopes = [column for column in columns.scopes() if _holds_exchanges(columns, column, rows)]
        columns = columns._replace(dialogue=scopes + columns.dialogue)
        conditions = [column for column in columns.conditions() if _parts_dialogues(columns, column, rows)]
        columns = columns._replace(dialogue=conditions + columns.dialogue)
    if columns.time is None and columns.turn is None:
        columns = columns._replace(time=_onset_column(columns, rows))
    return columns


def _holds_exchanges(columns: Columns, scope: int, rows: list[list[str]]) -> bool:
    """A column with a value for each speaker, such as the file of one microphone, parts no dialogues."""
    speakers = _speakers(columns, scope, rows)
    return sum(len(found) > 1 for found in speakers.values()) >= len(speakers) / 2


def _parts_dialogues(columns: Columns, condition: int, rows: list[list[str]]) -> bool:
    """Whether a name recurs under another condition, each time with both speakers. Either may have their own."""
    speakers = _speakers(columns, condition, rows)
    names = Counter(name[1:] for name in speakers)
    parts = [found for name, found in speakers.items() if names[name[1:]] > 1]
    if len(rows) >= OPENING_ROWS - ROWS_ABOVE_HEADER:  # the last may be cut short
        parts = parts[:-1]
    return bool(columns.dialogue and parts) and all(len(found) > 1 for found in parts)


def _speakers(columns: Columns, scope: int, rows: list[list[str]]) -> dict[tuple[str, ...], set[str]]:
    """Who speaks under each value of a column and name of a dialogue."""
    speakers, name = defaultdict(set), [""] * (len(columns.dialogue) + 1)
    for row in rows:
        name = [row[column] or above for column, above in zip([scope, *columns.dialogue], name, strict=True)]
        speakers[tuple(name)].add(row[columns.speaker])
    return speakers


def _onset_column(columns: Columns, rows: list[list[str]]) -> int | None:
    """The first of two columns whose values are spans that follow one another, for each speaker."""
    used = {columns.speaker, *columns.acts, *columns.dialogue, columns.text, columns.participant}
    times: dict[int, list[float]] = {}
    for column in range(len(columns.headings)):
        if (
            column not in used
            and len(times) < MOST_TIME_COLUMNS
            and rows
            and moment(rows[0][column]) is not None
        ):
            found = [time for row in rows if (time := moment(row[column])) is not None]
            times |= {column: found} if len(found) == len(rows) else {}
    places = defaultdict(list)
    for place, row in enumerate(rows):
        places[row[columns.speaker], *(row[column] for column in columns.dialogue)].append(place)
    steps = [step for own in places.values() for step in pairwise(own)]
    for (column, starts), (_, ends) in permutations(times.items(), 2):
        following = sum(ends[one] <= starts[other] for one, other in steps)
        if following > 0.8 * len(steps) and all(start < end for start, end in zip(starts, ends, strict=True)):
            return column
    return None
