"""`dialman evaluate`."""

from statistics import fmean
from typing import TYPE_CHECKING

import click

from dialman.cli import options
from dialman.cli.output import print_json, print_table
from dialman.cli.progress import shown_progress
from dialman.text import harmless, rough

if TYPE_CHECKING:
    from dialman.training.evaluate import Score


@click.command()
@click.argument("names", metavar="POLICY...", nargs=-1, required=True)
@options.simulated_users
@click.option("--dialogues", type=int, default=2000, show_default=True, help="For each policy and profile.")
@click.option("--threads", type=click.IntRange(1, 1024), help="[default: one for each core]")
@click.option(
    "--ceiling/--no-ceiling", default=True, help="Work out the best possible score, where that can be."
)
@options.as_json
def evaluate(
    names: tuple[str, ...],
    against: list[str],
    corpus: str | None,
    model: str | None,
    group: str | None,
    seed: int,
    dialogues: int,
    threads: int | None,
    ceiling: bool,
    as_json: bool,
) -> None:
    """Score policies against simulated users, beside the best possible score.

    Policies for one role meet the same random draws, and each is compared with the first.

    \b
    Example:
      dialman evaluate temperature-florist mine.msgpack --against altruist
    """
    from dialman.policy.file import load_policy
    from dialman.policy.table import Policy
    from dialman.training.evaluate import compare
    from dialman.users.source import UserSource

    rivals: dict[tuple[str, int], list[Policy]] = {}
    for name in names:
        policy = load_policy(name)
        policy.name = name
        rivals.setdefault((policy.scenario.fingerprint, policy.side), []).append(policy)
    results = []
    for policies in rivals.values():
        users = UserSource(corpus or policies[0].scenario.corpus(testing=True), model, group)
        with shown_progress():
            scores = compare(
                policies,
                against,
                users=users,
                dialogues=dialogues,
                seed=seed,
                threads=threads,
                ceilings=ceiling,
            )
        results += scores
        if not as_json:
            _show(
                scores,
                len(policies),
                f"{dialogues:,} dialogues each, with users from {users.corpus}. ± is 95%.",
            )
    if as_json:
        print_json(results)


def _show(scores: list["Score"], policies: int, title: str) -> None:

    click.echo(harmless(title))
    profiles = len(scores) // policies
    for start in range(0, len(scores), profiles):
        own = scores[start : start + profiles]
        rows = [
            {
                "against": score.against,
                "total": f"{score.total_reward:,.1f} ±{rough(score.ci95)}",
                "ceiling": "" if score.ceiling is None else f"{score.ceiling:,.1f}",
                "outcome": f"{score.outcome_reward:,.1f} ±{rough(score.outcome_ci95)}",
                "actions": f"{score.actions:,.1f} ±{score.actions_ci95:,.1f}",
                "incoherent": f"{score.incoherent:.2f} ±{score.incoherent_ci95:.2f}",
                "agreed": f"{score.agreement_rate:.1%}",
            }
            for score in own
        ]
        columns = [column for column in rows[0] if any(row[column] for row in rows)]
        print_table(columns, [[row[column] for column in columns] for row in rows], f"\n{own[0].policy}")
        mean, hidden = fmean(score.total_reward for score in own), own[0].hidden_ceiling
        ceiling = f"; with the profile hidden, the ceiling is {hidden:,.1f}" if hidden is not None else ""
        click.echo(f"Mean total {mean:,.1f}{ceiling}.")
        click.echo(f"The fallback made {fmean(score.fallback_rate for score in own):.2%} of the moves.")
        for score in own:
            if score.lead is not None:
                lead = f"{score.lead:+,.1f} ±{score.lead_ci95:,.1f}"
                click.echo(harmless(f"Lead over {scores[0].policy} against the {score.against}: {lead}"))
