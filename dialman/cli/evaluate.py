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
@click.argument("names", metavar="WHO...", nargs=-1)
@click.option("--player", "more", metavar="WHO", multiple=True, help=f"One more to score: {options.WHO}.")
@click.option("--scenario", "scenario_name", metavar="SCENARIO", help="[default: the first policy's]")
@click.option("--role", help="The players' role.  [default: the first policy's]")
@options.simulated_users
@click.option("--dialogues", type=int, default=2000, show_default=True, help="For each player and partner.")
@click.option("--threads", type=click.IntRange(1, 1024), help="[default: one for each core]")
@click.option(
    "--ceiling/--no-ceiling", default=True, help="Work out the best possible score, where that can be."
)
@options.as_json
def evaluate(
    names: tuple[str, ...],
    more: tuple[str, ...],
    scenario_name: str | None,
    role: str | None,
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
    """Score policies beside their untrained scripts and the best possible score.

    WHO is a policy, a profile, untrained or module:function. Players of one role meet the same random draws,
    and each is compared with the first.

    \b
    Examples:
      dialman evaluate temperature-florist mine.msgpack --against altruist
      dialman evaluate temperature-florist --against temperature-grocer
      dialman evaluate bot:choose --scenario temperature --role florist
    """
    from dialman.policy.lineups import lineups
    from dialman.scenarios import load_scenario
    from dialman.training.evaluate import compare
    from dialman.users.source import UserSource

    results = []
    for players in lineups([*names, *more], load_scenario(scenario_name) if scenario_name else None, role):
        users = UserSource(corpus or players[0].scenario.corpus(testing=True), model, group)
        with shown_progress():
            scores = compare(
                players,
                against,
                users=users,
                dialogues=dialogues,
                seed=seed,
                threads=threads,
                ceilings=ceiling,
            )
        results += scores
        if not as_json:
            fitted = f", with users from {users.corpus}" if users.corpus else ""
            click.echo(harmless(f"{dialogues:,} dialogues each{fitted}. ± is 95%."))
            partners = len(scores) // len(players)
            for start in range(0, len(scores), partners):
                _show(scores[start : start + partners], first=scores[0].policy)
    if as_json:
        print_json(results)


def _show(scores: list["Score"], first: str) -> None:
    rows = [
        {
            "against": score.against,
            "total": f"{score.total_reward:,.1f} ±{rough(score.ci95)}",
            "untrained": f"{score.untrained_reward:,.1f}",
            "ceiling": "" if score.ceiling is None else f"{score.ceiling:,.1f}",
            "outcome": f"{score.outcome_reward:,.1f}",
            "actions": f"{score.actions:,.1f}",
            "incoherent": f"{score.incoherent:.2f}",
            "agreed": f"{score.agreement_rate:.1%}",
        }
        for score in scores
    ]
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    print_table(columns, [[row[column] for column in columns] for row in rows], f"\n{scores[0].policy}")
    mean, untrained = (
        fmean(score.total_reward for score in scores),
        fmean(score.untrained_reward for score in scores),
    )
    # Partners meet the same draws, so their errors need not cancel. The mean of the margins is safe.
    margin, hidden = fmean(score.untrained_lead_ci95 for score in scores), scores[0].hidden_ceiling
    click.echo(
        f"Mean total {mean:,.1f}, against {untrained:,.1f} untrained: {mean - untrained:+,.1f} ±{rough(margin)}."
    )
    if hidden is not None:
        click.echo(f"With the profile hidden, the ceiling is {hidden:,.1f}.")
    click.echo(f"The fallback made {fmean(score.fallback_rate for score in scores):.2%} of the moves.")
    for score in scores:
        if score.lead is not None:
            lead = f"{score.lead:+,.1f} ±{score.lead_ci95:,.1f}"
            click.echo(harmless(f"Lead over {first} against {score.against}: {lead}"))
