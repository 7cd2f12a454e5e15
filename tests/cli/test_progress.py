from dialman.cli import progress
from dialman.progress import part_of, report_progress, watching


def test_a_parts_progress_counts_towards_the_whole_and_never_falls():
    seen = []
    with watching(lambda *now: seen.append(now)), part_of("whole", 1, 4):
        report_progress("reading", 1, 2)
        report_progress("sorting", 0, 2)
    report_progress("unwatched", 1, 2)
    assert seen == [("whole", 0.25), ("whole", 0.375), ("whole", 0.375)]


def test_only_long_work_is_shown_and_not_too_often(monkeypatch, capsys):
    monkeypatch.setattr(progress.time, "monotonic", iter([0, 0.5, 2, 3, 8]).__next__)
    with progress.shown_progress():
        for done in range(1, 5):
            report_progress("Fitting", done, 4)
    monkeypatch.undo()
    assert capsys.readouterr() == ("", "Fitting: 50%\nFitting: 100%\n")
