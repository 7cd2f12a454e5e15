from dialman.studies import negotiation
from dialman.studies.negotiation import experiments, findings
from dialman.studies.negotiation.results import PROFILES, PUBLISHED, Ablation, Measures, Row

NAMES = {profile[0].upper(): profile for profile in PROFILES}


def rows(changed=None):
    figures = PUBLISHED | (changed or {})
    return [
        Row(label, "", NAMES[label[3]], NAMES[label[-1]], ours, 0, 0, 0, ours)
        for label, ours in figures.items()
    ]


def test_every_finding_holds_on_the_papers_own_table():
    assert [finding.holds for finding in findings.of_the_paper(rows(), 600)] == [True] * 5


def test_a_finding_fails_where_the_results_deny_it():
    winning = rows({"F(GA)-GA": Measures(650, 800, 15, 0)})
    assert [finding.holds for finding in findings.of_the_paper(winning, 600)] == [
        True,
        True,
        True,
        False,
        False,
    ]


def test_the_answer_names_what_cures():
    def answer(**won):
        factors = ["none", *findings.SUSPECTS, "both"]
        ablations = [
            Ablation("", factor, Measures(0, 0, 0, 0), 0, 10, won.get(factor, 0)) for factor in factors
        ]
        return findings.what_loses_the_altruist(ablations)

    assert answer(state=9).startswith("It is the state.")
    assert "the both (8 of 10" in answer(both=8)
    assert answer().startswith("None of these")


def test_the_study_has_all_18_rows_and_ordered_ceilings(monkeypatch, capsys):
    monkeypatch.setattr(experiments, "SEEDS", 1)
    study = negotiation.run()
    assert [row.label for row in study.rows] == list(PUBLISHED)
    for reference in study.references:
        assert reference.default_policy - 5 < reference.ceiling <= reference.unmasked_ceiling < 760
    negotiation.show(study)
    assert "model-written" in capsys.readouterr().out
