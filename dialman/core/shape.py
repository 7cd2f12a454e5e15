"""Reading a scenario's tables into their types, finding every mistake where msgspec stops at the first."""

from collections.abc import Collection
from types import UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from dialman.errors import InputError
from dialman.text import listed, nearest, one_line, quoted

MOST_MISTAKES = 30

T = TypeVar("T")

_EXPECTED: dict[Any, str] = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    list[str]: 'a list of text in quotes, such as ["one", "two"]',
    list[float]: "a list of numbers, such as [70, 30, 0]",
    list[
        float | tuple[float, float]
    ]: "a list of numbers, such as [70, 30, 0], or for a range [value, points] pairs",
}


class Mistakes:
    """What is wrong with one file. A place is a dotted TOML key."""

    def __init__(self, origin: str) -> None:
        self._origin = origin
        self._found: dict[str, str] = {}

    def add(self, place: str, problem: str) -> None:
        """Note a mistake, unless it is within one already noted, from which it probably follows."""
        if not any(f"{place}.".startswith(f"{known}.") for known in self._found):
            self._found[place] = problem
        if len(self._found) >= MOST_MISTAKES:
            self.report()

    def unknown(self, place: str, word: str, choices: Collection[str], what: str) -> None:
        close = nearest(word, choices, most=1, cutoff=0.6)
        remedy = f"Did you mean {close[0]}?" if close else f"Use {listed(choices)}, or remove it."
        self.add(within(place, word), f"there is no {what} {quoted(word)}. {remedy}")

    def bounded(self, place: str, value: float | None, least: float, most: float) -> None:
        if value is not None and not least <= value <= most:
            self.add(place, f"this is out of range. Give a number from {least:,} to {most:,}.")

    def report(self) -> None:
        """Raise an `InputError` with a line for each mistake, if there is any."""
        lines = [one_line(f"{self._origin}, {place}: {problem}") for place, problem in self._found.items()]
        if len(lines) > 1:
            count = f"at least {len(lines)}" if len(lines) >= MOST_MISTAKES else len(lines)
            lines.insert(0, f"{one_line(self._origin)} has {count} mistakes.")
        if lines:
            raise InputError("\n".join(lines))


def within(place: str, key: object) -> str:
    return f"{place}.{str(key)[:60]}".removeprefix(".")


def shaped(data: object, struct: type[T], mistakes: Mistakes) -> T:
    """`data` as a `struct`. A mistaken value is noted and left empty, so that checking can go on."""
    result: T = _converted(data, struct, "", mistakes)
    return result


def _converted(value: object, kind: Any, place: str, mistakes: Mistakes) -> Any:
    if get_origin(kind) is UnionType and _is_struct(get_args(kind)[-1]):  # a table is one of its forms
        kind = get_args(kind)[-1 if isinstance(value, dict) else 0]
    is_struct = _is_struct(kind)
    if is_struct or get_origin(kind) is dict:
        if not isinstance(value, dict):
            mistakes.add(place, f"this must be a table. Start it with the line [{place}]")
            value = {}
        if is_struct:
            return _struct(value, kind, place, mistakes)
        inner = get_args(kind)[1]
        return {
            str(key): _converted(item, inner, within(place, key), mistakes) for key, item in value.items()
        }
    if kind == list[str] and isinstance(value, str):
        return [value]
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        mistakes.add(place, f"this has the wrong form. Write {_expected(kind)}.")
        return _empty(kind)


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, msgspec.Struct)


def _struct(table: dict[Any, Any], struct: Any, place: str, mistakes: Mistakes) -> Any:
    fields = {field.encode_name: field for field in msgspec.structs.fields(struct)}
    for key in table:
        if key not in fields:
            mistakes.unknown(place, str(key), fields, "setting")
    values = {}
    for name, field in fields.items():
        here = within(place, name)
        if name in table:
            values[field.name] = _converted(table[name], field.type, here, mistakes)
        elif field.required:
            remedy = f"a table, [{here}]" if get_origin(field.type) is dict else _expected(field.type)
            mistakes.add(here, f"this is missing. Add {name}, as {remedy}.")
            values[field.name] = _empty(field.type)
    return struct(**values)


def _expected(kind: Any) -> str:
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    if get_origin(kind) is Literal:
        return listed(f'"{word}"' for word in get_args(kind))
    return _EXPECTED.get(kind, 'a list of words in quotes or of numbers, such as ["low", "high"]')


def _empty(kind: Any) -> Any:
    if type(None) in get_args(kind):
        return None
    return get_args(kind)[0] if get_origin(kind) is Literal else (get_origin(kind) or kind)()
