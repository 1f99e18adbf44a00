"""The one loader of CSV tables, as people and spreadsheets save them."""

import csv
import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from hg_common.documents import normal_name
from hg_common.errors import InputError, quote, suggest, warn
from hg_common.files import read_text
from hg_common.settings import Settings

MAX_BYTES = 64 * 1024 * 1024  # two hours of controls at every tick
_SEPARATORS = ",;\t| "
_MAX_TITLE_LINES = 50
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/A$|NV$|##+$)")  # but not a spreadsheet's #VALUE!

Row = TypeVar("Row", bound=Settings)


def read_table(path: Path, row_type: type[Row]) -> Iterator[tuple[int, Row]]:
    """Each row with its line number. The header is the first line to name every required column."""
    lines = read_text(path, max_bytes=MAX_BYTES).splitlines()
    header_line, separator, columns = _find_header(path, lines, row_type)
    for number, line in enumerate(lines[header_line:], start=header_line + 1):
        where = f"{path}: line {number}"
        cells = _cells(line, separator, where)
        if not any(cells) or _COMMENT.match(cells[0]):
            continue
        if any(cells[len(columns) :]):
            raise InputError(
                f"{where}: has more values than the header has columns; "
                "with decimal commas, separate the columns by semicolons"
            )
        if separator != ",":  # here a comma can only be a decimal one
            cells = [cell.replace(",", ".") for cell in cells]
        values = {name: cell for name, cell in zip(columns, cells, strict=False) if name and cell}
        yield number, row_type.parse(values, source=where)


def _cells(line: str, separator: str, where: str) -> list[str]:
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{where}: {error}") from None
    return [cell.strip() for cell in cells]


def _find_header(
    path: Path, lines: list[str], row_type: type[Settings]
) -> tuple[int, str, list[str]]:
    known = row_type.model_fields
    required = [name for name, field in known.items() if field.is_required()]
    for number, line in enumerate(lines[:_MAX_TITLE_LINES], start=1):
        where = f"{path}: line {number}"
        for separator in _SEPARATORS:
            columns = [normal_name(cell) for cell in _cells(line, separator, where)]
            if not set(required) <= set(columns):
                continue
            for name in filter(None, columns):
                if name not in known:
                    _unknown_column(where, name, [each for each in known if each not in columns])
                elif columns.count(name) > 1:
                    raise InputError(f"{where}: the column {name!r} is given twice; remove one")
            return number, separator, [name if name in known else "" for name in columns]
    raise InputError(f"{path}: needs a header line with the columns {', '.join(required)}")


def _unknown_column(where: str, name: str, absent: list[str]) -> None:
    """One of the user's own does no harm, but a misspelt one would."""
    if difflib.get_close_matches(name, absent):
        raise InputError(f"{where}: unknown column {quote(name)}; {suggest(name, absent)}")
    warn(f"{where}: the column {quote(name)} is not used")
