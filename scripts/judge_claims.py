"""Give a verdict on each of the paper's claims."""

from pathlib import Path

from shprr.claims.verdicts import write_claims


def main(out: Path, *descriptions: Path) -> None:
    write_claims([path.parent for path in descriptions], out)
