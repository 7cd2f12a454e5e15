"""`dialman replay`."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from dialman.cli.lines import has_terminal, show
from dialman.cli.output import note, print_json
from dialman.errors import InputError
from dialman.text import one_line

if TYPE_CHECKING:
    from dialman.policy.table import Policy
    from dialman.runtime.replay import Log, Step


@click.command()
@click.argument("path", metavar="[LOG]", required=False)
@click.option(
    "--policy", "policy_name", metavar="POLICY", help="Show where this policy would move otherwise."
)
@click.option("--plain", is_flag=True, help="Lines of text. It is the default without a terminal.")
@click.option("--json", "as_json", is_flag=True, help="The transcript as JSON.")
def replay(path: str | None, policy_name: str | None, plain: bool, as_json: bool) -> None:
    """Step through a logged dialogue, with the state and the Q-values at each act.

    LOG is a log or a corpus. The default is your latest log.

    \b
    Examples:
      dialman replay
      dialman replay talk.jsonl --policy temperature-grocer --plain
    """
    from dialman.policy.file import load_policy
    from dialman.runtime.replay import open_log

    if plain and as_json:
        raise InputError("--plain and --json are two formats. Give one of them.")
    log = open_log(path)
    policy = None if policy_name is None else load_policy(policy_name)
    for message in log.notes:
        note(message)
    numbers = range(len(log.dialogues))
    for number in numbers:
        if policy and _is_closed(log, number, policy):
            note(
                f"Dialogue {number + 1} is unfinished and its {policy.role} is secret, so it is not compared."
            )
    if as_json:
        print_json({"dialogues": [_as_json(log, number, policy) for number in numbers]})
    elif not log.dialogues:
        note(f"{log.path} has no dialogue in it yet.")
    elif not has_terminal():
        for number in numbers:
            show("\n".join(_pages(log, number, policy)))
    elif plain:
        _step_through([page for number in numbers for page in _pages(log, number, policy)])
    else:
        from dialman.tui.app import run_replay

        run_replay(log.path, policy)


def _is_closed(log: "Log", number: int, policy: "Policy") -> bool:
    viewer = log.viewer(number)
    return policy.role in viewer.seats and not viewer.may_advise(policy.role)


def _as_json(log: "Log", number: int, policy: "Policy | None") -> dict[str, object]:
    transcript = log.dialogues[number]
    if log.has_state(number):
        log.steps(number)  # refuses a log that was altered
    turns = [{"role": turn.role, "acts": turn.acts, "text": turn.said} for turn in transcript.turns]
    dialogue: dict[str, object] = {"turns": turns, "deal": transcript.deal}
    if policy:
        dialogue["differences"] = [
            {
                "turn": found.turn + 1,
                "made": found.made,
                "instead": found.instead,
                "values": found.decision.values,
            }
            for found in log.differences(number, policy)
        ]
    return dialogue


def _pages(log: "Log", number: int, policy: "Policy | None") -> list[str]:
    """A dialogue's heading, a page for each act, and its ending."""
    from dialman.cli.plain import decision_lines, facts_words

    transcript, steps = log.dialogues[number], log.steps(number)
    differences = {found.step: found for found in log.differences(number, policy)} if policy else {}
    viewer = log.viewer(number)
    seats = [f"{role} ({viewer.name(role)})" for role in viewer.seats]
    pages = [
        one_line(
            f"Dialogue {number + 1} of {len(log.dialogues)}: {' and '.join(seats) or transcript.start.id}"
        )
    ]
    for place, step in enumerate(steps):
        details = []
        if (
            step.decision
            and viewer.sees_mind(step.role)
            and (place == 0 or step.decision is not steps[place - 1].decision)
        ):
            details += decision_lines(step.decision)
        if policy and (found := differences.get(place)):
            details += [f"DIFFERS: {policy.name} would say {'; '.join(found.instead)}"]
            details += [f"{policy.name}'s {decision_lines(found.decision)[-1]}"]
        if step.implicit and not details:
            continue
        if (
            step.before
            and step.after
            and not step.implicit
            and (facts := viewer.facts(step.after, step.before.speaker))
        ):
            details.insert(0, facts_words(facts))
        heading = f"Turn {step.turn + 1}, {step.role}: {step.sentence} [{step.act}]"
        pages.append("\n    ".join(map(one_line, [heading, *details])))
    pages.append(one_line(_ending(log, number, steps)))
    if policy and not _is_closed(log, number, policy):
        pages.append(one_line(f"Places where {policy.name} would have moved otherwise: {len(differences)}."))
    return pages


def _ending(log: "Log", number: int, steps: list["Step"]) -> str:
    end, last = log.dialogues[number].end, steps[-1].after if steps else None
    if end is None:
        return "The deal was not confirmed." if last and last.deal() else "The dialogue is unfinished."
    if last:
        return last.ending()
    return f"Agreed on {' '.join(map('='.join, end.deal.items()))}." if end.deal else "No deal."


def _step_through(pages: list[str]) -> None:
    from prompt_toolkit import prompt

    place = 0
    with suppress(EOFError, KeyboardInterrupt):
        while place < len(pages):
            show(pages[place])
            key = prompt("Enter: next, b: back, a: all the rest, q: quit> ").strip().casefold()
            if key == "a":
                show("\n".join(pages[place + 1 :]))
            if key in ("a", "q", "/quit"):
                return
            place = max(place - 1, 0) if key == "b" else place + 1
