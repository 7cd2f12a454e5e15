"""The published figures, and the shape of ours."""

from msgspec import Struct

PROFILES = INDIVIDUALIST, COLLECTIVIST, ALTRUIST = ("individualist", "collectivist", "altruist")


class Measures(Struct):
    total_reward: float
    outcome_reward: float
    actions: float
    incoherent: float


# Table 3. F(GA)-GI is the florist's policy, trained with an altruist grocer and tested with an individualist.
PUBLISHED = {
    "F(GI)-GI": Measures(202.0, 398.8, 19.7, 1.2),
    "F(GI)-GC": Measures(228.9, 394.4, 16.6, 2.0),
    "F(GI)-GA": Measures(228.3, 396.2, 16.8, 2.1),
    "F(GC)-GI": Measures(-1006.9, -610.6, 39.6, 6.0),
    "F(GC)-GC": Measures(284.5, 399.8, 11.5, 2.1),
    "F(GC)-GA": Measures(286.5, 400.0, 11.4, 2.1),
    "F(GA)-GI": Measures(-1001.5, -602.6, 39.9, 5.9),
    "F(GA)-GC": Measures(298.4, 399.8, 10.1, 1.3),
    "F(GA)-GA": Measures(295.2, 399.4, 10.4, 1.3),
    "G(FI)-FI": Measures(110.5, 366.6, 25.6, 4.5),
    "G(FI)-FC": Measures(228.1, 398.4, 17.0, 2.1),
    "G(FI)-FA": Measures(222.1, 399.2, 17.7, 2.3),
    "G(FC)-FI": Measures(-1028.6, -603.4, 42.5, 6.6),
    "G(FC)-FC": Measures(204.1, 399.2, 19.5, 2.1),
    "G(FC)-FA": Measures(194.4, 398.2, 20.4, 2.2),
    "G(FA)-FI": Measures(-1019.8, -598.0, 42.2, 6.5),
    "G(FA)-FC": Measures(274.1, 396.2, 12.2, 1.5),
    "G(FA)-FA": Measures(277.5, 397.8, 12.0, 1.5),
}


class Row(Struct):
    label: str
    role: str
    trained: str
    tested: str
    ours: Measures  # the mean over seeds
    lowest_total: float  # of one seed
    highest_total: float
    untrained_reward: float
    published: Measures


class Reference(Struct):
    """Total rewards to set the rows beside. `against` is a profile, or `hidden` for the mean of all three."""

    role: str
    against: str
    default_policy: float
    script: float  # the untrained policy
    ceiling: float | None
    unmasked_ceiling: float | None


class Ablation(Struct):
    """The paper's recipe with one thing changed, trained and tested against the altruist."""

    name: str
    factor: str
    ours: Measures
    untrained_reward: float
    runs: int
    won: int  # the runs whose outcome is nearer to the best option's than to the middle's


class Finding(Struct):
    claim: str
    holds: bool
    evidence: str


class Study(Struct):
    corpus: str
    seeds: int
    dialogues: int
    rows: list[Row]
    references: list[Reference]
    ablations: list[Ablation]
    findings: list[Finding]
    answer: str
