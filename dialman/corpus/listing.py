"""The `speaker, act` listing of the negotiation paper's Table 1."""

import re
from collections.abc import Collection, Iterable

from dialman.acts import Act
from dialman.corpus.columns import Named, find_columns
from dialman.corpus.format import Transcript
from dialman.corpus.mapping import key
from dialman.corpus.rows import Assembler, Converted, Said

_LINE = re.compile(r"([^\W\d][\w -]{0,39}?) *[,:;\t]\s*((?:[^\W\d]|[+%^]).*)")
_WRAPPING = " \t\r\n\xa0,;[]"
_HEADINGS = re.compile(
    r"(speaker|role) *[,:;\t]\s*(\w+[ _])?acts?|[^,]*sequence of speech acts", re.IGNORECASE
)


def _split(line: str) -> tuple[str, str] | None:
    found = _LINE.fullmatch(line.replace('"', "").replace("\xa0", " ").strip(_WRAPPING))
    return (found[1], found[2]) if found else None


def is_listing(sample: list[str], known: Collection[str]) -> bool:
    """Whether most lines are a speaker and an act, and some speaker speaks twice."""
    lines = [line for line in sample if line.strip(_WRAPPING) and not line.lstrip().startswith("#")]
    said = [
        found[0].casefold()
        for found in map(_split, lines)
        if found and (key(Act.parse(found[1]).kind) in known or re.fullmatch(r"[\w-]+", found[1]))
    ]
    return len(said) > len(lines) / 2 and len(set(said)) <= max(2, len(said) // 2)


def read_listing(lines: Iterable[str], assembler: Assembler) -> list[Transcript]:
    """An empty line, or one of dashes, ends a dialogue. `#` starts a comment."""
    known: dict[str, Converted] = {}
    blocks: list[list[Said]] = [[]]
    for number, line in enumerate(lines, 1):
        if line not in known:
            if not line.strip(_WRAPPING + "-=*"):
                blocks.append([])
                continue
            if line.lstrip().startswith("#") or _HEADINGS.fullmatch(line.strip(_WRAPPING)):
                continue
            if not (found := _split(line)):
                assembler.note("Lines that are not 'speaker, act', left out", number)
                continue
            if (
                not known
                and find_columns(list(found), Named())
                and key(found[0]) in ("speaker", "role", "who")
            ):
                continue
            known[line] = _convert(number, *found, assembler)
        role, acts, findings = known[line]
        for finding in findings:
            assembler.note(finding, number)
        blocks[-1].append((0, 0, role, acts, "", number, ()))
    dialogues = [assembler.dialogue(str(n), rows) for n, rows in enumerate(filter(None, blocks), 1)]
    assembler.check_roles(dialogues)
    return dialogues


def _convert(number: int, speaker: str, rest: str, assembler: Assembler) -> Converted:
    labels, _, beside = rest.partition("#")[0].partition("\t")
    if not _split(beside):
        return assembler.convert(number, speaker, f"{labels} {beside}")
    role, acts, findings = assembler.convert(number, speaker, labels)
    return role, acts, (*findings, "A second listing beside the first, left out")
