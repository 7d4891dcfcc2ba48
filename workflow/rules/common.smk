# Loads the study, and defines what every stage shares.

import json
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

from shprr.errors import InputError
from shprr.study.code import code_of
from shprr.study.config import load_config
from shprr.study.receipts import LOG_HEADING
from shprr.study.study import Study

PROJECT = Path(workflow.basedir)
# A record only: jobs run in the Python that runs Snakemake. It would take braces for wildcards.
CONDA = None if {"{", "}"} & set(str(PROJECT)) else str(PROJECT / "environment.yml")
FIRST = 10**9  # a priority above every shard's


@contextmanager
def faults_of_config():
    try:
        yield
    except InputError as error:
        sys.exit(f"Nothing was run, because of the configuration:\n{error}")


with faults_of_config():
    config = load_config(config, PROJECT)
    STUDY = Study.of(config, Path(os.environ.get("SHPRR_START", PROJECT)))
    if workflow.is_main_process:  # a compute node need not see the mirror
        STUDY.check_mirror()

# Without its records in .snakemake/, Snakemake would never notice a changed param. This file is
# lost with them. Every result descends from it, so its new time then reruns them all.
RECORDS = Path(".snakemake/records_began")
if not RECORDS.exists():
    RECORDS.parent.mkdir(exist_ok=True)
    RECORDS.write_text("Results older than this file have no record of how they were made.\n")

# Variables keep these paths out of the commands, where moving them would rerun every job.
os.environ.update(SHPRR_PYTHON=sys.executable, SHPRR_SCRIPTS=str(PROJECT / "scripts"))


def script(name, paths, job=True, logged="&>>", variables=""):
    """The command that runs a script, with paths as its arguments and `params.job` on stdin.

    The shell heads the log, so that it is known as ours however early Python fails.
    """
    stdin = "{params.job:q}" if job else "null"
    heading = f"echo '{LOG_HEADING}: {name}' > {{log:q}}"
    launch = f'"$SHPRR_PYTHON" "$SHPRR_SCRIPTS/launch.py" {name} {paths}'
    return f"{heading}; {variables} {launch} {logged} {{log:q}} <<< {stdin}"


def script_code(name, *modules):
    return code_of(PROJECT / "scripts" / f"{name}.py", *modules)


def asking(cost_of):
    """A rule's resources, given a function from its wildcards to its measured cost."""
    return {
        "mem_mb": lambda wildcards, attempt: cost_of(wildcards).mem_mb(attempt),
        "runtime": lambda wildcards, attempt: cost_of(wildcards).minutes(attempt),
    }


def one_of(names):
    """A wildcard constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


def scheduled(name):
    """The jobs of a rule that this run had to do."""
    jobs = workflow.dag.needrun_jobs(exclude_finished=False)
    return [job for job in jobs if job.rule.name == name]


def warn_of_blind_guesses():
    written = [Path(job.output.description) for job in scheduled("merge")]
    notes = [json.loads(path.read_bytes())["notes"] for path in written if path.exists()]
    for note in sorted(set(flatten(notes))):
        logger.warning(note)
