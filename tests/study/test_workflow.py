"""The workflow from end to end: its outputs, its messages and its faults."""

import os
import shutil
import signal
import tempfile
import time
import zipfile
from pathlib import Path

import pandas as pd
import psutil
import pytest
from tiny_project import ARMS, ROOT, Project

from shprr.arms import ArmTable

pytestmark = pytest.mark.workflow


def products(project):
    files = [*project.out.glob("results/*.csv"), *project.out.glob("figures/*.[pt]*")]
    return {path.name: path.read_bytes() for path in [*files, project.out / "results/runs.parquet"]}


def test_a_users_policy_and_arms_get_rows_tests_and_a_figure(clean_run):
    for table in ("summary", "paired_t_tests"):
        rows = pd.read_csv(clean_run.out / f"results/{table}.csv")
        named = rows[rows.isin(["my policy.py"]).any(axis=1)]
        assert set(named.environment) == {"small", "c511", "shop"}
    assert {"shop.png", "shop.pdf", "shop.tex"} <= products(clean_run).keys()


def test_the_run_says_where_no_pull_is_affordable(clean_run):
    note = "No pull is affordable in shop with a regret budget of 0.5"
    assert clean_run.output.count("No pull is affordable") == clean_run.output.count(note) == 1
    assert note in (clean_run.out / "results/report.html").read_text()


def test_after_kills_the_resume_gives_the_same_bytes_with_other_shards_and_cores(clean_run, fresh):
    arguments = ("--cores", "3", "--config", "mirror=my mirror", "seeds_per_shard=3")
    for moment in ("results/shards/*/*/*/*.npz", "results/experiments/*/*.parquet"):
        with (
            (fresh.out.parent / "output").open("w") as log,
            fresh.start(*arguments, stdout=log, start_new_session=True) as process,
        ):
            while not any(fresh.out.glob(moment)):
                assert process.poll() is None
                time.sleep(0.002)
            os.killpg(process.pid, signal.SIGKILL)
        assert not (fresh.out / "results/report.html").exists()
        fresh.run("--unlock")
    fresh.run(*arguments)
    assert products(fresh) == products(clean_run)
    assert len(products(fresh)) == 13


def test_jobs_start_warm_and_a_kill_of_snakemake_alone_leaves_nothing_in_the_way(
    fresh, monkeypatch
):
    hold = """
import os, sys, time
print("Started by", os.path.basename(sys.argv[0]), flush=True)
if "SHPRR_SEEDS" in os.environ and "HOLD" in os.environ:
    time.sleep(600)
"""
    arguments = "--config", "only=first", "mirror=my mirror"
    with tempfile.TemporaryDirectory() as folder, fresh.edited("my_helper.py", new=hold):
        monkeypatch.setenv("TMPDIR", folder)
        with fresh.start("--cores", "2", *arguments, inside=["env", "HOLD=1"]) as process:
            while not any(
                "Started by keep_warm.py" in log.read_text()
                for log in fresh.out.glob("logs/simulate/**/*.log")
            ):
                assert process.poll() is None
                assert not any(
                    "by launch" in x.read_text() for x in fresh.out.glob("logs/**/*.log")
                )
                time.sleep(0.05)
            children = psutil.Process(process.pid).children(recursive=True)
            process.kill()
        assert not psutil.wait_procs(children, 60)[1]
        assert not any(Path(folder).glob("shprr-*"))
        fresh.run("--unlock")
        fresh.make(*arguments)


def test_a_fault_in_the_config_is_named_before_any_job_starts(fresh):
    output = fresh.make(config={"algorithms": ["sh-r"]}, succeeds=False)
    assert "algorithms: Unknown algorithm 'sh-r'" in output
    assert "Traceback" not in output
    assert not (fresh.out / "logs").exists()


def test_braces_in_a_path_are_no_wildcards(template, tmp_path):
    project = Project(tmp_path / "{clone}", tmp_path / "{results}")
    shutil.copytree(template.code, project.code)
    (project.code / "{environment}.csv").write_text(ARMS)
    config = {"environments": {"shop": {"file": "{environment}.csv"}}}
    project.make("data/arms/shop.parquet", config=config)
    assert list(ArmTable.read(project.out / "data/arms/shop.parquet").means) == [0.2, 0.7, 0.4]


def test_snakemakes_report_shows_what_exists_with_captions_and_categories(finished):
    (finished.out / "figures/first.png").unlink()
    finished.run("--report", "report.zip")
    with zipfile.ZipFile(finished.out / "report.zip") as archive:
        names = archive.namelist()
        page = archive.read("report/report.html").decode()
    assert any(name.endswith("shop.png") for name in names)
    assert not any(name.endswith("first.png") for name in names)
    for text in ("Figures", "Tables", "Verdict", "paired by seed"):
        assert text in page


def test_the_papers_own_config_plans_every_target(tmp_path):
    paper = Project(ROOT, tmp_path)
    jobs = paper.scheduled()
    names = [f"figure{n}" for n in (1, 2, 3, 4)] + [f"supplement{n}" for n in (1, 2, 3)]
    assert jobs["draw"] == {f"figures/{name}.png" for name in names}
    assert len(jobs["fetch"]) == 4
    synthetic = paper.scheduled("synthetic", "figure2")
    assert "fetch" not in synthetic
    assert "figures/figure1_synthetic.png" in synthetic["draw"]
    assert synthetic["simulate"] < jobs["simulate"]
    extended = paper.scheduled("extended")
    assert {f"figures/extended/figure{n}.png" for n in (1, 2, 3)} <= extended["draw"]
    assert len(extended["simulate"]) < 1000
