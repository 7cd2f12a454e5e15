"""`dialman inspect`."""

import textwrap

import click

from dialman.cli import options
from dialman.cli.output import print_json
from dialman.text import figure, harmless, listed

LEARNERS = {"q": "Q(λ)", "sarsa": "SARSA(λ)", "offline": "fitted Q(λ), within what the corpus supports,"}


@click.command()
@click.argument("name", metavar="POLICY")
@options.as_json
def inspect(name: str, as_json: bool) -> None:
    """Say what a policy is, what it sees, and what it does most often.

    \b
    Example:
      dialman inspect temperature-florist
    """
    from dialman.policy.file import load_policy
    from dialman.policy.portrait import portrait

    about = portrait(load_policy(name))
    if as_json:
        print_json(about)
        return
    training, recipe = about.training, about.training.recipe
    method = "Solved exactly"
    if recipe.learner in LEARNERS:
        method = (
            f"Learned by {LEARNERS[recipe.learner]} from {training.dialogues:,} dialogues (seed {training.seed}, "
            f"λ {figure(recipe.trace_decay)}, discount {figure(recipe.discount)}, "
            f"exploration {_span(recipe.exploration)}, step {_span(recipe.step)})"
        )
    users = ", ".join(filter(None, [training.corpus, training.model, training.group]))
    settings = ", ".join(f"{setting}={value}" for setting, value in about.settings.items())
    # A domain's own account tells the states that matter, and what the policy does in them.
    features, habits = ({}, []) if about.account else (about.features, about.habits)
    sections = {
        f"{about.name} plays the {about.role} in {about.scenario}.": [
            f"{method}, against {listed(training.against, 'and')}{f' (users from {users})' * bool(users)}.",
            f"Settings: {settings or 'none'}.",
            f"Fingerprints: policy {about.fingerprint}, scenario {about.scenario_fingerprint}, "
            f"users {training.users_fingerprint}.",
        ],
        f"It sees {about.states:,} states, and has met {about.states_visited:,}:": [
            f"{feature}: {' | '.join(values)}" for feature, values in features.items()
        ],
        "Its moves:": [" | ".join(about.moves)],
        "What it does in its most frequent choices:": [
            f"{habit.move} (worth {figure(habit.value)}) when {'; '.join(f'{k}: {v}' for k, v in habit.state.items())}"
            for habit in habits
        ],
        **about.account,
        "Where it has learned too little:": [about.fallback] if recipe.experience else [],
    }
    blocks = [
        "\n".join(
            [
                heading,
                *(
                    textwrap.fill(
                        line, 80, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
                    )
                    for line in lines
                ),
            ]
        )
        for heading, lines in sections.items()
        if lines
    ]
    click.echo(harmless("\n\n".join(blocks)))


def _span(schedule: tuple[float, float]) -> str:
    return " to ".join(figure(value) for value in dict.fromkeys(schedule))
