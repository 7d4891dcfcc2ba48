"""Printing what an experiment gives back."""

import csv
import re
import sys
from collections.abc import Sequence
from typing import Any

from shprr.cli.output import Format, printable, show, show_columns
from shprr.files import FLOAT_FORMAT, FORMULA

_is_formula = re.compile(FORMULA).match


def show_rows(rows: Sequence[Any], columns: Sequence[str], format: Format) -> None:
    """Importing pandas would be up to two thirds of a command's time, so only LaTeX does."""
    if format is Format.LATEX:
        import pandas as pd

        show(pd.DataFrame(list(rows), columns=list(columns)), format)
    elif format is Format.CSV:
        lines = (map(_in_csv, row) for row in [columns, *rows])
        csv.writer(sys.stdout, lineterminator="\n").writerows(lines)
    else:
        if format is Format.TABLE:
            rows = [[("no", "yes")[x] if isinstance(x, bool) else x for x in row] for row in rows]
        cells = {name: [row[at] for row in rows] for at, name in enumerate(columns)}
        show_columns(cells, [name for name in cells if _are_numbers(cells[name])], format)


def show_one(row: Any, format: Format, sentences: Sequence[str] = ()) -> None:
    """For a reader, a line for each field, and then those that are `sentences`."""
    if format is not Format.TABLE:
        show_rows([row], row._fields, format)
        return
    fields = row._asdict()
    texts = [fields.pop(name) for name in sentences]
    show_rows(list(fields.items()), ["item", "value"], format)
    for text in filter(None, texts):
        print("\n" + printable(text))


def _in_csv(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _is_formula(value) else value
    return FLOAT_FORMAT % value if isinstance(value, float) else value


def _are_numbers(column: list[Any]) -> bool:
    known = [value for value in column if value is not None]
    return bool(known) and not any(isinstance(value, str) for value in known)
