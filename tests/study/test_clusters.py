"""Both cluster profiles on a real SLURM, and the compile cache that their nodes share."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from private_slurm import obstacle, private_slurm, wait_until
from tiny_project import ROOT, Project

pytestmark = pytest.mark.workflow

RUNS = "results/experiments/first/runs.parquet"
QUICK = (
    *("--seconds-between-status-checks", "1", "--latency-wait", "1"),
    *("--config", "mirror=my mirror", "seeds_per_shard=3"),
)
SBATCH = (
    "sbatch -o /dev/null -A lab -p chosen -c {threads} "
    "--mem {resources.mem_mb} --time {resources.runtime}"
)
PROFILES = {
    "slurm": (
        *("--profile", "profiles/slurm", "--slurm-init-seconds-before-status-checks", "1"),
        *("--default-resources", "slurm_account=lab", "slurm_partition=chosen"),
    ),
    "generic": ("--profile", "profiles/generic", "--cluster-generic-submit-cmd", SBATCH),
}
# Python runs this first. It notes each shard that starts, and spoils the first as told.
SABOTAGE = """
import os, sys, time
for shard in [word for word in sys.orig_argv if word.endswith("/0-2.npz")][:1]:
    if "simulate_shard" in sys.orig_argv:
        with open("started", "a") as started:
            print(shard, file=started)
        with open("started") as started:
            is_first = started.readline().strip() == shard
        if is_first and os.path.exists("fail"):
            print("This shard is broken", flush=True)
            os._exit(1)
        if is_first and os.path.exists("hang"):
            os.remove("hang")
            time.sleep(600)
"""


@pytest.fixture
def slurm():
    if reason := obstacle():
        pytest.skip(reason)
    with tempfile.TemporaryDirectory() as home, private_slurm(Path(home)) as cluster:
        yield cluster


@contextmanager
def running(project, slurm, profile, *arguments):
    """The four shards of one experiment and their merge, on the cluster."""
    hooks = project.out / "hooks"
    hooks.mkdir(exist_ok=True)
    (hooks / "sitecustomize.py").write_text(SABOTAGE)
    inside = [*slurm.inside(project.code), "env", f"PYTHONPATH={project.code / 'src'}:{hooks}"]
    arguments = RUNS, *PROFILES[profile], *arguments, *QUICK
    with (
        (project.out / "output").open("w") as log,
        project.start(*arguments, inside=inside, stdout=log) as process,
    ):
        try:
            yield process
            process.wait(300)
        finally:
            process.kill()


def starts(project):
    """How often each shard began, most first."""
    return sorted(Counter((project.out / "started").read_text().split()).values(), reverse=True)


def assert_gives_the_local_runs(project, process, clean_run):
    assert process.returncode == 0, (project.out / "output").read_text()
    assert (project.out / RUNS).read_bytes() == (clean_run.out / RUNS).read_bytes()


@pytest.mark.cluster
@pytest.mark.parametrize(("profile", "cores"), [("slurm", "1"), ("generic", "4")])
def test_a_failing_shard_costs_its_group_nothing(slurm, finished, profile, cores):
    (finished.out / "fail").touch()
    with running(finished, slurm, profile, "--retries", "1") as process:
        pass
    output = (finished.out / "output").read_text()
    assert process.returncode == 1 and "This shard is broken" in output, output
    broken = (finished.out / "started").read_text().split()[0]
    assert set(re.findall(r"results/shards/\S*npz", output)) == {broken}
    assert starts(finished) == [2, 1, 1, 1]
    group, alone = slurm.ended()
    assert (group["Account"], group["Partition"], group["ProcCnt"]) == ("lab", "chosen", cores)
    assert (alone["ProcCnt"], alone["TimeLimit"]) == ("1", "4")  # twice a shard's 2 minutes
    assert finished.scheduled(RUNS, *QUICK)["simulate"] == {broken}


@pytest.mark.cluster
def test_an_old_output_is_not_taken_for_a_cancelled_jobs(slurm, clean_run, finished):
    finished.run(RUNS, "--cores", "2", *QUICK)
    next(finished.out.glob("results/shards/**/0-2.npz")).unlink()
    slurm.call("scontrol", "update", "PartitionName=chosen", "State=DOWN")
    with running(finished, slurm, "slurm", "--forcerun", "simulate") as process:
        ((waiting,),) = wait_until(lambda: slurm.jobs("%i", "pending"), 60)
        slurm.call("scancel", waiting)
        slurm.call("scontrol", "update", "PartitionName=chosen", "State=UP")
    assert_gives_the_local_runs(finished, process, clean_run)
    assert starts(finished) == [1, 1, 1, 1]
    assert [job["JobState"] for job in slurm.ended()] == ["CANCELLED", "COMPLETED", "COMPLETED"]


@pytest.mark.cluster
def test_purged_jobs_are_judged_by_their_outputs(slurm, clean_run, tmp_path):
    """Of two jobs, one ends well and one is cancelled, unseen. The profiles share the long wait."""
    runs = []
    with ExitStack() as stack:
        for profile in PROFILES:
            project = Project(clean_run.code, tmp_path / profile)
            shutil.copytree(clean_run.out, project.out)
            (project.out / "hang").touch()
            pairs = "--group-components", "shards=2"
            process = stack.enter_context(running(project, slurm, profile, *pairs))
            wait_until(lambda: len(slurm.jobs("%i")) == 2 * len(runs) + 2)
            process.send_signal(signal.SIGSTOP)
            wait_until(lambda out=project.out: not (out / "hang").exists())
            ((victim,),) = wait_until(
                lambda: len(left := slurm.jobs("%i", "pending,running")) == 1 and left
            )
            slurm.call("scancel", victim)
            runs.append((project, process))
        wait_until(lambda: not slurm.jobs("%i"))
        for _, process in runs:
            process.send_signal(signal.SIGCONT)
    for project, process in runs:
        assert_gives_the_local_runs(project, process, clean_run)
        assert starts(project) == [2, 1, 1, 1]


@pytest.mark.parametrize("target", ["paper", "arena"])
def test_a_scheduler_sees_tens_of_jobs(tmp_path, target):
    output = Project(ROOT, tmp_path).run(target, "--dry-run", "--profile", "profiles/slurm")
    groups = Counter(re.findall(r"Group job (\w+)", output))
    grouped = Counter(re.findall(r"^ +rule (\w+):", output, re.MULTILINE))
    assert groups == {"shards": -(-grouped["simulate"] // 16), "figure": grouped["draw"]}
    assert groups.total() < min(50, grouped.total() / 4)


def test_each_kind_of_processor_has_its_own_compile_cache(clean_run, tmp_path):
    """Two nodes of a new kind start at once, and leave the first kind's files alone."""
    cache = clean_run.code.with_name("cache")
    before = {path: path.read_bytes() for path in cache.rglob("*.compiled")}
    installed = set(clean_run.code.rglob("*"))
    (shard,) = clean_run.out.glob("results/shards/paper/small/my_policy*/0-1.npz")
    job = (
        '{"environment": "small", "seeds": [0, 1], "phases": false,'
        ' "algorithm": {"name": "my policy.py",'
        ' "policy": "my policy.py", "path": "my policy.py", "parameters": {}},'
        ' "settings": [{"horizon": 300, "baseline_top": 0.25, "regret_budget": 12}]}'
    )
    (tmp_path / "job").write_text(job)
    variables = {"PYTHONPATH": "src", "SHPRR_CACHE": str(cache), "NUMBA_CPU_NAME": "generic"}
    command = [
        sys.executable,
        "-B",
        "scripts/launch.py",
        "simulate_shard",
        clean_run.out / "data/arms/small.parquet",
    ]
    nodes = []
    for name in ("a.npz", "b.npz"):
        with (tmp_path / "job").open() as stdin:
            options = {"cwd": clean_run.code, "env": os.environ | variables, "stdin": stdin}
            nodes.append(subprocess.Popen([*command, tmp_path / name], **options))
    assert [node.wait() for node in nodes] == [0, 0]
    assert (
        (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes() == shard.read_bytes()
    )
    added = set(cache.rglob("*.compiled")) - before.keys()
    assert added and not {path.parent for path in added} & {path.parent for path in before}
    assert before == {path: path.read_bytes() for path in before}
    assert set(clean_run.code.rglob("*")) == installed
