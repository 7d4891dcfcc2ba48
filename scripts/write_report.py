"""Write a target's self-contained report."""

from pathlib import Path
from typing import Any

from shprr.files import workflow_folder
from shprr.report.page import write_report


def main(
    out: Path,
    *raw_files: Path,
    target: str,
    claims: str | None,
    figures: dict[str, str],
    config: dict[str, Any],
) -> None:
    write_report(
        out,
        target=target,
        claims=Path(claims) if claims else None,
        experiments={Path(folder): Path(png) for folder, png in figures.items()},
        config=config,
        raw_files=list(raw_files),
        project=workflow_folder(),
    )
