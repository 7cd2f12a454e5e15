"""From the teacher's options and roster to the class's register and its file of links."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from dialman.classroom.links import LINKS, Member, known_members, links_csv
from dialman.classroom.roster import Student
from dialman.core.domain import Scenario
from dialman.corpus.format import read_corpus
from dialman.errors import InputError
from dialman.files import explained, unused_path, writing
from dialman.serve.meetings import abandon
from dialman.serve.register import VERSION, Register, load_register
from dialman.serve.seating import alone, paired
from dialman.text import folded, listed, quoted

MOST_STUDENTS = 300


class Options(NamedTuple):
    pairs: bool = False
    role: str | None = None  # of those who face the policy
    character: str | None = None
    seed: int | None = None
    hints: bool = False
    wait: bool = False  # a new class starts with the talks paused


def enrol(
    folder: Path,
    scenario: Scenario,
    roster: Sequence[Student],
    options: Options,
    tell: Callable[[str], object],
) -> Register:
    """The folder's register, with any student who is new to it seated. It is not yet saved."""
    register = load_register(folder)
    if register:
        _check_same_options(folder, register, options)
    elif any(folder.glob("logs/*.jsonl")):
        raise InputError(f"{folder} has logs that are not this class's. Choose a new folder.")
    register = register or Register(
        VERSION, scenario.fingerprint, options.pairs, options.character, options.seed, paused=options.wait
    )
    register.hints |= options.hints
    seated = {folded(name): role for name, role in register.roles().items()}
    for student in roster:
        if student.role and seated.get(folded(student.name), student.role) != student.role:
            raise InputError(
                f"{quoted(student.name)} has a link to another role in {folder}, and may have read its points. "
                "Restore the roster, or choose a new folder."
            )
    listed_now = {folded(student.name) for student in roster}
    if gone := [name for name in register.keys if folded(name) not in listed_now]:
        tell(f"No longer on the roster, but still seated: {listed(gone, 'and')}.")
    new = [student for student in roster if folded(student.name) not in seated]
    if len(seated) + len(new) > MOST_STUDENTS:
        raise InputError(f"A class may have {MOST_STUDENTS} students. Split the roster, and serve each part.")
    if not options.pairs and any(student.pair for student in new):
        tell("The roster names pairs, but without --pairs every student faces the policy.")
    role = scenario.roles[1 if options.role is None else scenario.side(options.role)]
    if register.scenario != scenario.fingerprint:
        _change_scenario(folder, register, scenario)
        tell("The scenario has changed. Nobody had spoken, so the class starts afresh with the same links.")
    register.seat(paired(new, scenario.roles, role) if options.pairs else alone(new, role))
    return register


def write_links(folder: Path, register: Register, address: str, roster: Sequence[Student] = ()) -> Path:
    """A file that has every link and detail already is left alone, since the teacher may have added to it."""
    path = folder / LINKS
    had = {folded(member.name): member.details for member in known_members(folder)}
    given = {folded(student.name): student.details for student in roster}
    details = had | given
    members = [Member(name, role, details.get(folded(name), {})) for name, role in register.roles().items()]
    links = [f"{address}/s/{register.keys[member.name]}" for member in members]
    has_details = all(given[name].items() <= had.get(name, {}).items() for name in given)
    if path.exists():
        with explained(path, "write"):
            content = path.read_bytes()
            if has_details and all(link.encode() in content for link in links):
                return path
            path.rename(unused_path(path.with_stem("links-old")))
    with writing(path, private=True) as file:
        file.write(links_csv(members, links))
    return path


def _change_scenario(folder: Path, register: Register, scenario: Scenario) -> None:
    logs = sorted(folder.glob("logs/*.jsonl"))
    spoken = any(
        dialogue.start.seats[turn.role].kind == "human"
        for log in logs
        for dialogue in read_corpus(log).dialogues
        for turn in dialogue.turns
    )
    if spoken or not set(register.roles().values()) <= set(scenario.roles):
        raise InputError(
            f"{folder} holds a class that began with another scenario, or with this one before it was edited. "
            "Give the same, or choose a new folder."
        )
    for log in logs:
        abandon(log)
    register.scenario = scenario.fingerprint


def _check_same_options(folder: Path, register: Register, options: Options) -> None:
    for differs, was in (
        (register.pairs != options.pairs, "--pairs" if register.pairs else "no --pairs"),
        (options.character not in (None, register.character), "another --character"),
        (options.seed not in (None, register.seed), "another --seed"),
    ):
        if differs:
            raise InputError(
                f"{folder} holds a class that began with {was}. Give the same, or choose a new folder."
            )
