"""`dialman evaluate`."""

import math
import textwrap
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import click

from dialman.cli import options
from dialman.cli.output import note, print_json, print_table, write_csv
from dialman.cli.progress import shown_progress
from dialman.errors import InputError
from dialman.text import harmless, rough

if TYPE_CHECKING:
    from dialman.policy.contestants import Contestant
    from dialman.training.evaluate import Score
    from dialman.users.source import UserSource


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
@click.option("--csv", "csv_path", type=Path, metavar="FILE", help="Also write the scores as CSV.")
@options.force
@click.option(
    "--exploit", is_flag=True, help="Train a best response to each player, and score both against each other."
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
    csv_path: Path | None,
    force: bool,
    exploit: bool,
    as_json: bool,
) -> None:
    """Score policies beside their untrained scripts and the best possible score.

    WHO is a policy, a profile, untrained or module:function. Players of one role meet the same random draws,
    and each is compared with the first.

    \b
    Examples:
      dialman evaluate temperature-florist mine.msgpack --against altruist
      dialman evaluate temperature-florist --against temperature-grocer
      dialman evaluate shop-florist --exploit
      dialman evaluate bot:choose --scenario temperature --role florist
    """
    from msgspec.structs import astuple

    from dialman.kinds import SCORES
    from dialman.outputs import check_output
    from dialman.policy.lineups import lineups
    from dialman.scenarios import load_scenario
    from dialman.training.evaluate import compare
    from dialman.users.source import UserSource

    if exploit and against:
        raise InputError("--exploit trains the partner, so it cannot go with --against. Give one of them.")
    if csv_path:
        check_output(csv_path, SCORES, force=force)
    results = []
    for players in lineups([*names, *more], load_scenario(scenario_name) if scenario_name else None, role):
        users = UserSource(corpus or players[0].scenario.corpus(testing=True), model, group)
        if corpus and (provenance := players[0].scenario.PROVENANCE):
            note(provenance)
        if exploit:
            results += [
                _exploited(player, users, dialogues, seed, threads, quietly=as_json) for player in players
            ]
            continue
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
    if csv_path:
        write_csv(csv_path, SCORES, results[0].__struct_fields__, map(astuple, results), force=force)
    if as_json:
        print_json(results)


def _exploited(
    player: "Contestant",
    users: "UserSource",
    dialogues: int,
    seed: int,
    threads: int | None,
    *,
    quietly: bool,
) -> "Score":
    from dialman.training.exploit import exploited

    with shown_progress():
        score = exploited(player, users=users, dialogues=dialogues, seed=seed, threads=threads)
    if not quietly:
        own, other = player.scenario.roles[player.side], player.scenario.roles[1 - player.side]
        click.echo(
            harmless(
                f"{player.name} against a best response, in {dialogues:,} dialogues. ± is 95%.\n"
                f"The {own} gets {score.total_reward:,.1f} ±{rough(score.ci95)}, and the best-responding {other} "
                f"{score.partner_reward:,.1f} ±{rough(score.partner_ci95 or 0)}. "
                f"They agree in {score.agreement_rate:.1%}."
            )
        )
    return score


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
    if scores[0].corpus_reward is not None and not any(score.agreement_rate for score in scores):
        rows = [
            row | {"agreed": ""} for row in rows
        ]  # with a column as the reward, no act counts as agreeing
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    print_table(columns, [[row[column] for column in columns] for row in rows], f"\n{scores[0].policy}")
    mean, untrained = (
        fmean(score.total_reward for score in scores),
        fmean(score.untrained_reward for score in scores),
    )
    # Partners meet the same draws, so their errors need not cancel. The mean of the margins is safe.
    margin, hidden = fmean(score.untrained_lead_ci95 for score in scores), scores[0].hidden_ceiling
    click.echo(
        f"Mean {'simulated ' * (scores[0].corpus_reward is not None)}total {mean:,.1f}, "
        f"against {untrained:,.1f} untrained: {mean - untrained:+,.1f} ±{rough(margin)}."
    )
    if hidden is not None:
        click.echo(f"With the profile hidden, the ceiling is {hidden:,.1f}.")
    click.echo(f"The fallback made {fmean(score.fallback_rate for score in scores):.2%} of the moves.")
    for line in _evidence(scores[0]):
        click.echo(textwrap.fill(line, 100))
    for score in scores:
        if score.lead is not None:
            lead = f"{score.lead:+,.1f} ±{score.lead_ci95:,.1f}"
            click.echo(harmless(f"Lead over {first} against {score.against}: {lead}"))


def _evidence(score: "Score") -> list[str]:
    """What real dialogues say, in a scenario that is made from a corpus."""
    if score.corpus_reward is None or score.corpus_ci95 is None:
        return []
    lines = [
        "Those totals are simulated, and a policy looks better in the simulator that it learned in.",
        f"The corpus's own speakers earned {rough(score.corpus_reward)} ±{rough(score.corpus_ci95)}.",
    ]
    if score.held_out_reward is None or score.held_out_ci95 is None:
        return [
            *lines,
            "No held-out dialogues are at hand, so the data cannot show an improvement.",
        ]
    gain, margin = (
        score.held_out_reward - score.corpus_reward,
        math.hypot(score.held_out_ci95, score.corpus_ci95),
    )
    verdict = "The data cannot show an improvement on the speakers"
    if abs(gain) > margin:
        verdict = f"That is {'better' if gain > 0 else 'worse'} than the speakers"
    return [
        *lines,
        f"Estimated from {score.held_out_dialogues:,} held-out dialogues of the corpus, it would earn "
        f"{rough(score.held_out_reward)} ±{rough(score.held_out_ci95)}.",
        f"{verdict}: the difference is {'+' * (gain > 0)}{rough(gain)} ±{rough(margin)}.",
        "Whatever the speakers went by that the labels omit, such as tone or wording, can bias this estimate.",
    ]
