"""Ways to damage an input, for `fuzz.py`."""

import copy
import re
from random import Random
from typing import Any

ODD_TEXT = [
    "",
    " ",
    "[/]",
    "{x}",
    "{0!r:{}}",
    "{",
    "\x1b[2J",
    "\x00",
    "\u202e",
    "İß",
    "٣",
    "²",
    "a=b",
    "a;b",
    "../x",
]
ODD_TEXT += ["release_turn", "accept", "offer", "human", "nan", "25:99", "9" * 5000, "x" * 300]
ODD_NUMBERS = [0, -1, 1, 2, 3, 7, 63, 64, 255, 10**4, 2**31, 2**63 - 1, -(2**63), 0.5, 1e-320, 1e308]
ODD_VALUES = [*ODD_TEXT, *ODD_NUMBERS, float("nan"), float("inf"), True, None, [], {}, [[]], {"": {}}]
ODD_BYTES = [
    b"\x00",
    b"\xff",
    b"\n",
    b"\r",
    b'"',
    b",",
    b"\\ud800",
    b"[" * 2000,
    b"\xef\xbb\xbf",
    b"\xdd\xff\xff\xff\xff",
]
ODD_BYTES += [b"-1", b"0", b"1e999", b"nan", b"9" * 30, b"true", b"[]", b"{}", b'""', b"1979-05-27"]
_TOKEN = re.compile(rb'"[^"\n]*"|[\w.-]+')


def damaged_bytes(rng: Random, content: bytes) -> bytes:
    """One to three flips, cuts, insertions, swapped words, or lines moved."""
    for _ in range(rng.choice([1, 1, 2, 3])):
        at, kind = rng.randrange(len(content) + 1), rng.randrange(8)
        if kind == 0:
            content = content[:at] + rng.randbytes(1) + content[at + 1 :]
        elif kind == 1:
            content = content[:at] + content[at + rng.choice([1, 4, 40, len(content)]) :]
        elif kind == 2:
            content = content[:at] + rng.choice(ODD_BYTES) + content[at:]
        elif kind <= 5 and (token := _TOKEN.search(content, at)):
            other = _TOKEN.search(content, rng.randrange(len(content)))
            word = other[0] if other and kind == 5 else rng.choice(ODD_BYTES)
            content = content[: token.start()] + word + content[token.end() :]
        elif lines := content.splitlines(keepends=True):
            lines.insert(rng.randrange(len(lines)), rng.choice(lines))
            del lines[rng.randrange(len(lines))]
            content = b"".join(lines)
    return content


def damaged_value(rng: Random, value: Any) -> Any:
    """A copy of nested lists and maps with one part changed. It still parses, so it gets further in."""
    if isinstance(value, dict | list) and value and rng.random() < 0.95:
        value = copy.copy(value)
        keys = list(value) if isinstance(value, dict) else range(len(value))
        key, kind = rng.choice(keys), rng.randrange(20)
        if kind == 0:
            del value[key]
        elif kind == 1:
            value[key] = value[rng.choice(keys)]
        elif kind == 2 and isinstance(value, dict):
            value[rng.choice(ODD_TEXT)] = value.pop(key)
        elif kind == 2:
            value.append(value[key])
        else:
            value[key] = damaged_value(rng, value[key])
        return value
    if isinstance(value, bytes):
        at = rng.randrange(len(value) // 4 + 1) * 4
        return value[:at] + rng.choice([b"", b"\xff\xff\xff\xff", rng.randbytes(4)]) + value[at + 4 :]
    if isinstance(value, int | float | str) and rng.random() < 0.7:
        return rng.choice(ODD_TEXT if isinstance(value, str) else ODD_NUMBERS)
    return rng.choice(ODD_VALUES)


def damaged_line(rng: Random, lines: list[str]) -> str:
    """Some of `lines`, run together and mistyped."""
    words = (
        rng.choice(["; ", ";", " ", ", but "]).join(rng.choices(lines, k=rng.choice([1, 1, 2, 3, 9]))).split()
    )
    for _ in range(rng.randrange(3)):
        odd = rng.choice([rng.choice(ODD_TEXT), str(rng.choice(ODD_NUMBERS)), *rng.choice(lines).split()])
        at = rng.randrange(len(words) + 1)
        words[at : at + rng.randrange(2)] = [odd]
    line = " ".join(words)
    return damaged_bytes(rng, line.encode()).decode(errors="surrogateescape") if rng.random() < 0.3 else line
