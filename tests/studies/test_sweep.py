import csv
import shutil
import threading

import distributed
import pytest
from click.testing import CliRunner

import dialman
from dialman.cli.sweep import sweep as command
from dialman.files import shipped_folder
from dialman.studies import sweep as study
from dialman.studies import workers

GRID = {
    "seeds": [0, 1],
    "against": ["altruist", "individualist,collectivist"],
    "settings": {"exploration": [0.05, 0.2], "dialogues": [300]},
    "preset": "paper",
    "test_dialogues": 50,
}


def sweep(path, scenario="temperature", **changes):
    return dialman.sweep(scenario, "florist", path, **GRID | changes)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("sweep") / "whole.csv"
    sweep(path, jobs=1)
    return path.read_bytes()


@pytest.fixture
def performed(monkeypatch):
    runs, perform = [], study.perform
    monkeypatch.setattr(study, "perform", lambda run: runs.append(run) or perform(run))
    return runs


def test_a_row_is_what_train_and_evaluate_give(whole):
    rows = list(csv.DictReader(whole.decode().splitlines()))
    assert len(rows) == 2 * 2 * 2 * 3
    policy = dialman.train(
        "temperature", "florist", against="altruist", preset="paper", dialogues=300, seed=1
    )
    wanted = {"trained_against": "altruist", "seed": "1", "exploration": "0.2"}.items()
    assert {row["tested_against"]: float(row["total_reward"]) for row in rows if wanted <= row.items()} == {
        score.against: pytest.approx(score.total_reward)
        for score in dialman.evaluate(policy, dialogues=50, seed=1)
    }


def test_any_number_of_jobs_writes_the_same_file(whole, tmp_path):
    sweep(tmp_path / "out.csv", jobs=3)
    assert (tmp_path / "out.csv").read_bytes() == whole


@pytest.fixture
def cluster(monkeypatch):
    """Its one worker has one thread, and lives in this process."""
    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 2)
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster


def test_a_dask_cluster_writes_the_same_file(whole, tmp_path, cluster):
    sweep(tmp_path / "out.csv", scheduler=cluster.scheduler_address)
    assert cluster.workers[0].state.executed_count == 8
    assert (tmp_path / "out.csv").read_bytes() == whole


def test_a_cluster_gets_no_more_runs_at_once_than_jobs(cluster):
    results = workers.on_cluster(abs, range(-5, 0), 1, cluster.scheduler_address)
    assert [cluster.workers[0].state.executed_count for _ in results] == [1, 2, 3, 4, 5]


def test_a_worker_with_other_code_is_refused(tmp_path, cluster, monkeypatch):
    monkeypatch.setattr(workers, "code_checksum", lambda: threading.current_thread().name)
    with pytest.raises(dialman.InputError, match="another version of dialman"):
        sweep(tmp_path / "out.csv", scheduler=cluster.scheduler_address)


def test_a_worker_with_another_corpus_is_refused(tmp_path, cluster):
    corpus = shutil.copy(shipped_folder("corpora") / "temperature.jsonl", tmp_path)
    grid = study.Grid(dialman.load_scenario("temperature"), ["florist"], corpus=corpus)

    def swap(done, total):
        shutil.copy(shipped_folder("corpora") / "temperature-reversed.jsonl", corpus)

    with pytest.raises(dialman.InputError, match=r"temperature\.jsonl, or has another version"):
        study.sweep(grid, tmp_path / "out.csv", scheduler=cluster.scheduler_address, progress=swap)


def test_a_lost_scheduler_is_explained(cluster):
    results = workers.on_cluster(abs, range(5), 1, cluster.scheduler_address)
    next(results)
    cluster.close()
    with pytest.raises(dialman.InputError, match=r"Lost the cluster at \S+ Finished|no workers"):
        list(results)


def test_two_sweeps_at_once_keep_each_others_rows(whole, tmp_path):
    path, groups = tmp_path / "out.csv", [group.split(",") for group in GRID["against"]]
    grid = study.Grid(
        dialman.load_scenario("temperature"), ["florist"], **GRID | {"against": groups, "seeds": [0]}
    )
    study.sweep(grid, path, progress=lambda done, total: done == 1 and sweep(path, seeds=[1]))
    assert sorted(path.read_bytes().splitlines()) == sorted(whole.splitlines())


def test_a_last_row_without_a_newline_is_kept(whole, tmp_path):
    (path := tmp_path / "out.csv").write_bytes(whole.rstrip())
    sweep(path, seeds=[2])
    assert set(whole.splitlines()) < set(path.read_bytes().splitlines())


def test_a_blank_score_is_worked_out_again_and_added_columns_stay(whole, tmp_path, performed):
    header, *rows = ([*cells, "my note"] for cells in csv.reader(whole.decode().splitlines()))
    wanted = "".join(",".join(cells) + "\n" for cells in [header, *rows])
    rows[4][header.index("total_reward")] = ""
    (path := tmp_path / "out.csv").write_text("\n".join(map(",".join, [header, *rows])))
    sweep(path)
    assert (len(performed), path.read_text()) == (1, wanted)


def test_after_an_interruption_only_the_rest_is_done(whole, tmp_path, performed):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    path, groups = tmp_path / "out.csv", [group.split(",") for group in GRID["against"]]
    grid = study.Grid(dialman.load_scenario("temperature"), ["florist"], **GRID | {"against": groups})
    with pytest.raises(KeyboardInterrupt):
        study.sweep(grid, path, jobs=1, progress=interrupt)
    performed.clear()
    sweep(path)
    assert (len(performed), path.read_bytes()) == (5, whole)
    sweep(path)
    assert len(performed) == 5


def test_a_file_cut_short_is_completed(whole, tmp_path, performed):
    (path := tmp_path / "out.csv").write_bytes(whole[: whole.rindex(b",")])
    sweep(path)
    assert (len(performed), path.read_bytes()) == (1, whole)


def test_another_grid_keeps_the_earlier_rows(whole, tmp_path, performed):
    (path := tmp_path / "out.csv").write_bytes(whole)
    assert len(sweep(path, seeds=[1, 2])) == 24
    assert {run.seed for run in performed} == {2}
    assert set(whole.splitlines()) < set(path.read_bytes().splitlines())


def test_runs_on_a_corpus_that_changed_are_done_again(tmp_path, performed):
    corpus, one = tmp_path / "mine.jsonl", {"seeds": [0], "against": [()], "settings": {"dialogues": [9]}}
    for name in ("temperature", "temperature", "temperature-reversed"):
        shutil.copy(shipped_folder("corpora") / f"{name}.jsonl", corpus)
        sweep(tmp_path / "out.csv", corpus=corpus, **one)
    assert len(performed) == 2


def test_somebody_elses_file_is_left_alone(tmp_path):
    (path := tmp_path / "out.csv").write_text("name,mark\nAda,9\n")
    with pytest.raises(dialman.InputError, match="left as it is"):
        sweep(path)
    assert path.read_text() == "name,mark\nAda,9\n"


def test_a_name_is_no_formula(tmp_path):
    scenario = shutil.copy(shipped_folder("scenarios") / "temperature.toml", tmp_path / "=1+1.toml")
    assert {row["scenario"] for row in sweep(tmp_path / "out.csv", scenario, seeds=[0])} == {"'=1+1"}


def test_the_command_writes_the_same_file_and_a_summary(whole, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(
        command,
        "temperature --role Florist --preset paper --seeds 0-1 --against altruist --dialogues 300 "
        "--against individualist,collectivist --set exploration=0.05,0.2 --test-dialogues 50",
    )
    assert (tmp_path / "temperature-sweep.csv").read_bytes() == whole
    assert result.stdout.count("florist") == 2 * 2 * 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--seeds 5-1", "such as 0-9"),
        ("--seeds 0-99999999999", "up to 20,000"),
        ("--seeds 0-19999", "40,000 runs"),
        ("--set exploration", "has no values"),
        ("--set exploration=0.1,7", "from 0 to 1"),
        ("--set state=poor", "rich or paper"),
        ("--against pirate", "altruist"),
        ("--corpus nowhere.jsonl", "no corpus"),
        ("-o missing/out.csv", "Cannot write"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(options, message, tmp_path, monkeypatch, performed):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(dialman.InputError, match=message):
        CliRunner().invoke(command, f"temperature {options}", catch_exceptions=False)
    assert not performed and not list(tmp_path.iterdir())
