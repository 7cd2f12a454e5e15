"""What the command line does, for programs. Every name here is also an attribute of `dialman`.

Bad input raises `InputError`. Nothing is printed, and no file is written unless one is named.
"""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING

from dialman.arguments import checked
from dialman.classroom.debrief import summarise
from dialman.classroom.results import Summary
from dialman.core.domain import Scenario
from dialman.core.feedback import Feedback, Lesson
from dialman.corpus.format import Transcript, write_corpus
from dialman.errors import InputError
from dialman.files import StrPath, logs_folder
from dialman.kinds import IMPORTED_CORPUS
from dialman.outputs import check_output
from dialman.policy.contestants import Chooser, Partners, each_named
from dialman.policy.contestants import Who as Player
from dialman.policy.file import load_policy, policy_names, save_policy
from dialman.policy.lineups import lineups
from dialman.policy.portrait import Portrait, portrait
from dialman.policy.table import Policy
from dialman.review import coach
from dialman.review.case import Case
from dialman.review.lessons import foremost, quick_feedback
from dialman.review.results import Hint, Review
from dialman.runtime.conversation import Conversation
from dialman.runtime.model.settings import LanguageModel
from dialman.runtime.opening import open_session
from dialman.runtime.parsing import parsed
from dialman.runtime.partners import Who
from dialman.runtime.replay import Log, open_log
from dialman.runtime.reply import FinishedError, Reply
from dialman.scenarios import load_scenario, scenario_names
from dialman.training import train as trainer
from dialman.training.evaluate import Score, compare
from dialman.training.exploit import exploited
from dialman.training.train import Progress
from dialman.training.variation import varied
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.users.scoring import Scores
    from dialman.users.stats import Stats

__all__ = [
    "Chooser",
    "Conversation",
    "Feedback",
    "FinishedError",
    "Hint",
    "InputError",
    "LanguageModel",
    "Lesson",
    "Log",
    "Policy",
    "Portrait",
    "Progress",
    "Reply",
    "Review",
    "Scenario",
    "Score",
    "Summary",
    "Transcript",
    "UserSource",
    "ceiling",
    "describe_corpus",
    "evaluate",
    "feedback",
    "hint",
    "import_corpus",
    "inspect",
    "load_policy",
    "load_scenario",
    "open_log",
    "parse",
    "policy_names",
    "review_dialogue",
    "save_policy",
    "scenario_names",
    "score_corpus",
    "summary",
    "sweep",
    "train",
    "watch",
]


def train(
    scenario: StrPath | Scenario,
    role: str,
    *,
    against: Partners = (),
    preset: str | None = None,
    settings: Mapping[str, object] | None = None,
    corpus: StrPath | UserSource | None = None,
    dialogues: int | None = None,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
    stop: Callable[[], bool] | None = None,
) -> Policy:
    """Train `role`. `settings` changes the recipe by name, as in `{"exploration": 0.1}`.

    Once `stop` returns true, this returns what has been learned so far.
    """
    scenario = _scenario(scenario)
    side = scenario.side(role)
    changes = {**(settings or {}), **({} if dialogues is None else {"dialogues": dialogues})}
    return trainer.train(
        scenario,
        side,
        recipe=varied(scenario, side, preset, changes),
        against=against,
        users=_users(corpus, scenario, testing=False),
        seed=seed,
        progress=progress,
        stop=stop,
    )


def evaluate(
    *policies: Player,
    against: Partners = (),
    corpus: StrPath | UserSource | None = None,
    dialogues: int = 2000,
    seed: int = 0,
    scenario: StrPath | Scenario | None = None,
    role: str | None = None,
    exploit: bool = False,
) -> list[Score]:
    """Score players of one role on the same random draws: by player, then by partner.

    Anyone who is not a policy plays the scenario and role of the policies beside them. With none, give
    `scenario` and `role`. With `exploit`, each meets a best response that is trained against it.
    """
    players, *others = lineups(policies, None if scenario is None else _scenario(scenario), role)
    if others:
        raise InputError(f"{others[0][0].name} has another role or scenario. Evaluate each role on its own.")
    users = _users(corpus, players[0].scenario, testing=True)
    if exploit and against:
        raise InputError("exploit trains the partner, so it cannot go with against. Give one of them.")
    if exploit:
        return [exploited(player, users=users, dialogues=dialogues, seed=seed) for player in players]
    return compare(players, against, users=users, dialogues=dialogues, seed=seed)


def ceiling(
    scenario: StrPath | Scenario,
    role: str,
    *,
    against: str | Sequence[str] = (),
    corpus: StrPath | UserSource | None = None,
) -> float | None:
    """The best mean total reward of any policy that is told only that it faces one of `against`.

    None where the scenario is too large to solve.
    """
    from dialman.training import solver

    scenario = _scenario(scenario)
    users = _users(corpus, scenario, testing=True)
    return solver.ceiling(scenario, scenario.side(role), {}, against, users)


def sweep(
    scenario: StrPath | Scenario,
    role: str | Sequence[str],
    output: StrPath,
    *,
    seeds: Sequence[int] = (0,),
    against: str | Sequence[Partners] = ((),),
    settings: Mapping[str, Sequence[object]] | None = None,
    preset: str | None = None,
    corpus: StrPath | None = None,
    test_corpus: StrPath | None = None,
    test_dialogues: int = 2000,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> list[dict[str, str]]:
    """Train and evaluate over a grid, doing only the runs that the CSV file `output` lacks."""
    from dialman.studies import sweep as study

    grid = study.Grid(
        _scenario(scenario),
        role.split(",") if isinstance(role, str) else role,
        seeds,
        [each_named(group) for group in ([against] if isinstance(against, str) else against)],
        settings or {},
        preset,
        os.fspath(corpus) if corpus else None,
        os.fspath(test_corpus) if test_corpus else None,
        test_dialogues,
    )
    return study.sweep(grid, output, jobs=jobs, scheduler=scheduler, force=force)


def watch(
    scenario: StrPath | Scenario,
    player: Who,
    partner: Who | None = None,
    *,
    role: str | None = None,
    first: str | None = None,
    seed: int | None = None,
    log: StrPath | None = None,
    language_model: LanguageModel | None = None,
) -> Transcript:
    """A whole dialogue between two policies, simulated users or functions. `player` takes `role`."""
    with open_session(
        scenario,
        role=role,
        player=player,
        partner=partner,
        first=first,
        seed=seed,
        log=log or False,
        language_model=language_model or False,
    ) as session:
        if not session.watching:
            raise InputError("Nobody can type here. To seat a person, use Conversation.")
        while not session.done:
            session.step()
        for note in session.notes:
            warnings.warn(note, stacklevel=3)
        return session.transcript


def hint(conversation: Conversation) -> Hint:
    """Your best turns now, with their values and reasons."""
    conversation.session.record_hint()
    return coach.thorough_hint(Case.of(conversation.session))


def review_dialogue(
    source: Conversation | Log | StrPath, *, number: int = -1, role: str | None = None
) -> Review:
    """Judge each move of a conversation, or of the dialogue at place `number` in a log."""
    return coach.review(_case(source, number, role))


def feedback(source: Conversation | Log | StrPath, *, number: int = -1, role: str | None = None) -> Feedback:
    """What a review opens with: how it went, and what to do next time. Most negotiations need no play-outs."""
    quick = quick_feedback(case := _case(source, number, role))
    return foremost(quick) if quick else coach.review(case).feedback


def _case(source: Conversation | Log | StrPath, number: int, role: str | None) -> Case:
    if isinstance(source, Conversation):
        session = source.session
        return Case.of(session, None if role is None else session.scenario.side(role))
    log = source if isinstance(source, Log) else open_log(source)
    if not -len(log.dialogues) <= number < len(log.dialogues):
        count = f"{len(log.dialogues)} dialogue{'s' * (len(log.dialogues) != 1)}"
        raise InputError(f"{log.path} has {count}, so there is none at place {number}. Places count from 0.")
    return Case.from_log(log, number, role)


def summary(
    folder: StrPath | None = None,
    *,
    deals: StrPath | None = None,
    scenario: StrPath | Scenario | None = None,
    judge: bool = False,
    csv: StrPath | None = None,
    page: StrPath | None = None,
    names: bool = True,
    force: bool = False,
) -> Summary:
    """A row for each student in a folder of logs, by default your own, and in a sheet of `deals`.

    `judge` also counts costly moves. `page` is where to write the debrief, which has no names without `names`.
    """
    return summarise(
        Path(folder) if folder is not None else None if deals is not None else logs_folder(),
        deals=None if deals is None else Path(deals),
        scenario=scenario if scenario is None or isinstance(scenario, Scenario) else load_scenario(scenario),
        judging=judge,
        csv_path=csv,
        page_path=page,
        names=names,
        force=force,
    )


def inspect(policy: StrPath | Policy) -> Portrait:
    """What a policy is, what it sees, and what it does most often."""
    return portrait(policy if isinstance(policy, Policy) else load_policy(policy))


def parse(
    scenario: StrPath | Scenario,
    text: str,
    *,
    role: str | None = None,
    after: str | Sequence[str] = (),
    today: date | str | None = None,
) -> list[str]:
    """The acts in a line of `role`, by default the last role. `after` is the partner's last turn, as acts."""
    scenario = _scenario(scenario)
    return parsed(scenario.opening(1 if role is None else scenario.side(role), today=today), text, after)


def import_corpus(
    path: StrPath,
    output: StrPath,
    *,
    mapping: StrPath | None = None,
    roles: Mapping[str, str] | None = None,
    columns: Mapping[str, str | int | Sequence[str | int]] | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> list[str]:
    """Convert a file or a folder to a corpus, and give a line for each kind of thing that was left out.

    `columns` gives a table's heading, or its column's number from 1, for any of dialogue, speaker, act, text,
    participant and time. Dialogue and act may have several. The other arguments are `corpus import`'s options.
    """
    from dialman.core.registry import act_kinds
    from dialman.corpus.columns import Named
    from dialman.corpus.importing import Import

    name = os.fspath(mapping) if mapping else None
    found = Import(act_kinds(), name, dict(roles or {}), Named.of(columns or {}), encoding, header)
    check_output(output, IMPORTED_CORPUS, force=force, inputs=[path])
    found.read(Path(path), Path(output))
    write_corpus(output, found.header(Path(path)), found.dialogues, force=force)
    return found.findings.lines()


def describe_corpus(corpus: StrPath | UserSource, *, by: Sequence[str] = ()) -> "Stats":
    """What `corpus stats --json` prints. `by` names attributes or groups to compare."""
    from dialman.users.stats import describe

    return describe(_source(corpus), by)


def score_corpus(
    corpus: StrPath | UserSource,
    *,
    test: StrPath | None = None,
    models: Sequence[str] = (),
    by: Sequence[str] = (),
    folds: int = 5,
    seed: int = 0,
) -> "Scores":
    """Score user models on `test`, or else by cross-validation."""
    from dialman.users import scoring

    if folds < 2 or seed < 0:
        raise InputError("Give at least 2 folds, and a seed that is not negative.")
    trial = scoring.Trial(_source(corpus), os.fspath(test) if test else None, folds, seed)
    return scoring.score_corpus(trial, models, by)


def _scenario(scenario: StrPath | Scenario) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else load_scenario(scenario)


def _source(corpus: StrPath | UserSource) -> UserSource:
    return corpus if isinstance(corpus, UserSource) else UserSource(os.fspath(corpus))


def _users(corpus: StrPath | UserSource | None, scenario: Scenario, *, testing: bool) -> UserSource:
    return _source(corpus or scenario.corpus(testing=testing))


# Done here for all of them, so that no function can be added without it.
globals().update(
    {name: checked(globals()[name]) for name in __all__ if isinstance(globals()[name], FunctionType)}
)
