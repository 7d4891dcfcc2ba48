"""Holding every job to the code and data that its run was planned with.

Snakemake files a job's output under what it saw when it planned. An edit made after that, and then
undone, would leave the edited code's result marked as current.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from shprr.errors import InputError
from shprr.files import digest_of, whole_file

PLAN = Path(".snakemake/planned.json")
READS = Path(".snakemake/reads")
DATA_SUFFIXES = (".css", ".html", ".json", ".yaml")
_PACKAGE = Path(__file__).resolve().parents[1]


def snapshot(scripts: Path, users_files: Iterable[Path]) -> dict[str, str]:
    """The hash of each file that a job may run or read as code."""
    ours = (path for path in _PACKAGE.rglob("*") if path.suffix in (".py", *DATA_SUFFIXES))
    files = [*ours, *scripts.glob("*.py"), *users_files]
    return {str(path.resolve()): digest_of(path) for path in files}


def write_plan(hashes: Mapping[str, str]) -> None:
    with whole_file(PLAN) as partial:
        partial.write_text(json.dumps(hashes))


def refuse_unplanned(also: Iterable[Path] = ()) -> None:
    """Check the modules imported so far, the templates and tables beside them, and `also`."""
    planned = json.loads(PLAN.read_bytes()) if PLAN.exists() else {}
    modules = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
    used = planned.keys() & {*(names.get("__file__") for names in modules), *map(str, also)}
    folders = {name.rpartition(os.sep)[0] for name in used if name.startswith(str(_PACKAGE))}
    for name, digest in planned.items():
        is_beside = name.endswith(DATA_SUFFIXES) and name.rpartition(os.sep)[0] in folders
        if (name in used or is_beside) and digest_of(Path(name)) != digest:
            raise _changed(Path(name))


def record_reads(reader: str, reads: Mapping[Path, str]) -> None:
    """Keep what a policy or a figure read in a job, which may be files that planning never sees."""
    for path, digest in reads.items():
        entry = json.dumps([str(path), digest, str(Path.cwd())])
        record = READS / reader / hashlib.sha256(entry.encode()).hexdigest()[:16]
        with whole_file(record) as partial:
            partial.write_text(entry)
    if changed := _outdated(reader):
        raise _changed(changed[0])


def reads_stamp(reader: str, *, renew: bool) -> Path:
    """A file that is written anew whenever anything that the reader's jobs read has changed."""
    stamp = READS / f"{reader}.since"
    if not stamp.exists() or (renew and _outdated(reader)):
        with whole_file(stamp) as partial:
            partial.write_text(f"{os.urandom(8).hex()}\n")
        shutil.rmtree(READS / reader, ignore_errors=True)
    return stamp


def _outdated(reader: str) -> list[Path]:
    """In a copy of the working folder, the records would watch the original's files."""
    entries = (json.loads(record.read_bytes()) for record in (READS / reader).glob("[!.]*"))
    return [
        Path(name)
        for name, digest, folder in entries
        if digest_of(Path(name)) != digest or Path(folder).resolve() != Path.cwd()
    ]


def _changed(path: Path) -> InputError:
    return InputError(f"{path} has changed since this run began. Run the same command again.")
