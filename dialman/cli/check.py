"""`dialman check`: what is wrong with a scenario, a policy, a log or a corpus."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from dialman.errors import InputError
from dialman.files import explained, shipped_names
from dialman.text import counted, harmless, listed, one_line, quoted

Findings = tuple[str, list[str]]
"""What a sound file is, and its warnings."""


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
def check(files: tuple[str, ...]) -> None:
    """Explain each mistake in a scenario, a policy, a log or a corpus, with its place and remedy.

    FILE is a path or a shipped name. The exit status is 2 after a mistake, and 0 after warnings alone.

    \b
    Example:
      dialman check lease.toml
    """
    sound = True
    for file in files:
        try:
            summary, warnings = _checker(file)(file)
        except InputError as error:
            click.echo(f"Error: {harmless(str(error))}", err=True)
            sound = False
            continue
        for warning in warnings:
            click.echo(one_line(f"Warning: {warning}"))
        click.echo(one_line(f"{file} is a valid {summary}."))
    if not sound:
        raise click.exceptions.Exit(2)


def _checker(file: str) -> Callable[[str], Findings]:
    """By shipped name, else by suffix, else by the first byte."""
    kinds = {
        ".toml": ("scenarios", _scenario),
        ".msgpack": ("policies", _policy),
        ".jsonl": ("corpora", _log),
    }
    for suffix, (folder, checker) in kinds.items():
        if file.casefold() in shipped_names(folder, suffix) or file.casefold().endswith(suffix):
            return checker
    if not os.path.isfile(file):  # noqa: PTH113 (as in `files.locate`)
        raise InputError(f"There is no file {quoted(file)}. Give a scenario, a policy, a log or a corpus.")
    if file.casefold().endswith((".csv", ".tsv", ".xlsx")):
        raise InputError(
            f"{file} is a table. Check the scenario that names it, or convert it with: dialman corpus import"
        )
    with explained(file, "read"), Path(file).open("rb") as stream:
        return {b"{": _log, b"\x84": _policy}.get(stream.read(1), _scenario)


def _scenario(file: str) -> Findings:
    from dialman.scenarios import load_scenario
    from dialman.users.source import UserSource

    scenario = load_scenario(file)
    try:
        for corpus in dict.fromkeys(scenario.corpus(testing=testing) for testing in (False, True)):
            scenario.check_users(UserSource(corpus))
    except InputError as error:
        raise InputError(f"{file}, corpus: {error}") from None
    summary = f"scenario for the roles {listed(scenario.roles, 'and')}"
    return summary, [f"{file}, {warning}" for warning in scenario.warnings()]


def _policy(file: str) -> Findings:
    from dialman.policy.file import load_policy

    policy = load_policy(file)
    done, planned = policy.training.dialogues, policy.recipe.dialogues
    stopped = policy.recipe.learner != "exact" and done < planned
    warning = f"{file}: its training was stopped after {done:,} of {planned:,} dialogues. Train it again."
    return f"policy for the {policy.role} in {policy.scenario.name}", [warning] * stopped


def _log(file: str) -> Findings:
    from dialman.runtime.replay import open_log

    log = open_log(file)
    count = len(log.dialogues)
    for number in range(count):
        if log.has_state(number):
            log.steps(number)  # refuses turns that the rules do not allow
    kind = f"log of {log.scenario.name}" if log.scenario else "corpus"
    return f"{kind}, with {counted(count, 'dialogue')}", log.notes
