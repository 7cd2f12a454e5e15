"""The kinds of file that dialman reads and writes, each known by how it starts and not by its name."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from dialman.errors import InputError
from dialman.files import explained

OPENING_BYTES = 1 << 16


class Kind(NamedTuple):
    name: str  # with its article
    opening: bytes  # a pattern for the file's first bytes, after any byte order mark
    use: str = ""  # the command that takes it

    def fits(self, path: Path) -> bool:
        with explained(path, "read"), path.open("rb") as file:
            return bool(re.match(self.opening, file.read(OPENING_BYTES).removeprefix(b"\xef\xbb\xbf")))


_HEADER = rb'\s*\{(?=.*"type": ?"dialman")'
_SCENARIO = rb'.*"scenario": ?\{'

POLICY = Kind("a policy", rb"\x84\xa6format\xaedialman-policy", "dialman inspect")
LOG = Kind("a log", _HEADER + _SCENARIO, "dialman replay")
CORPUS = Kind("a corpus", _HEADER + rb"(?!" + _SCENARIO + rb")", "dialman corpus stats")
# One that somebody wrote in the format themselves names no origin, and could not be made again.
IMPORTED_CORPUS = Kind("an imported corpus", CORPUS.opening + rb'.*"origin":')
SCENARIO = Kind("a scenario", rb"""(?m)(?:.*\n)*?[ \t]*kind[ \t]*=[ \t]*["']""", "dialman chat")
ICALENDAR = Kind("an iCalendar file", rb"(?i)\s*BEGIN:VCALENDAR")
REVIEW = Kind(
    "a review",
    rb"(?s)<!doctype html>\n.{0,600}<title>Review: "
    rb"|(?:(?!\n\r?\n).){1,500}?:\sreview\sfor\s.*?\n(?:## )?(?:How it went|Expected reward)",
)
BOOKINGS = Kind(
    "an export of bookings",
    rb"reference,start,end,|BEGIN:VCALENDAR\s+VERSION:2.0\s+PRODID:-//dialman//bookings",
)
SUMMARY = Kind("a summary", rb"file,dialogue,started,scenario,role,.*,(?:cost|mistakes|share)\r?\n")
DEBRIEF = Kind("a class's debrief", rb"(?s)<!doctype html>\r?\n.{0,600}<title>Debrief: ")
CURVE = Kind("a learning curve", rb"dialogues,mean_reward\r?\n")
SCORES = Kind("a table of scores", rb"policy,against,dialogues,total_reward,.*,held_out_ci95\r?\n")
SWEEP = Kind("a sweep's results", rb"(?=.*\btrained_against\b)(?=.*\btested_against\b)(?=.*\brun\b)")

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def kind_of(path: Path) -> Kind | None:
    if not os.path.isfile(path):  # noqa: PTH113 (reading a pipe would use it up, and see `files.locate`)
        return None
    kinds = (POLICY, LOG, CORPUS, ICALENDAR, SUMMARY, CURVE, SCORES, SWEEP, SCENARIO, REVIEW, DEBRIEF)
    return next((kind for kind in kinds if kind.fits(path)), None)


def refuse_mix_up(path: Path, wanted: str, *accepted: Kind) -> None:
    """Say what a file is, where it is plainly something other than the `wanted`, such as "a scenario"."""
    kind = kind_of(path)
    if kind is None and accepted and path.suffix.casefold() in _TABLE_SUFFIXES:
        raise InputError(
            f"{path} is a table, not {wanted}. If it holds dialogues, convert it with: dialman corpus import"
        )
    if kind is not None and kind not in accepted:
        other = f", or open this one with: {kind.use}" if kind.use else "."
        raise InputError(f"{path} is {kind.name}, not {wanted}. Give {wanted}{other}")
