"""`dialman chat`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from dialman.cli import options
from dialman.cli.lines import has_terminal
from dialman.cli.output import note, progress_if_training
from dialman.errors import InputError
from dialman.text import folded

if TYPE_CHECKING:
    from dialman.runtime.model.settings import LanguageModel
    from dialman.runtime.partners import Report
    from dialman.runtime.session import Session


@click.command()
@click.argument("subject", metavar="[SCENARIO|POLICY]", required=False)
@click.option("--role", metavar="ROLE", help="Your role. By default, the scenario's second.")
@click.option("--partner", metavar="WHO", help=f"Your partner: human, hidden, {options.WHO}.")
@click.option("--player", metavar="WHO", help="Who takes your seat. With no human seated, you watch.")
@click.option("--character", metavar="NAME", help="Face the default policy of this character.")
@click.option("--first", metavar="ROLE", help="Who opens. By default the seed decides.")
@click.option("--priorities", metavar="ISSUE,...", help="Your issues, the most important first.")
@click.option(
    "--today", metavar="DATE", help="For a booking, such as 2027-03-10.  [default: the clock's date]"
)
@click.option("--seed", type=int, metavar="N", help="Makes the dialogue repeatable.")
@click.option("--practice", is_flag=True, help="Hide your partner's mind and Q-values until the end.")
@click.option("--log", metavar="FILE", help="A new file to log to, in place of your data folder.")
@click.option("--no-log", is_flag=True, help="Keep no log.")
@click.option("--resume", metavar="LOG", help="Go on with the unfinished dialogue in this log.")
@click.option("--from", "from_turn", type=int, metavar="TURN", help="With --resume: play on from this turn.")
@click.option("--corpus", metavar="FILE", help="With --resume: the scenario's corpus, if it has moved.")
@click.option("--llm", metavar="URL", help="An OpenAI-compatible server, to read lines and word turns.")
@click.option("--llm-model", metavar="NAME", help="The model on that server.")
@click.option("--llm-timeout", type=float, metavar="SECONDS", help="How long to wait for it. By default, 20.")
@click.option("--no-llm", is_flag=True, help="Use no language model, whatever DIALMAN_LLM_URL says.")
@click.option("--plain", is_flag=True, help="A line interface. It is the default without a terminal.")
@click.option("--jsonl", is_flag=True, help="One JSON object for each line read, for programs.")
def chat(
    log: str | None,
    no_log: bool,
    resume: str | None,
    from_turn: int | None,
    llm: str | None,
    llm_model: str | None,
    llm_timeout: float | None,
    no_llm: bool,
    plain: bool,
    jsonl: bool,
    **options: Any,
) -> None:
    """Talk with a policy or a simulated user, or watch two of them.

    SCENARIO and POLICY are a shipped name or a path; the default is temperature. Given a policy, you take
    the other role. Where the other role has no policy yet, one is trained and cached.

    \b
    Examples:
      dialman chat temperature
      dialman chat campsite --priorities water,food,firewood --partner hidden
      dialman chat temperature --player temperature-grocer --partner altruist
      dialman chat --resume talk.jsonl --from 5
    """
    if plain and jsonl:
        raise InputError("--plain and --jsonl are two interfaces. Give one of them.")
    if log is not None and no_log:
        raise InputError("--log and --no-log contradict each other. Give one of them.")
    if from_turn is not None and not resume:
        raise InputError("--from is a turn in a log. Name the log with --resume.")
    if options["corpus"] is not None and not resume:
        raise InputError("--corpus goes with --resume. For a new dialogue, set corpus in the scenario.")
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    given["language_model"] = _language_model(llm, llm_model, llm_timeout, off=no_llm) or False
    to = not no_log if log is None else log
    with progress_if_training() as progress:
        session = _resumed(resume, from_turn, given, to, progress) if resume else _opened(given, to, progress)
    with session:
        for message in session.notes:
            note(message)
        session.on_note = note
        _interface(plain=plain, jsonl=jsonl)(session)
    if session.log_path and not jsonl:
        note(f"Logged to {session.log_path}")


def _language_model(
    url: str | None, model: str | None, timeout: float | None, *, off: bool
) -> "LanguageModel | None":
    from dialman.runtime.model.settings import chosen

    if off and (url, model, timeout) != (None, None, None):
        raise InputError("--no-llm contradicts the other --llm options. Give one or the other.")
    found = None if off else chosen(url, model, timeout)
    if found and has_terminal():  # the opening turn may keep the screen waiting
        note(f"Using the language model {found.model} at {found.endpoint}")
    return found


def _opened(options: dict[str, Any], to: str | bool, progress: "Report") -> "Session":
    from dialman.runtime.opening import open_session

    priorities = folded(options.pop("priorities", "")).replace(",", " ").split()
    return open_session(**options, priorities=priorities, log=to, progress=progress)


def _resumed(
    path: str, from_turn: int | None, options: dict[str, Any], to: str | bool, progress: "Report"
) -> "Session":
    from dialman.runtime.replay import open_log
    from dialman.runtime.resuming import Sequel, reopen

    for name in options.keys() - {"role", "partner", "today", "corpus", "language_model"}:
        option = "the scenario" if name == "subject" else f"--{name}"
        raise InputError(f"With --resume, the log decides {option}. Leave it out.")
    log = open_log(path, corpus=options.pop("corpus", None))
    return reopen(log, from_turn, Sequel(**options, to=to, progress=progress))


def _interface(*, plain: bool, jsonl: bool) -> Callable[["Session"], object]:
    if jsonl:
        from dialman.cli.jsonl import run_jsonl

        return run_jsonl
    if plain or not has_terminal():
        from dialman.cli.plain import run_plain

        return run_plain
    from dialman.tui.app import run_chat

    return run_chat
