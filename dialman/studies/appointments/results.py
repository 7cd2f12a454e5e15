"""What the appointment study finds."""

from msgspec import Struct


class Cell(Struct):
    """One bar of Figure 1."""

    reward: str
    trained_on: str
    tested_on: str
    mean: float
    folds: list[float]
    untrained_reward: float


class Effect(Struct):
    """A line of the two-way ANOVA."""

    name: str
    degrees_of_freedom: tuple[int, int]
    f: float
    p: float
    published: str


class Contrast(Struct):
    """Tukey's test of training on one group over training on the other, under one reward."""

    reward: str
    better: str  # according to the paper
    difference: float
    ci95: tuple[float, float]
    p: float
    published: str


class Strategy(Struct):
    """What the most folds' policies do, as the names of their moves and in words."""

    reward: str
    trained_on: str
    folds: int
    with_brief_patient: list[str]
    with_forthcoming_patient: list[str]
    description: str


class Baseline(Struct):
    name: str
    scores: dict[str, float]  # by group


class Finding(Struct):
    claim: str
    holds: bool
    evidence: str


class Study(Struct):
    training_dialogues: int
    test_dialogues: int
    folds: int
    figure_1: list[Cell]
    anova: list[Effect]
    tukey: list[Contrast]
    strategies: list[Strategy]
    baselines: list[Baseline]
    findings: list[Finding]
    corpus: str
