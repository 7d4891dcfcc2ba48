"""Stack a target's experiments into its tables."""

from pathlib import Path

from shprr.statistics.combine import combine


def main(summary: Path, *descriptions: Path) -> None:
    combine([path.parent for path in descriptions], summary.parent)
