"""Paths as users type them, outputs that appear whole or not at all, CSV cells and checksums."""

import glob
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FLOAT_FORMAT = "%.10g"  # in every CSV
# A spreadsheet runs text that starts like this. Guarding apostrophes too makes it reversible.
FORMULA = r"'*[=+\-@\t\r]"


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a path to write to, which replaces `path` once the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The suffix stays last because writers choose the format by it.
    partial = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def users_path(path: str | Path) -> Path:
    """With ~ expanded. Path.expanduser raises on a name such as Excel's ~$arms.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(path: Path) -> str:
    """The same, or "" for a file that is not there. Of a pattern, it hashes the names that fit."""
    if os.access(path, os.R_OK) and path.is_file():
        return sha256(path)
    names = sorted(glob.glob(str(path), recursive=True)) if "*" in str(path) else []  # noqa: PTH207
    return hashlib.sha256(ascii(names).encode()).hexdigest() if names else ""


def workflow_folder() -> Path:
    """The folder with the Snakefile and config.yaml: in the wheel, or else the checkout."""
    package = Path(__file__).resolve().parent
    packaged = package / "packaged"
    return packaged if packaged.is_dir() else package.parents[1]
