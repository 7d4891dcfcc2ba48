"""Results go to stdout. Progress and remarks go to stderr."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    import pandas as pd


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    LATEX = "latex"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the results.")
]


def say(text: str) -> None:
    print(text, file=sys.stderr)


def show(frame: "pd.DataFrame", format: Format, *, ranked: bool = False) -> None:
    """`ranked` rows compete on one problem, so LaTeX sets the best in bold."""
    if format is Format.LATEX:
        from shprr.figures.latex import latex_rows
        from shprr.figures.names import naming

        with naming(frame.get("algorithm", ()), frame.attrs.get("labels", {})):
            print(latex_rows(frame, ranked=ranked), end="")
        return
    if format is Format.CSV:
        from shprr.tables import write_csv

        write_csv(frame, sys.stdout)
        return
    cells = frame.astype(object).where(frame.notna(), None)
    numeric = [name for name in frame if frame[name].dtype.kind in "iuf"]
    show_columns(cells.to_dict("list"), numeric, format)


def show_columns(cells: Mapping[Any, Sequence[Any]], numeric: list[Any], format: Format) -> None:
    """As JSON or a table, which need no pandas."""
    if format is Format.JSON:
        records = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
        print(json.dumps(records, indent=2))
        return
    # Rich's own table takes a second for 4,000 rows.
    columns = (_aligned(name, cells[name], name in numeric) for name in cells)
    heading, *rows = map("  ".join, zip(*columns, strict=True))
    rule = "─" if sys.stdout.encoding.lower().startswith("utf") else "-"
    print(heading, rule * len(heading), *rows, sep="\n")


def _aligned(name: str, values: Iterable[Any], right: bool) -> list[str]:
    from rich.cells import cell_len

    texts = [name, *map(_cell, values)]
    lengths = list(map(len if right else cell_len, texts))
    width = max(lengths)
    pads = (" " * (width - length) for length in lengths)
    return [pad + text if right else text + pad for pad, text in zip(pads, texts, strict=True)]


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, str):
        return printable(value)
    return "" if value is None else f"{value:,}"


def printable(text: str) -> str:
    """With escapes for what a terminal would obey or hide."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """A bar that clears itself, or nothing when stderr is not a terminal."""
    if not sys.stderr.isatty():
        yield None
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = TimeElapsedColumn(), BarColumn(20), MofNCompleteColumn(), label
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("")

    def advance(text: str, done: int, total: int) -> None:
        bar.update(task, description=text, completed=done, total=total)
        bar.start()  # not before the first run, since a download draws a bar of its own

    try:
        yield advance
    finally:
        bar.stop()
