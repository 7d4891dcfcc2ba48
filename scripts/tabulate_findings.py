"""Derive the tables that an experiment's kind of figure draws."""

from pathlib import Path

from shprr.exhibits.support.make import write_tables
from shprr.study.figure_reads import record_figure_reads


def main(description: Path) -> None:
    write_tables(description.parent)
    record_figure_reads()
