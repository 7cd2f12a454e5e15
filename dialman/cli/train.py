"""`dialman train`."""

import contextvars
import os
import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dialman.cli import options
from dialman.cli.output import note, training_progress, write_csv
from dialman.cli.progress import shown_progress
from dialman.errors import InputError
from dialman.files import unused_path
from dialman.text import harmless, quoted

if TYPE_CHECKING:
    from dialman.policy.table import Policy
    from dialman.training.train import Progress

INTERRUPTED = 130


def _settings(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for setting in given:
        if "=" not in setting:
            raise InputError(f"--set takes NAME=VALUE, such as state=paper, not {quoted(setting)}.")
    return {name.strip(): value for name, _, value in (setting.partition("=") for setting in given)}


@click.command()
@click.argument("scenario_name", metavar="SCENARIO")
@click.option("--role", required=True, help="The role that learns.")
@options.simulated_users
@click.option("--preset", metavar="paper", help="Use the paper's state, moves and learner.")
@click.option("--dialogues", type=int, help="How many to learn from.")
@click.option("--character", metavar="NAME", help="How the reward weighs the two sides, such as altruist.")
@click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, callback=_settings, help="A setting.")
@click.option(
    "--learner",
    type=click.Choice(["q", "sarsa", "rollouts", "exact", "offline"]),
    help="Q(λ), SARSA(λ), rollouts, the solver, or learning from the corpus alone.",
)
@click.option("--exploration", metavar="FROM[:TO]", help="The share of random moves.")
@click.option("--step", metavar="FROM[:TO]", help="The step size.")
@click.option("--trace-decay", type=float, help="λ, from 0 to 1.")
@click.option("--discount", type=float, help="From 0 to 1.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="[default: SCENARIO-ROLE.msgpack]")
@click.option("--csv", "csv_path", type=Path, metavar="FILE", help="Also write the learning curve as CSV.")
@options.force
def train(
    scenario_name: str,
    role: str,
    against: list[str],
    corpus: str | None,
    model: str | None,
    group: str | None,
    seed: int,
    preset: str | None,
    settings: dict[str, str],
    output: Path | None,
    csv_path: Path | None,
    force: bool,
    **changes: Any,
) -> None:
    """Train a policy against simulated users or other programs.

    Ctrl-C stops early, and keeps what was learned without replacing any file.

    \b
    Example:
      dialman train temperature --role florist --against altruist -o mine.msgpack
    """
    from dialman.kinds import CURVE, POLICY
    from dialman.outputs import check_output
    from dialman.policy.file import save_policy
    from dialman.runtime.log import file_name
    from dialman.scenarios import load_scenario
    from dialman.training import train as training
    from dialman.training.variation import varied
    from dialman.users.source import UserSource

    started = time.perf_counter()
    scenario = load_scenario(scenario_name)
    side = scenario.side(role)
    given = {name: value for name, value in changes.items() if value is not None}
    with shown_progress():
        recipe = varied(scenario, side, preset, settings | given)
    users = UserSource(corpus or scenario.corpus(testing=False), model, group)
    path = output or Path(f"{file_name(f'{scenario.name}-{scenario.roles[side]}')}.msgpack")
    check_output(path, POLICY, force=force, inputs=[scenario_name, users.corpus])
    if csv_path:
        if csv_path.resolve() == path.resolve():
            raise InputError(
                f"The policy and its curve cannot both be {path}. Choose another name for --csv."
            )
        check_output(csv_path, CURVE, force=force, inputs=[scenario_name, users.corpus])
    if corpus and scenario.PROVENANCE:
        note(scenario.PROVENANCE)
    policy, interrupted = _until_interrupted(
        f"Training the {scenario.roles[side]}",
        lambda progress, stop: training.train(
            scenario,
            side,
            recipe=recipe,
            against=against,
            users=users,
            seed=seed,
            progress=progress,
            stop=stop,
        ),
    )
    if interrupted:
        path = unused_path(path)
    elif output is None and path.exists():
        _keep_earlier(path, policy)
    save_policy(policy, path, force=force)
    if not interrupted:
        _show_curve(curve := policy.training.curve, simulated=policy.recipe.learner == "offline")
        if csv_path:
            total = policy.training.dialogues
            rows = [(total * stage // len(curve), reward) for stage, reward in enumerate(curve, 1)]
            write_csv(csv_path, CURVE, ("dialogues", "mean_reward"), rows, force=force)
    how = (
        "Solved exactly"
        if recipe.learner == "exact"
        else f"Learned from {policy.training.dialogues:,} dialogues"
    )
    click.echo(harmless(f"{how} in {time.perf_counter() - started:.1f} s, and wrote {path}"))
    note(f"Try it with: dialman chat {path}")
    if interrupted:
        raise click.exceptions.Exit(INTERRUPTED)


def _until_interrupted(
    title: str, run: Callable[[Callable[["Progress"], None], Callable[[], bool]], "Policy"]
) -> tuple["Policy", bool]:
    """Train in another thread, since a compiler at work would not hear Ctrl-C for seconds."""
    stop, learned = threading.Event(), threading.Event()
    with training_progress(title) as show:

        def progress(now: "Progress") -> None:
            show(now)
            if now.done:
                learned.set()

        future = ThreadPoolExecutor(1).submit(contextvars.copy_context().run, run, progress, stop.is_set)
        while not future.done() and (learned.is_set() or not stop.is_set()):
            try:
                wait([future], timeout=0.1)
            except KeyboardInterrupt:
                stop.set()
    if stop.is_set() and not learned.is_set():
        note("Stopped before anything was learned. No file was written.")
        os._exit(INTERRUPTED)  # an ordinary exit would wait for the compiler
    return future.result(), stop.is_set()


def _keep_earlier(path: Path, policy: "Policy") -> None:
    """Nobody asked for the default name, so a different policy that has it is not lost."""
    from dialman.policy.file import pack

    if path.read_bytes() != pack(policy)[0]:
        kept = unused_path(path.with_stem(f"{path.stem}-earlier"))
        shutil.copy(path, kept)
        note(f"The policy that was in {path} is now in {kept}.")


def _show_curve(curve: list[float], *, simulated: bool) -> None:
    from dialman.review.charts import Chart, Layer
    from dialman.review.plotting import chart_text

    if len(curve) > 1:
        points = [((stage + 1) * 100 / len(curve), reward) for stage, reward in enumerate(curve)]
        measure = "mean simulated reward" if simulated else "mean reward, while exploring"
        chart = Chart("% of training", measure, [Layer("curve", "", points)])
        note(chart_text(chart, min(shutil.get_terminal_size().columns, 100), 14))
